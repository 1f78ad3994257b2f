import assert from "node:assert/strict";
import * as fc from "fast-check";
import mock from "../../providers/mock/provider.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { ServerModule } from "../../server/definition.ts";
import type { Message } from "../../trace/conversation.ts";
import deploy from "../eval/servers/deploy.ts";
import clock from "../eval/servers/clock.ts";
import files from "../eval/servers/files.ts";
import git from "../eval/servers/git.ts";
import graph from "../eval/servers/graph.ts";
import sql from "../eval/servers/sql.ts";
import hosted from "../eval/servers/store.ts";
import library from "../eval/servers/library.ts";
import shop from "../eval/servers/shop.ts";
import tracker from "../eval/servers/tracker.ts";
import travel from "../eval/servers/travel.ts";
import { converse, type LocalTool, toolsOf } from "./mock-bench.ts";

const [store, tickets, trips] = await Promise.all(
  [shop, tracker, travel].map((each) => toolsOf(each)),
) as LocalTool[][] as [LocalTool[], LocalTool[], LocalTool[]];
const STRING = { type: "string" };
const INTEGER = { type: "integer" };

/** A key that ends in "?" is optional. */
function tool(
  name: string,
  description: string,
  input: JsonObject = {},
  result: unknown = "ok",
  readOnly = true,
): LocalTool {
  const properties = Object.fromEntries(
    Object.entries(input).map(([key, schema]) => [key.replace("?", ""), schema]),
  );
  const required = Object.keys(input).filter((key) => !key.endsWith("?"));
  return {
    name,
    description,
    readOnly,
    inputSchema: { type: "object", properties, required },
    run: () => result,
  };
}

Deno.test("values of every kind are taken from the question", async () => {
  const list = (items: unknown) => ({ type: "array", items });
  const cases: [string, JsonObject, JsonObject][] = [
    ["probe two hundred and five", { count: INTEGER }, { count: 205 }],
    ["probe 1.8 m and 75kg", { weight_kg: { type: "number" }, height_m: { type: "number" } }, {
      weight_kg: 75,
      height_m: 1.8,
    }],
    ["probe for 2 hours", { minutes: INTEGER }, { minutes: 120 }],
    ["probe 007", { id: STRING }, { id: "007" }],
    ["probe 3, 5 and 8", { values: list(INTEGER) }, { values: [3, 5, 8] }],
    ["probe https://example.com/a?b=1.", { url: STRING }, { url: "https://example.com/a?b=1" }],
    ["probe kim@example.com on 3 March 2027", { email: STRING, date: STRING }, {
      email: "kim@example.com",
      date: "2027-03-03",
    }],
    ["probe to b/c.txt from a.txt", { source: STRING, destination: STRING }, {
      source: "a.txt",
      destination: "b/c.txt",
    }],
    ["probe 'it is, so'", { text: STRING }, { text: "it is, so" }],
    ["probe without the cache", {
      "useCache?": { type: "boolean" },
      "verbose?": { type: "boolean" },
    }, { useCache: false }],
    ["probe the ones in progress", {
      "state?": { anyOf: [{ enum: ["new", "IN_PROGRESS"] }, { type: "null" }] },
    }, { state: "IN_PROGRESS" }],
    ["probe São Paulo", {
      params: { type: "object", properties: { city: STRING }, required: ["city"] },
    }, { params: { city: "São Paulo" } }],
    ["probe (2 + 3) * 4", { expression: STRING }, { expression: "(2 + 3) * 4" }],
  ];
  for (const [question, input, sent] of cases) {
    assert.deepEqual((await converse([tool("probe", "", input)])(question)).calls, [[
      "probe",
      sent,
    ]], question);
  }
  const { calls } = await converse([tool("probe", "", { id: INTEGER })])("probe 9007199254740993");
  assert.equal(JSON.stringify(calls[0]![1]), '{"id":9007199254740993}');
});

