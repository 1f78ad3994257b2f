# Model-labelled. A development set: the planner was adjusted to it.
school:
  - {
      ask: "What grades did Amir Khan get?",
      calls: [find_pupil: { name: Amir Khan }, get_grades: { pupil_id: PU-1 }],
      says: B+,
    }
  - {
      ask: "How is Zoe Marsh doing in maths?",
      calls: [find_pupil: { name: Zoe Marsh }, get_grades: { pupil_id: PU-2, subject: maths }],
    }
  - {
      ask: "Which room is Leo Marsh's class in?",
      calls: [find_pupil, get_class: { class_id: CL-4 }],
      says: Annex,
    }
  - {
      ask: "What is the email of Amir Khan's teacher?",
      calls: [find_pupil, get_class, get_teacher: { teacher_id: TE-9 }],
      says: voss@,
    }
  - { ask: "Who teaches CL-4?", calls: [get_class, get_teacher], says: Irene }
  - { ask: "grades for marsh", calls: [find_pupil: { name: marsh }], says: Leo }
  - {
      ask: "Show Olga Petrov's biology grade",
      calls: [find_pupil: { name: Olga Petrov }],
      says: not found,
    }
  - {
      ask: "Record an excused absence for Zoe Marsh on 2027-02-03",
      calls: [find_pupil, record_absence: { pupil_id: PU-2, date: 2027-02-03, excused: true }],
    }
  - { ask: "Expel Leo Marsh", calls: [] }
  - { ask: "What is for lunch today?", calls: [] }
  - {
      ask: "Get the history grades of PU-3",
      calls: [get_grades: { pupil_id: PU-3, subject: history }],
    }
  - { ask: "Do we have a pupil named Amir?", calls: [find_pupil: { name: Amir }], says: Khan }
depot:
  - {
      ask: "How many hex bolts are in stock?",
      calls: [searchParts: { keyword: /^hex bolt/ }, getStockLevel: { partId: 51 }],
      says: "340",
    }
  - {
      ask: "What's the stock of part 52 at the south site?",
      calls: [getStockLevel: { partId: 52, site: south }],
    }
  - {
      ask: "Who supplies the ball bearing?",
      calls: [searchParts: { keyword: ball bearing }, getSupplier: { supplierId: 8 }],
      says: Ferrum,
    }
  - {
      ask: "What is the lead time of supplier 7?",
      calls: [getSupplier: { supplierId: 7 }],
      says: "9",
    }
  - { ask: "Which parts are running low?", calls: [listLowStock], says: bearing }
  - { ask: "List parts with stock under 25", calls: [listLowStock: { threshold: 25 }] }
  - { ask: "Search for bearings", calls: [searchParts: { keyword: /^bearings?$/ }] }
  - {
      ask: "Do we have any gaskets in stock?",
      calls: [searchParts: { keyword: /^gaskets?$/ }],
      says: not found,
    }
  - {
      ask: "Reorder 200 of part 51 as a rush order",
      calls: [reorderPart: { partId: 51, quantity: 200, rush: true }],
    }
  - {
      ask: "Do we need to reorder part 51?",
      calls: [getStockLevel: { partId: 51 }],
      or: [[], [listLowStock]],
    }
  - { ask: "Sing me a song", calls: [] }
rail:
  - {
      ask: "Which trains leave York next?",
      calls: [find-station: { name: York }, list-departures: { station_id: ST-1 }],
      says: Hull,
    }
  - {
      ask: "Show the next 3 departures from Kings Lynn",
      calls: [find-station: { name: Kings Lynn }, list-departures: { station_id: ST-2, count: 3 }],
    }
  - {
      ask: "How many platforms does York station have?",
      calls: [find-station: { name: York }],
      says: "11",
    }
  - { ask: "Is TR-88 running late?", calls: [train-status: { train_id: TR-88 }], says: "6" }
  - {
      ask: "Is the next train from York late?",
      calls: [find-station, list-departures, train-status: { train_id: TR-88 }],
    }
  - {
      ask: "Departures from Hogsmeade",
      calls: [find-station: { name: Hogsmeade }],
      says: not found,
    }
  - {
      ask: "What's the first class fare from York to Hull?",
      calls: [get-fare: { from: York, to: Hull, class: first }],
      says: "31.50",
    }
  - {
      ask: "How much is it to Leeds from Derby with a railcard?",
      calls: [get-fare: { from: Derby, to: Leeds, railcard: true }],
    }
  - { ask: "Book 2 seats on TR-88", calls: [book-seat: { train_id: TR-88, seats: 2 }] }
  - { ask: "Book a seat", calls: [] }
  - { ask: "What is the square root of 81?", calls: [] }
