# Model-labelled, and written without reading the planner. Do not tune the planner on these.
mail:
  - {
      ask: "any emails about the offsite?",
      calls: [search_messages: { query: /offsite/ }],
      or: [[search_messages: { query: /offsite/ }, read_message]],
    }
  - { ask: "open message m-41", calls: [read_message: { message_id: m-41 }] }
  - { ask: "What's on my calendar on 2027-02-03?", calls: [list_events: { date: "2027-02-03" }] }
  - { ask: "which labels do I have", calls: [list_labels] }
  - { ask: "Archive m-42 please", calls: [archive_message: { message_id: m-42 }] }
  - {
      ask: "Did I delete m-41?",
      calls: [],
      or: [[read_message: { message_id: m-41 }], [search_messages]],
    }
  - { ask: "Create a label called Taxes", calls: [create_label: { name: Taxes }] }
  - { ask: "is the trash empty", calls: [] }
  - {
      ask: "Send an email to dana@example.com with subject \"Lunch\" and body \"Noon works for me\"",
      calls: [send_email: { to: dana@example.com, subject: Lunch, body: Noon works for me }],
    }
  - { ask: "delete the attachment from m-42", calls: [] }
  - {
      ask: "Read the message about the invoice",
      calls: [search_messages: { query: /invoice/ }, read_message: { message_id: m-41 }],
    }
containers:
  - { ask: "what containers are running?", calls: [list_containers] }
  - { ask: "show me the logs for web", calls: [get_logs: { container: web }] }
  - { ask: "How much memory is redis using?", calls: [get_stats: { container: redis }] }
  - { ask: "restart the web container", calls: [restart_container: { container: web }] }
  - {
      ask: "why did redis stop",
      calls: [get_logs: { container: redis }],
      or: [[], [list_containers]],
    }
  - { ask: "pull nginx:1.27", calls: [pull_image: { image: "nginx:1.27" }] }
  - { ask: "remove the redis image", calls: [] }
  - {
      ask: "stop web if it uses more than 500 MB",
      calls: [get_stats: { container: web }],
      or: [[]],
    }
shop:
  - {
      ask: "where's my order 5002",
      calls: [track_shipment: { order_id: 5002 }],
      or: [[get_order: { order_id: 5002 }]],
    }
  - {
      ask: "Show Tom Okafor's pending orders",
      calls: [search_customers, list_orders: { customer_id: C-18, status: pending }],
    }
  - {
      ask: "do you have any kettles under 50?",
      calls: [search_products: { query: /kettle/, max_price: 50 }],
    }
  - { ask: "Please cancel order 5003", calls: [cancel_order: { order_id: 5003 }] }
  - { ask: "Can order 5001 still be cancelled?", calls: [get_order: { order_id: 5001 }], or: [[]] }
  - {
      ask: "What tier is Priya Nair on?",
      calls: [search_customers, get_customer: { customer_id: C-17 }],
    }
git:
  - { ask: "git status", calls: [git_status] }
  - { ask: "show the last 3 commits", calls: [git_log: { max_count: 3 }] }
  - {
      ask: "commit with message \"fix login redirect\"",
      calls: [git_commit: { message: fix login redirect }],
    }
  - {
      ask: "create a branch named feature/search",
      calls: [git_create_branch: { branch_name: feature/search }],
    }
  - { ask: "push to origin", calls: [] }
  - { ask: "reset my password", calls: [] }
files:
  - { ask: "what's in README.md", calls: [read_file: { path: README.md }] }
  - { ask: "list the files in src/utils", calls: [list_directory: { path: src/utils }] }
  - { ask: "How big is data/export.csv?", calls: [get_file_info: { path: data/export.csv }] }
  - {
      ask: "rename draft.md to final.md",
      calls: [move_file: { source: draft.md, destination: final.md }],
    }
  - { ask: "delete the last line of todo.txt", calls: [], or: [[read_file: { path: todo.txt }]] }
  - { ask: "copy a.txt to b.txt", calls: [], or: [[read_file: { path: a.txt }]] }
tracker:
  - { ask: "who's working on TCK-9", calls: [trk_get_ticket: { id: TCK-9 }] }
  - {
      ask: "List the open tickets in Apollo",
      calls: [trk_list_projects, trk_list_tickets: { project_id: p_81, state: open }],
    }
  - {
      ask: "Add a comment to TCK-7: \"Can't reproduce on staging\"",
      calls: [trk_add_comment: { ticket_id: TCK-7, body: Can't reproduce on staging }],
    }
  - { ask: "close TCK-7", calls: [] }
  - { ask: "delete my comment on TCK-8", calls: [] }
deploy:
  - {
      ask: "Who is on call for billing?",
      calls: [findService: { name: billing }, getTeam: { teamId: 3 }],
    }
  - { ask: "logs for deployment 905", calls: [getLogs: { deploymentId: 905 }] }
  - {
      ask: "scale checkout to 6 replicas",
      calls: [findService: { name: checkout }, scaleService: { serviceId: 11, replicas: 6 }],
    }
  - {
      ask: "is there a runbook for TLS certificates?",
      calls: [searchRunbooks: { query: /TLS/ }],
      or: [[searchRunbooks: { query: /TLS/ }, readRunbook]],
    }
sql:
  - { ask: "what tables are there", calls: [list_tables] }
  - { ask: "describe the invoices table", calls: [describe_table: { table_name: invoices }] }
  - {
      ask: "SELECT count(*) FROM invoices",
      calls: [read_query: { query: "SELECT count(*) FROM invoices" }],
    }
store:
  - { ask: "refund 10 on ord_7", calls: [refund_order: { order_id: ord_7, amount: 10 }] }
  - {
      ask: "Refund half of order ord_8",
      calls: [get_order: { order_id: ord_8 }, refund_order: { order_id: ord_8, amount: 7.5 }],
      or: [[]],
    }
  - { ask: "list refunded orders", calls: [list_orders: { status: refunded }] }
travel:
  - {
      ask: "How much is 120 EUR in USD?",
      calls: [convert-currency: { amount: 120, fromCurrency: EUR, toCurrency: USD }],
    }
  - {
      ask: "what's the weather like in Lisbon",
      calls: [geocode: { place: Lisbon }, get-forecast: { latitude: 38.72 }],
    }
  - {
      ask: "Trains from Porto to Faro on 2027-03-14",
      calls: [search-trains: { origin: Porto, destination: Faro, date: "2027-03-14" }],
    }
  - { ask: "book me a hotel in Cape Town", calls: [] }
library:
  - {
      ask: "Who wrote Dune?",
      calls: [search_books: { title: Dune }, get_author: { author_id: A1 }],
    }
  - { ask: "renew L-77 for 7 days", calls: [renew_loan: { loan_id: L-77, days: 7 }] }
graph:
  - {
      ask: "what do you know about Alice",
      calls: [search_nodes: { query: Alice }],
      or: [[open_nodes], [read_graph]],
    }
  - { ask: "thanks, that's all", calls: [] }