Deno.test("an id is found in a result of any form", async () => {
  const rows = [{ id: "h7", name: "Ash Grove" }, { id: "h8", name: "Elm Park" }];
  const results = [
    rows,
    { data: { hives: rows.map(({ id, name }) => ({ hiveId: id, name })) } },
    { result: JSON.stringify(rows) },
    rows.map((row) => JSON.stringify(row, null, 2)).join("\n"),
    `Found 2:\n${JSON.stringify(rows)}`,
    "ID: h7\nName: Ash Grove\n\nID: h8\nName: Elm Park",
    "Hives:\n1. Ash Grove (id: h7)\n2. Elm Park (id: h8)",
    "| id | name |\n|---|---|\n| h7 | Ash Grove |\n| h8 | Elm Park |",
    "- h7 is at Ash Grove\n- h8 is at Elm Park",
  ];
  for (const result of results) {
    const tools = [
      tool("listHives", "", {}, result),
      tool("get-honey-yield", "", { hive_id: STRING }),
    ];
    const { calls } = await converse(tools)("what is the honey yield of elm park");
    assert.deepEqual(calls.at(-1), ["get-honey-yield", { hive_id: "h8" }], JSON.stringify(result));
  }
});

Deno.test("it stops at nothing found, however that is said", async () => {
  for (
    const result of [
      [],
      { hives: [], total: 0 },
      { exists: false },
      null,
      "No hive matches.",
      "[no content]",
      { error: "not_found" },
    ]
  ) {
    const tools = [
      tool("find_hive", "", { name: STRING }, result),
      tool("get_yield", "", { hive_id: STRING }),
    ];
    const { names, answer } = await converse(tools)("What is the yield of Elm Park?");
    assert.deepEqual(
      [names, answer],
      [["find_hive"], "Elm Park was not found."],
      JSON.stringify(result),
    );
  }
});

Deno.test("three calls are chained", async () => {
  const { calls, answer } = await converse(store)(
    "Where is the parcel of Priya Nair's latest order?",
  );
  assert.deepEqual(calls.slice(1), [["list_orders", { customer_id: "C-17" }], ["track_shipment", {
    order_id: 5002,
  }]]);
  assert.match(answer, /Depot 2/);
});

Deno.test("a tie lists the candidates, and a reply settles it", async () => {
  const ask = converse(store);
  const tie = await ask("Which orders has Okafor placed?");
  assert.deepEqual(tie.names, ["search_customers"]);
  assert.match(tie.answer, /- Tom Okafor.*\n- Mia Okafor/);
  assert.deepEqual((await ask("the second one")).calls, [["list_orders", { customer_id: "C-19" }]]);
});

Deno.test("follow-up questions use earlier results, but never in place of a name", async () => {
  const ask = converse(store);
  await ask("Who is Priya Nair?");
  assert.deepEqual((await ask("Which orders has she placed?")).calls, [["list_orders", {
    customer_id: "C-17",
  }]]);
  assert.deepEqual((await ask("Track the first one")).calls, [["track_shipment", {
    order_id: 5001,
  }]]);
  assert.deepEqual((await ask("List the orders of Zed Quill")).names, ["search_customers"]);
  const travels = converse(trips);
  await travels("What time is it in Oslo?");
  assert.deepEqual((await travels("and in Rome?")).calls, [["local-time", { city: "Rome" }]]);
});

Deno.test("a missing argument is named, and a name is never passed as an id", async () => {
  const { calls, answer } = await converse([tool("get_yield", "", { hive_id: STRING })])(
    "What is the yield of Elm Park?",
  );
  assert.deepEqual(calls, []);
  assert.match(answer, /does not give its hive_id/);
});

Deno.test("two ids of one kind keep their roles", async () => {
  const tools = [
    tool("list_tanks", "", {}, [{ id: "t1", name: "North" }, { id: "t2", name: "South" }]),
    tool("move_water", "", { from_tank_id: STRING, to_tank_id: STRING }, "ok", false),
  ];
  const { calls } = await converse(tools)("Move water to north from south");
  assert.deepEqual(calls.at(-1), ["move_water", { from_tank_id: "t2", to_tank_id: "t1" }]);
  assert.deepEqual((await converse(tools)("Move water north")).names, []);
});

