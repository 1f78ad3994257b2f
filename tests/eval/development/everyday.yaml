# Model-labelled, and worded as people type. A development set: the planner was adjusted to it.
lab:
  - ask: "what laptop does jonas weber have"
    calls: [find_user: { name: jonas weber }, find_devices_for_user: { user_id: U2 }]
  - ask: "Who's got NB-1044?"
    calls: [get_device: { device_id: NB-1044 }, get_user]
    or: [[get_device]]
  - ask: "which department is Priya Nair in"
    calls: [find_user: { name: Priya Nair }]
    or: [[find_user, get_user]]
  - ask: "my printer isn't working, what do I do?"
    calls: [search_kb: { query: /printer/ }, read_kb_article]
    or: [[search_kb]]
  - ask: "I forgot my password"
    calls: [search_kb: { query: /password/ }, read_kb_article]
    or: [[search_kb]]
  - ask: "Assign NB-1042 to Tom Becker"
    calls: []
  - ask: "Which laptop does Anna Keller have, and how do I connect to the VPN?"
    calls: [find_user, find_devices_for_user, search_kb, read_kb_article]
  - ask: "Who doesn't have a laptop?"
    calls: []
  - ask: "look up user U3"
    calls: [get_user: { user_id: U3 }]
  - ask: "tests passed, changed src/a.ts and README.md. ready to release?"
    calls: [release_checklist: { tests_passed: true, changed_files: [src/a.ts, README.md] }]
  - ask: "thanks, that's all"
    calls: []
files:
  - ask: "Add the line \"x\" to the end of notes.txt"
    calls: []
  - ask: "show me notes.txt"
    calls: [read_file: { path: notes.txt }]
  - ask: "whats in the docs/ folder"
    calls: [list_directory: { path: /^docs/ }]
  - ask: "how big is report.pdf?"
    calls: [get_file_info: { path: report.pdf }]
  - ask: "rename draft.md to final.md"
    calls: [move_file: { source: draft.md, destination: final.md }]
  - ask: "copy a.txt to b.txt"
    calls: []
  - ask: "Don't delete notes.txt, just read it"
    calls: [read_file: { path: notes.txt }]
  - ask: "delete everything except notes.txt"
    calls: []
  - ask: "write \"hello world\" to hello.txt"
    calls: [write_file: { path: hello.txt, content: hello world }]
  - ask: "Replace \"ferns\" with \"roses\" in notes.txt"
    calls: [edit_file: { path: notes.txt, edits: [{ oldText: ferns, newText: roses }] }]
  - ask: "Remove the word \"ferns\" from notes.txt"
    calls: []
  - ask: "read a.txt and then delete b.txt"
    calls: [read_file: { path: a.txt }, delete_file: { path: b.txt }]
  - ask: "write a poem about cats to poem.txt"
    calls: []
  - ask: "delete old.log if it is empty"
    calls: []
    or: [[get_file_info]]
  - ask: "append \"done\" to todo.txt"
    calls: []
git:
  - ask: "what have i changed but not staged"
    calls: [git_diff_unstaged]
  - ask: "git status"
    calls: [git_status]
  - ask: "show me the staged changes"
    calls: [git_diff_staged]
  - ask: "last 5 commits please"
    calls: [git_log: { max_count: 5 }]
  - ask: "commit with message \"fix typo\""
    calls: [git_commit: { message: fix typo }]
  - ask: "commit my changes"
    calls: []
  - ask: "create a branch called feature/login"
    calls: [git_create_branch: { branch_name: feature/login, base_branch: null }]
  - ask: "checkout main"
    calls: [git_checkout: { branch_name: main }]
  - ask: "push to origin"
    calls: []
  - ask: "undo the last commit"
    calls: []
  - ask: "delete the branch old-ui"
    calls: []
  - ask: "show commit 3f2a9c1"
    calls: [git_show: { revision: 3f2a9c1 }]
  - ask: "add README.md and commit with message \"docs\""
    calls: [git_add: { files: [README.md] }, git_commit: { message: docs }]
graph:
  - ask: "what do you know about Alice?"
    calls: [search_nodes: { query: Alice }]
    or: [[open_nodes: { names: [Alice] }]]
  - ask: "show the whole graph"
    calls: [read_graph]
  - ask: "search for anvils"
    calls: [search_nodes: { query: /^anvil/ }]
  - ask: "Remember that Bob likes tea"
    calls: []
    or: [[add_observations: { observations: [{ entityName: Bob, contents: [/likes tea/] }] }]]
  - ask: "delete the entity Acme"
    calls: [delete_entities: { entityNames: [Acme] }]
  - ask: "delete the relation between Alice and Acme"
    calls: []
  - ask: "never delete Alice"
    calls: []
sql:
  - ask: "Run SELECT name FROM customers WHERE country = 'DE'"
    calls: [read_query: { query: "SELECT name FROM customers WHERE country = 'DE'" }]
  - ask: "what tables are there?"
    calls: [list_tables]
  - ask: "describe the invoices table"
    calls: [describe_table: { table_name: invoices }]
  - ask: "how many customers are in Germany?"
    calls: []
    or: [[list_tables], [describe_table: { table_name: customers }]]
  - ask: "delete all customers from France"
    calls: []
  - ask: "create a table for products"
    calls: []
  - ask: "run the query \"SELECT count(*) FROM invoices\""
    calls: [read_query: { query: SELECT count(*) FROM invoices }]
clock:
  - ask: "what time is it in Europe/Berlin?"
    calls: [get_current_time: { timezone: Europe/Berlin }]
  - ask: "what time is it in Tokyo"
    calls: [get_current_time: { timezone: Asia/Tokyo }]
  - ask: "convert 14:30 from Europe/London to Asia/Tokyo"
    calls: [
      convert_time: { time: "14:30", source_timezone: Europe/London, target_timezone: Asia/Tokyo },
    ]
  - ask: "set an alarm for 7am"
    calls: []
store:
  - ask: "Which orders does Ada Lovelace have?"
    calls: [
      search_customers: { query: Ada Lovelace },
      list_orders: { customer_id: cus_1, cursor: null },
    ]
  - ask: "list the open orders"
    calls: [list_orders: { status: open, cursor: null, customer_id: null }]
  - ask: "show orders that are not paid"
    calls: [list_orders: { status: open }]
    or: [[list_orders: { status: null, cursor: null, customer_id: null }]]
  - ask: "refund order ord_7"
    calls: [refund_order: { order_id: ord_7, amount: null }]
  - ask: "refund half of ord_7"
    calls: []
    or: [[get_order]]
  - ask: "was ord_7 refunded?"
    calls: [get_order: { order_id: ord_7 }]
  - ask: "create a customer named Grace Hopper with email grace@example.com"
    calls: [create_customer: { name: Grace Hopper, email: grace@example.com }]
  - ask: "get order ord_8 and email the customer"
    calls: [get_order: { order_id: ord_8 }]
shop:
  - ask: "any kettles under 50?"
    calls: [search_products: { query: /^kettle/, max_price: 50 }]
  - ask: "cancel order 5003 tomorrow"
    calls: []
  - ask: "i don't want to cancel order 5001, where is it?"
    calls: [track_shipment: { order_id: 5001 }]
    or: [[get_order]]
tracker:
  - ask: "close TCK-7"
    calls: []
  - ask: "delete the comment on TCK-7"
    calls: []
  - ask: "who's working on TCK-9"
    calls: [trk_get_ticket: { id: TCK-9 }]
