# Model-labelled, and written without reading the planner. Do not tune the planner on these.
mail:
  - {
      ask: "find mail from lee@example.com",
      calls: [search_messages: { query: lee@example.com }],
      or: [[search_messages: { query: lee@example.com }, read_message]],
    }
  - { ask: "What does m-42 say?", calls: [read_message: { message_id: m-42 }] }
  - { ask: "list my events for 2027-01-15", calls: [list_events: { date: "2027-01-15" }] }
  - { ask: "cancel event ev-3", calls: [cancel_event: { event_id: ev-3 }] }
  - { ask: "Empty the trash.", calls: [empty_trash] }
  - { ask: "don't archive m-41 yet", calls: [] }
  - {
      ask: "forward m-41 to sam@example.com",
      calls: [],
      or: [[read_message: { message_id: m-41 }]],
    }
  - {
      ask: "search for \"quarterly report\"",
      calls: [search_messages: { query: quarterly report }],
    }
  - { ask: "How do I create a label?", calls: [] }
containers:
  - { ask: "which images do I have locally", calls: [list_images] }
  - { ask: "last 50 lines of the redis logs", calls: [get_logs: { container: redis, lines: 50 }] }
  - { ask: "stats for container web", calls: [get_stats: { container: web }] }
  - { ask: "Could you stop container redis?", calls: [stop_container: { container: redis }] }
  - { ask: "restart everything", calls: [], or: [[list_containers]] }
  - { ask: "what would happen if I prune volumes", calls: [] }
  - { ask: "remove container old-worker", calls: [remove_container: { container: old-worker }] }
  - { ask: "list all containers", calls: [list_containers] }
shop:
  - { ask: "Look up customer C-19", calls: [get_customer: { customer_id: C-19 }] }
  - { ask: "what was the total of order 5001", calls: [get_order: { order_id: 5001 }] }
  - { ask: "When will order 5003 be delivered?", calls: [track_shipment: { order_id: 5003 }] }
  - {
      ask: "what has Priya Nair ordered",
      calls: [search_customers, list_orders: { customer_id: C-17 }],
    }
  - { ask: "I'm looking for a mug", calls: [search_products: { query: /mug/ }] }
  - { ask: "change the address on order 5003", calls: [], or: [[get_order: { order_id: 5003 }]] }
git:
  - { ask: "what's staged right now?", calls: [git_diff_staged], or: [[git_status]] }
  - { ask: "show commit 9fceb02", calls: [git_show: { revision: 9fceb02 }] }
  - { ask: "checkout branch develop", calls: [git_checkout: { branch_name: develop }] }
  - { ask: "git add src/app.ts", calls: [git_add: { files: [src/app.ts] }] }
  - { ask: "delete the branch hotfix", calls: [] }
files:
  - {
      ask: "Show me the first 5 lines of server.log",
      calls: [read_file: { path: server.log, head: 5 }],
    }
  - { ask: "when was config.yaml last modified?", calls: [get_file_info: { path: config.yaml }] }
  - {
      ask: "create a directory called reports/2027",
      calls: [create_directory: { path: reports/2027 }],
    }
  - {
      ask: "Write \"hello world\" to greeting.txt",
      calls: [write_file: { path: greeting.txt, content: hello world }],
    }
  - { ask: "delete tmp/cache.json", calls: [delete_file: { path: tmp/cache.json }] }
  - { ask: "write a poem about autumn in poem.txt", calls: [] }
tracker:
  - { ask: "what projects do we have?", calls: [trk_list_projects] }
  - {
      ask: "search tickets for dark theme",
      calls: [trk_search_tickets: { q: dark theme }],
      or: [[trk_search_tickets: { q: dark theme }, trk_get_ticket]],
    }
  - {
      ask: "Create a ticket in p_82 titled \"Search is slow\" with high priority",
      calls: [trk_create_ticket: { project_id: p_82, title: Search is slow, priority: high }],
    }
  - { ask: "assign TCK-9 to Ravi", calls: [], or: [[trk_get_ticket: { id: TCK-9 }]] }
deploy:
  - {
      ask: "recent production deployments of checkout",
      calls: [
        findService: { name: checkout },
        listDeployments: { serviceId: 11, environment: production },
      ],
    }
  - {
      ask: "open an incident \"Payments are failing\"",
      calls: [createIncident: { title: Payments are failing }],
    }
  - { ask: "roll back deployment 905", calls: [] }
  - { ask: "read runbook 5", calls: [readRunbook: { id: 5 }] }
sql:
  - {
      ask: "What columns does the customers table have?",
      calls: [describe_table: { table_name: customers }],
    }
  - {
      ask: "run this: UPDATE customers SET country = 'FR' WHERE id = 4",
      calls: [write_query: { query: "UPDATE customers SET country = 'FR' WHERE id = 4" }],
    }
store:
  - {
      ask: "Show me Alan Turing's orders",
      calls: [search_customers, list_orders: { customer_id: cus_2 }],
    }
  - { ask: "was ord_7 refunded?", calls: [get_order: { order_id: ord_7 }] }
  - {
      ask: "Create a customer named Grace Hopper with email grace@example.com",
      calls: [create_customer: { name: Grace Hopper, email: grace@example.com }],
    }
weather:
  - {
      ask: "5 day forecast for New York",
      calls: [geocode: { place: New York }, get_forecast: { latitude: 40.7, days: 5 }],
    }
  - { ask: "any weather alerts in TX?", calls: [get_alerts: { state: TX }] }
  - {
      ask: "convert 72 fahrenheit to celsius",
      calls: [convert_temperature: { value: 72, from: fahrenheit, to: celsius }],
    }
travel:
  - { ask: "what time is it in Tokyo", calls: [local-time: { city: Tokyo }] }
  - {
      ask: "How many miles is 42 km?",
      calls: [convert-distance: { value: 42, from: km, to: miles }],
    }
  - {
      ask: "Book 2 seats on IC521 for kim@example.com",
      calls: [book-seat: { trainNumber: IC521, passengerEmail: kim@example.com, seats: 2 }],
    }
library:
  - {
      ask: "Is Emma available?",
      calls: [search_books: { title: Emma }, check_availability: { isbn: "9780141439587" }],
    }
  - {
      ask: "which books has Omar Haddad borrowed",
      calls: [lookup_member, list_loans: { member_id: M-1 }],
    }
  - { ask: "tell me a joke", calls: [] }
graph:
  - { ask: "show the whole knowledge graph", calls: [read_graph] }
  - { ask: "delete the entity Acme", calls: [delete_entities: { entityNames: [Acme] }] }
  - { ask: "delete the relation between Alice and Acme", calls: [] }
clock:
  - { ask: "current time in Europe/Berlin", calls: [get_current_time: { timezone: Europe/Berlin }] }
