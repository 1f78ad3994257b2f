# Model-labelled. A development set: the planner was adjusted to it.
library:
  - ask: "Who wrote Dune?"
    calls: [{ search_books: { title: Dune } }, { get_author: { author_id: A1 } }]
    says: Herbert
  - ask: "Which country is the author of Emma from?"
    calls: [{ search_books: { title: Emma } }, get_author]
    says: England
  - ask: "How many copies of 9780141439587 do we have?"
    calls: [{ check_availability: { isbn: "9780141439587" } }]
  - ask: "What has Omar Haddad borrowed?"
    calls: [lookup_member, { list_loans: { member_id: M-1 } }]
    says: Emma
  - ask: Show the loans of Fox
    calls: [lookup_member]
    says: Tim Fox
  - ask: Renew loan L-77 for 7 more days
    calls: [{ renew_loan: { loan_id: L-77, days: 7 } }]
  - ask: "Please extend Omar Haddad's loan"
    calls: [lookup_member, list_loans, { renew_loan: { loan_id: L-77 } }]
  - ask: Suspend member Omar Haddad
    calls: []
weather:
  - ask: Geocode Lisbon
    calls: [{ geocode: { place: Lisbon } }]
  - ask: "What's the weather like in Lisbon?"
    calls: [{ geocode: { place: Lisbon } }, { get_forecast: { latitude: 38.7, longitude: -9.1 } }]
    says: Sunny
  - ask: Give me a 5-day forecast for New York
    calls: [{ geocode: { place: New York } }, { get_forecast: { latitude: 40.7, days: 5 } }]
  - ask: Forecast for Atlantis please
    calls: [{ geocode: { place: Atlantis } }]
  - ask: "Are there any severe alerts in TX?"
    calls: [{ get_alerts: { state: TX, severity: severe } }]
  - ask: "What is 100 fahrenheit in celsius?"
    calls: [{ convert_temperature: { value: 100, from: fahrenheit, to: celsius } }]
  - ask: "How many kelvin is -40 celsius?"
    calls: [{ convert_temperature: { value: -40, from: celsius, to: kelvin } }]
  - ask: "What's the average of 12, 15.5 and 20?"
    calls: [{ average: { values: [12, 15.5, 20] } }]
deploy:
  - ask: "Who is on call for the checkout service?"
    calls: [{ findService: { name: checkout } }, { getTeam: { teamId: 2 } }]
    says: Ravi
  - ask: "Which team owns billing?"
    calls: [{ findService: { name: billing } }, { getTeam: { teamId: 3 } }]
    says: Payments
  - ask: Show the last 3 production deployments of checkout
    calls: [
      { findService: { name: checkout } },
      { listDeployments: { serviceId: 11, environment: production, limit: 3 } },
    ]
  - ask: "Why did deployment 905 fail?"
    calls: [{ getLogs: { deploymentId: 905 } }]
  - ask: "How do I rotate a TLS certificate?"
    calls: [searchRunbooks, { readRunbook: { id: 5 } }]
    says: certbot
  - ask: Scale checkout to 6 replicas
    calls: [{ findService: { name: checkout } }, { scaleService: { serviceId: 11, replicas: 6 } }]
  - ask: "Open a high priority incident \"Card payments down\" with tags payments and outage"
    calls: [
      { createIncident: { title: Card payments down, priority: high, tags: [payments, outage] } },
    ]
  - ask: List the last 5 deployments
    calls: []
shop:
  - ask: "What is the status of order 5003?"
    calls: [{ get_order: { order_id: 5003 } }]
    says: pending
  - ask: "Where is the parcel of Priya Nair's latest order?"
    calls: [search_customers, list_orders, { track_shipment: { order_id: 5002 } }]
    says: Depot 2
  - ask: List the orders of Zed Quill
    calls: [{ search_customers: { query: Zed Quill } }]
  - ask: Cancel my order
    calls: []
  - ask: "Cancel order 5003 because \"ordered twice\""
    calls: [{ cancel_order: { order_id: 5003, reason: ordered twice } }]
  - ask: "When was order 5002 placed?"
    calls: [{ get_order: { order_id: 5002 } }]
    says: "2026-04-11"
  - ask: "Who placed order 5001?"
    calls: [get_order, { get_customer: { customer_id: C-17 } }]
    or: [[get_order]]
tracker:
  - ask: "What projects are there?"
    calls: [trk_list_projects]
    says: Night Owl
  - ask: list tickets in the night owl project
    calls: [trk_list_projects, { trk_list_tickets: { project_id: p_82 } }]
  - ask: List the tickets of project Gemini
    calls: [trk_list_projects]
  - ask: "Should I delete TCK-8?"
    calls: [trk_get_ticket]
    or: [[]]
  - ask: "Add the comment \"cannot reproduce\" to TCK-9"
    calls: [{ trk_add_comment: { ticket_id: TCK-9, body: cannot reproduce } }]
  - ask: "How many open tickets does Night Owl have?"
    calls: [trk_list_projects, { trk_list_tickets: { project_id: p_82, state: open } }]
  - ask: "Is there a ticket about flickers?"
    calls: [{ trk_search_tickets: { q: flickers } }]
    or: [[{ trk_search_tickets: { q: flickers } }, trk_get_ticket]]
    says: TCK-9