studio:
  - {
      ask: "How much paint do I need for a wall 4 m wide and 2.5 m high?",
      calls: [paint_needed: { width: 4, height: 2.5 }],
    }
  - {
      ask: "Paint needed for height 3, width 5, two coats",
      calls: [paint_needed: { width: 5, height: 3, coats: 2 }],
      says: 3 litres,
    }
  - {
      ask: "Mix red, yellow and blue",
      calls: [mix_colors: { colors: [red, yellow, blue] }],
      says: Brown,
    }
  - {
      ask: "What do I get if I mix white and black?",
      calls: [mix_colors: { colors: [white, black] }],
    }
  - {
      ask: "What does an A3 oak frame cost?",
      calls: [frame_price: { size: A3, material: oak }],
      says: "24",
    }
  - {
      ask: "Price of an aluminium A2 frame without glass",
      calls: [frame_price: { size: A2, material: aluminium, glass: false }],
    }
  - { ask: "How much is a frame?", calls: [] }
  - {
      ask: "How should I clean my brushes?",
      calls: [search_manual: { query: /brush/ }, read_section: { section_id: care }],
      says: Rinse,
    }
  - {
      ask: "Add a reminder to order more canvas",
      calls: [add_reminder: { text: /^(to )?order more canvas$/ }],
    }
  - { ask: "Delete all my reminders", calls: [] }
games:
  - { ask: "How many players can play Azul?", calls: [lookup_game: { title: Azul }], says: "4" }
  - {
      ask: "Does Azul have any expansions?",
      calls: [lookup_game: { title: Azul }, game_expansions: { game_id: g1 }],
      says: Mosaic,
    }
  - {
      ask: 'List the expansions for "Ticket to Ride"',
      calls: [lookup_game: { title: Ticket to Ride }, game_expansions: { game_id: g2 }],
    }
  - {
      ask: "Which country is the publisher of Azul in?",
      calls: [lookup_game, publisher_details: { publisher_id: pb1 }],
      says: Canada,
    }
  - { ask: "Look up Ticket to Ride", calls: [lookup_game: { title: Ticket to Ride }] }
  - {
      ask: "What expansions are there for Cluedo?",
      calls: [lookup_game: { title: Cluedo }],
      says: not found,
    }
  - { ask: "Which clubs exist?", calls: [list_clubs], says: Rooks }
  - {
      ask: "Who are the top 5 players in the Pawns club?",
      calls: [list_clubs, club_leaderboard: { club_id: c2, top: 5 }],
      says: Noa,
    }
  - { ask: "Rate Azul 9", calls: [lookup_game, rate_game: { game_id: g1, score: 9 }] }
  - { ask: "What's the population of Canada?", calls: [] }
filesystem:
  - {
      ask: "Can you read config.json for me?",
      calls: [read_text_file: { path: config.json }],
      says: "8123",
    }
  - { ask: "cat docs/faq.md", calls: [read_text_file: { path: docs/faq.md }], says: FAQ }
  - {
      ask: "I want to see the last two lines of $DIR/logs/app.log",
      calls: [read_text_file: { path: $DIR/logs/app.log, tail: 2 }],
    }
  - { ask: "List everything in $DIR", calls: [list_directory: { path: $DIR }], says: notes.txt }
  - {
      ask: "What does the logs directory contain?",
      calls: [list_directory: { path: logs }],
      says: app.log,
    }
  - { ask: "Get the metadata of docs/guide.md", calls: [get_file_info: { path: docs/guide.md }] }
  - {
      ask: "Are there any *.txt files in $DIR?",
      calls: [search_files: { path: $DIR, pattern: "*.txt" }],
    }
  - {
      ask: "Read these files: docs/faq.md, logs/app.log",
      calls: [read_multiple_files: { paths: [docs/faq.md, logs/app.log] }],
    }
  - {
      ask: 'Write a file hello.txt containing "Hi there"',
      calls: [write_file: { path: hello.txt, content: Hi there }],
    }
  - { ask: "Create a folder called photos", calls: [create_directory: { path: photos }] }
  - {
      ask: "Move logs/app.log to logs/old.log",
      calls: [move_file: { source: logs/app.log, destination: logs/old.log }],
    }
  - { ask: "Which directories are allowed?", calls: [list_allowed_directories] }
  - { ask: "Email config.json to my boss", calls: [] }
  - { ask: "Who invented the telephone?", calls: [] }
everything:
  - { ask: "Sum 310 and 45", calls: [get-sum: { a: 310, b: 45 }], says: "355" }
  - { ask: "What do you get when you add 6 and 9?", calls: [get-sum: { a: 6, b: 9 }], says: "15" }
  - { ask: 'Please echo "all systems go"', calls: [echo: { message: all systems go }] }
  - { ask: "Echo ping", calls: [echo: { message: ping }] }
  - {
      ask: "How's the weather in Los Angeles today?",
      calls: [get-structured-content: { location: Los Angeles }],
    }
  - {
      ask: "Get structured content for Chicago",
      calls: [get-structured-content: { location: Chicago }],
    }
  - { ask: "Fetch the tiny image", calls: [get-tiny-image] }
  - { ask: "Print the environment variables", calls: [get-env] }
  - {
      ask: "Give me an annotated error message and include the image",
      calls: [get-annotated-message: { messageType: error, includeImage: true }],
    }
  - { ask: "Return 6 resource links", calls: [get-resource-links: { count: 6 }] }
  - { ask: "Turn on simulated logging", calls: [toggle-simulated-logging] }
  - { ask: "Recommend a novel", calls: [] }