Deno.test("only an order calls a tool that writes, with or without annotations", async () => {
  const flush = tool("cache_flush", "Flushes caches", {}, "ok", false);
  const asking = [
    "Should I delete TCK-8?",
    "How do I delete ticket TCK-8?",
    "Did you delete ticket TCK-8?",
    "Don't delete ticket TCK-8",
    "Delete ticket TCK-8?",
    'Search tickets for "delete TCK-8"',
    "Delete the comment on TCK-8",
    "When was the last cache flush?",
  ];
  for (const question of asking) {
    const { names } = await converse([...tickets, flush])(question);
    assert.deepEqual(names.filter((name) => /delete|add|create|flush/.test(name)), [], question);
  }
  assert.deepEqual((await converse(tickets)("Could you remove TCK-8?")).calls, [[
    "trk_delete_ticket",
    { id: "TCK-8" },
  ]]);
  assert.deepEqual((await converse([flush])("Flush the cache")).names, ["cache_flush"]);
});

Deno.test("nothing is written unless the action and each argument are plain", async () => {
  const cases: [ServerModule, string[]][] = [
    [files, [
      'Add the line "x" to the end of notes.txt',
      'write "x" to notes.txt and keep the rest',
      'write "x" to notes.txt, don\'t overwrite it',
      'write "x" to notes.txt if it is empty',
      'create the file a.txt with "hi" because I need it',
      'save "notes.txt" to backup.txt',
      "move notes.txt into docs/",
      "delete the files in logs/old",
    ]],
    [git, ["checkout README.md", "checkout the previous branch", "unstage a.txt"]],
    [git, ["switch to vim", "switch to Vim", 'switch to "dark mode"']],
    [graph, ['delete "likes tea"', 'remove "Works at Acme"']],
    [sql, ["Run DELETE FROM invoices but only the old ones", "execute the plan"]],
    [hosted, ["refund half of ord_7", "refund cus_1"]],
  ];
  for (const [server, questions] of cases) {
    const ask = async (question: string) => converse(await toolsOf(server))(question);
    for (const question of questions) assert.deepEqual((await ask(question)).calls, [], question);
  }
  const { answer } = await converse(await toolsOf(files))('write "x" at the end of notes.txt');
  assert.match(answer, /^I did not call write_file.*no place for "at" and "end"/);
});

Deno.test("negations, names, commands and time zones reach the right parameter", async () => {
  const query = "SELECT name FROM customers WHERE country = 'DE'";
  const cases: [ServerModule, string, [string, JsonObject]][] = [
    [git, "what have i changed but not staged", ["git_diff_unstaged", {}]],
    [git, "switch to branch main", ["git_checkout", { branch_name: "main" }]],
    [graph, 'delete the entity "Acme"', ["delete_entities", { entityNames: ["Acme"] }]],
    [git, 'git commit -m "fix it"', ["git_commit", { message: "fix it" }]],
    [hosted, "Which orders does Ada Lovelace have?", ["list_orders", { customer_id: "cus_1" }]],
    [sql, `Run ${query}`, ["read_query", { query }]],
    [sql, query, ["read_query", { query }]],
    [clock, "what time is it in new york", ["get_current_time", { timezone: "America/New_York" }]],
  ];
  for (const [server, question, last] of cases) {
    const { calls } = await converse(await toolsOf(server))(question);
    assert.deepEqual(calls.at(-1), last, question);
  }
});

Deno.test("a name with a slash and the path that it goes in are not swapped", async () => {
  const create = tool("create_shelf", "", { store_path: STRING, shelf_name: STRING }, "ok", false);
  const { calls } = await converse([create])("create a shelf called top/left in /srv/a");
  assert.deepEqual(calls, [["create_shelf", { store_path: "/srv/a", shelf_name: "top/left" }]]);
});

Deno.test("the answer names the part of a request that was not carried out", async () => {
  const ask = converse(await toolsOf(hosted));
  const { names, answer } = await ask("get order ord_8 and email the customer");
  assert.deepEqual(names, ["get_order"]);
  assert.match(answer, /I did not carry out "email the customer"/);
});

Deno.test("a failed call is not repeated, and nothing that follows it runs", async () => {
  const { names, answer } = await converse(store)("Get order 9999 and then cancel it");
  assert.deepEqual(names, ["get_order"]);
  assert.match(answer, /^get_order did not succeed: .*Not found/);
});