travel:
  - ask: "What's the weather in Lisbon for the next three days?"
    calls: [
      { geocode: { place: Lisbon } },
      { get-forecast: { latitude: 38.72, longitude: -9.14, days: 3 } },
    ]
    says: Sunny
  - ask: "What time is it in Buenos Aires?"
    calls: [{ local-time: { city: Buenos Aires } }]
  - ask: "Book two seats on IC521 for kim@example.com"
    calls: [{ book-seat: { trainNumber: IC521, passengerEmail: "kim@example.com", seats: 2 } }]
  - ask: "Is it possible to book a seat on IC533?"
    calls: []
  - ask: Geocode Lisbon
    calls: [{ geocode: { place: Lisbon } }]
zoo:
  - ask: "How old is Kito?"
    calls: [{ find-animal: { name: Kito } }]
    says: "7"
  - ask: "What species is Mabel?"
    calls: [{ find-animal: { name: Mabel } }]
    says: otter
  - ask: "What does Mabel eat?"
    calls: [find-animal, { feeding-schedule: { animal_id: AN-8 } }]
  - ask: "What is the climate in EN-5?"
    calls: [{ get-enclosure: { enclosure_id: EN-5 } }]
    says: dry
  - ask: "Who is Mabel's keeper?"
    calls: [find-animal, get-enclosure, get-keeper]
    says: Dana
  - ask: Feeding schedule for Dumbo
    calls: [{ find-animal: { name: Dumbo } }]
  - ask: "What is the weight of AN-3?"
    calls: []
  - ask: "How much is a family ticket?"
    calls: []
sky:
  - ask: "How many moons does Jupiter have?"
    calls: [{ planet_facts: { planet: jupiter } }]
  - ask: Tell me about Mars
    calls: [{ planet_facts: { planet: mars } }]
  - ask: "How bright is the star Alpha Centauri?"
    calls: [{ star_info: { name: Alpha Centauri } }]
  - ask: "Is there a full moon on 9 May 2027?"
    calls: [{ moon_phase: { date: "2027-05-09" } }]
  - ask: "What magnification do I get with a 25mm eyepiece and a focal length of 1200mm?"
    calls: [{ magnification: { focal_length_mm: 1200, eyepiece_mm: 25 } }]
    says: "48x"
  - ask: "In what order should I observe Sirius, Rigel and Capella? Include a map."
    calls: [{ plan_session: { targets: [Sirius, Rigel, Capella], include_map: true } }]
  - ask: "Did I save an observation last night?"
    calls: []
filesystem:
  - ask: "What does notes.txt say?"
    calls: [{ read_text_file: { path: "notes.txt" } }]
    says: Water the ferns
  - ask: "Find all *.md files in $DIR/docs"
    calls: [{ search_files: { path: "$DIR/docs", pattern: "*.md" } }]
  - ask: "What is the last line of logs/app.log?"
    calls: [{ read_text_file: { path: "logs/app.log", tail: 1 } }]
  - ask: "Did anyone edit docs/guide.md?"
    calls: [{ get_file_info: { path: "docs/guide.md" } }]
    or: [[]]
  - ask: "List the directory $DIR/docs"
    calls: [{ list_directory: { path: "$DIR/docs" } }]
    says: "faq.md"
  - ask: "Create $DIR/plan.md with the content \"Step one\""
    calls: [{ write_file: { path: "$DIR/plan.md", content: Step one } }]
  - ask: "What's written in $DIR/notes.txt?"
    calls: [{ read_text_file: { path: "$DIR/notes.txt" } }]
    says: ferns
  - ask: "Which files are in $DIR/docs?"
    calls: [{ list_directory: { path: "$DIR/docs" } }]
    says: "faq.md"
  - ask: "Show the directory tree for $DIR"
    calls: [{ directory_tree: { path: "$DIR" } }]
  - ask: "Show me both notes.txt and config.json"
    calls: [{ read_multiple_files: { paths: ["notes.txt", "config.json"] } }]
    or: [[read_text_file, read_text_file]]
  - ask: "Create the directory backups/old"
    calls: [{ create_directory: { path: "backups/old" } }]
  - ask: Compress the docs folder
    calls: []
everything:
  - ask: "What is 17 plus 25?"
    calls: [{ get-sum: { a: 17, b: 25 } }]
    says: "42"
  - ask: Give me 4 resource links
    calls: [{ get-resource-links: { count: 4 } }]
  - ask: "Can I see the MCP logo?"
    calls: [get-tiny-image]
  - ask: "What's the temperature in chicago?"
    calls: [{ get-structured-content: { location: Chicago } }]
  - ask: Switch simulated logging off
    calls: [toggle-simulated-logging]
  - ask: how much is forty plus two
    calls: [{ get-sum: { a: 40, b: 2 } }]
    says: "42"
  - ask: "Can you echo the word banana?"
    calls: [{ echo: { message: banana } }]
  - ask: "What is the humidity in Chicago?"
    calls: [{ get-structured-content: { location: Chicago } }]
  - ask: Get an annotated debug message without an image
    calls: [{ get-annotated-message: { messageType: debug } }]
  - ask: Trigger a long running operation with duration 1 and 3 steps
    calls: [{ trigger-long-running-operation: { duration: 1, steps: 3 } }]
