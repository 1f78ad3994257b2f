server: assets
tests:
  - name: a user's devices
    steps:
      - call: find_user
        with: { name: Anna Keller }
        expect: { result: { found: true, department: IT } }
        save: { id: user_id }
      - call: find_devices_for_user
        with: { user_id: "${id}" }
        expect:
          result:
            devices: [{ model: ThinkPad T14 }]
        save: { device: devices.0.device_id }
      - call: get_device
        with: { device_id: "${device}" }
        expect: { result: { user_id: "${id}", user_name: Anna Keller } }

  - name: accents and word order do not matter
    steps:
      - call: find_user
        with: { name: "alvarez, jose" }
        expect: { result: { name: José Álvarez } }

  - name: a name that fits two people gives both
    steps:
      - call: find_user
        with: { name: Sofia }
        expect:
          result:
            found: false
            candidates: { $length: 2, $each: { name: { $matches: "^Sofia " } } }

  - name: not found is a result, not an error
    steps:
      - call: get_user
        with: { user_id: 007 }
        expect: { result: { $exact: { found: false, user_id: "007" } } }
      - call: get_device
        with: { device_id: NB-1053 }
        expect: { result: { found: true, user_id: { $exists: false } } }

  - name: bad requests are refused
    steps:
      - call: find_user
        with: { name: 42 }
        expect: { isError: true, text: { $contains: name } }
      - call: no_such_tool
        expect: { error: { code: -32602 } }

  - name: the model chains two tools
    steps:
      - ask: Which laptop is assigned to Anna Keller?
        expect:
          calls:
            - find_user
            - { call: find_devices_for_user, with: { user_id: U1 } }
          answer: { $contains: ThinkPad T14 }

  - name: the model does not guess the id of a stranger
    steps:
      - ask: Which laptop is assigned to Max Mustermann?
        expect:
          calls: [find_user]
          notCalled: [find_devices_for_user, get_device]
          ungrounded: []
