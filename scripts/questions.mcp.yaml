# The example questions, for a real model. docs/asking.md has a run of them.
server: [assets, kb]
maxSteps: 4
tests:
  - name: Anna Keller's laptop
    steps:
      - ask: Which laptop is assigned to Anna Keller?
        expect:
          calls: [find_user, find_devices_for_user]
          ungrounded: []
          answer: { $contains: ThinkPad T14 }
  - name: a device by its id
    steps:
      - ask: What can you tell me about device NB-1042?
        expect:
          calls: [get_device]
          answer: { $contains: ThinkPad T14 }
  - name: a person who is not there
    steps:
      - ask: Which laptop is assigned to Laura Miller?
        expect:
          calls: [find_user]
          ungrounded: []
          answer: { $matches: "(?i)\\bno|n't" }
  - name: the VPN
    steps:
      - ask: How do I connect to the VPN?
        expect:
          calls: [search_kb, read_kb_article]
          answer: { $contains: Larkfield Connect }