Deno.test("the goal is found among 5,000 tools after 200 turns", async () => {
  const crowd = Array.from(
    { length: 5000 },
    (_, n) => tool(`get_widget${n}`, `Get widget${n}.`, { [`widget${n}_id`]: STRING }),
  );
  const messages = Array.from({ length: 200 }, (_, n): Message[] => [
    { role: "user", text: `Show widget${n} W${n}` },
    { role: "assistant", text: "ok", calls: [] },
  ]).flat();
  const { names } = await converse([...crowd, ...store], messages)(
    "Which orders has Priya Nair placed?",
  );
  assert.deepEqual(names, ["search_customers", "list_orders"]);
});

Deno.test("any question ends in an answer, and the same one each time", async () => {
  const words = fc.constantFrom(
    ..."the of order ticket Priya 5001 one and , ? \" ' : cancel first to from # it called".split(
      " ",
    ),
  );
  const question = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.array(words, { size: "medium", maxLength: 20 }).map((each) => each.join(" ")),
  );
  const tools = [...store, ...tickets, ...trips];
  await fc.assert(
    fc.asyncProperty(question, async (text) => {
      const first = await converse(tools)(text);
      assert.ok(first.answer);
      assert.deepEqual(await converse(tools.toReversed())(text), first);
    }),
    { seed: 7, numRuns: 30 },
  );
});

Deno.test("the provider streams its answer, and refuses a question that is too long", async () => {
  const provider = await mock({ timeoutMs: 1, onNotice() {} });
  let streamed = "";
  const reply = await provider.reply({
    system: "",
    messages: [{ role: "user", text: "order ".repeat(1000) }],
    tools: store,
    signal: new AbortController().signal,
    onText: (delta) => streamed += delta,
  });
  assert.match(streamed, /at most 4000 characters/);
  assert.deepEqual([reply.text, reply.calls], [streamed, []]);
});

Deno.test("without output schemas, what a result holds decides the next call", async () => {
  const [books, ops] = await Promise.all([library, deploy].map((s) => toolsOf(s)));
  const skies = [
    tool("geocode", "The latitude and longitude of a place", { place: STRING }, {
      latitude: 38.7,
      longitude: -9.1,
    }),
    tool("get_forecast", "Weather forecast", {
      latitude: { type: "number" },
      longitude: { type: "number" },
    }),
  ];
  const parcels = [
    tool("find_buyer", "Find a buyer", { name: STRING }, { buyer_id: "B1" }),
    tool("list_sales", "Sales to a buyer", { buyer_id: STRING }, [{ waybill_number: "W9" }]),
    tool("track", "Track a parcel", { waybill_number: STRING }),
  ];
  const bills = [
    tool("find_stay", "Find a stay", { guest: STRING }, { reference: "R-1" }),
    tool("get_bill", "The bill of a stay", { reference: STRING }),
  ];
  const cases: [LocalTool[], string, [string, JsonObject]][] = [
    [books!, "Who wrote Dune?", ["get_author", { author_id: "A1" }]],
    [skies, "Forecast for Lisbon", ["get_forecast", { latitude: 38.7, longitude: -9.1 }]],
    [ops!, "Which team has the checkout service?", ["getTeam", { teamId: 2 }]],
    [parcels, "Track Kim Oda's parcel", ["track", { waybill_number: "W9" }]],
    [bills, "Get the bill of Kim Oda", ["get_bill", { reference: "R-1" }]],
  ];
  for (const [tools, question, last] of cases) {
    assert.deepEqual((await converse(tools)(question)).calls.at(-1), last, question);
  }
});

Deno.test("verbs, counts and units stay out of ids and search words", async () => {
  const games = [tool("get_games", "Matches of a team", { team_id: INTEGER, "limit?": INTEGER })];
  const cases: [LocalTool[], string, JsonObject[]][] = [
    [trips, "Geocode Lisbon", [{ place: "Lisbon" }]],
    [store, "Find kettles below 40 euros", [{ query: "kettles", max_price: 40 }]],
    [games, "What are the next 2 matches?", []],
    [store, "Expedite order 5002", []],
  ];
  for (const [tools, question, sent] of cases) {
    const { calls } = await converse(tools)(question);
    assert.deepEqual(calls.map(([, each]) => each), sent, question);
  }
});

Deno.test("a zero or a plain no is an answer, not an empty result", async () => {
  for (const result of ["0", "0.5 m", "No, it is odd."]) {
    const { answer } = await converse([tool("probe", "", { n: INTEGER }, result)])("probe 7");
    assert.equal(answer, result);
  }
});
