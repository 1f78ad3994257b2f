import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { TimeoutFailure } from "../../client/failures.ts";
import { textStyle } from "../../report/text-style.ts";
import { columns } from "../../report/view/columns.ts";
import { pagePieces } from "../../report/view/html.ts";
import { mermaidLines } from "../../report/view/mermaid.ts";
import { isProblem } from "../../report/view/row.ts";
import { Sequencer } from "../../report/view/sequencer.ts";
import { payloadOf } from "../../report/view/steps.ts";
import { terminalLines } from "../../report/view/terminal.ts";
import type { UntimedEvent } from "../../trace/event.ts";
import {
  answer,
  ask,
  call,
  everywhere,
  HOSTILE,
  notify,
  post,
  question,
  refuse,
  respond,
  result,
  say,
  timed,
} from "./view-events.ts";

function sequenceOf(...happenings: UntimedEvent[]) {
  const sequencer = new Sequencer();
  for (const event of timed(happenings)) sequencer.add(event);
  return sequencer.finish();
}

function drawn(happenings: UntimedEvent[], width: number, colour = false) {
  const sequence = sequenceOf(...happenings);
  return [...terminalLines(sequence, sequence.rows, textStyle(colour, width))];
}

Deno.test("replies find their requests out of order, and across servers that share ids", () => {
  const { lanes, rows } = sequenceOf(
    call(1, "a"),
    call(1, "b", {}, "kb"),
    call(2, "c"),
    say(2, "C"),
    say(1, "B", "kb"),
    say(1, "A"),
  );
  assert.deepEqual(lanes.map(({ name }) => name), ["client", "lab", "kb"]);
  assert.deepEqual(rows.map(({ partner }) => partner), [5, 4, 3, 2, 1, 0]);
  assert.deepEqual(rows.map(({ ms }) => ms), [50, 30, 10, 10, 30, 50]);
  assert.deepEqual(rows.map(({ from, to }) => `${from}${to}`), [
    "01",
    "02",
    "01",
    "10",
    "20",
    "10",
  ]);
});

Deno.test("any number of requests may wait at once", () => {
  const ids = Array.from({ length: 10_050 }, (_, id) => id);
  const { summary } = sequenceOf(...ids.map((id) => ask(id, "ping")), result(0));
  assert.equal(summary.unanswered, ids.length - 1);
});

Deno.test("a question and its answer get the user's lane", () => {
  const { lanes, rows, summary } = sequenceOf(question("Why?"), answer("Because."));
  assert.deepEqual(lanes.map(({ role }) => role), ["user", "model", "client"]);
  assert.deepEqual(rows.map(({ from, to, partner }) => [from, to, partner]), [
    [0, 2, 3],
    [2, 1, 2],
    [1, 2, 1],
    [2, 0, 0],
  ]);
  assert.deepEqual([rows[0]!.detail, rows[3]!.detail, summary.tokens], ["Why?", "Because.", 42]);
});

Deno.test("only a request that was owed a reply counts as unanswered", () => {
  const { rows, summary } = sequenceOf(
    call(1, "lost"),
    call(2, "cancelled"),
    call(3, "answered all the same"),
    ask(4, "subscriptions/listen"),
    post(1, { accept: "text/event-stream" }, "GET"),
    notify("client", "notifications/cancelled", { requestId: 2 }),
    notify("client", "notifications/cancelled", { requestId: 3 }),
    say(3, "late"),
  );
  assert.deepEqual(rows.slice(0, 5).map(({ outcome }) => outcome), [
    "unanswered",
    "cancelled",
    undefined,
    "open",
    undefined,
  ]);
  assert.equal(summary.unanswered, 1);
});

Deno.test("a timeout and a crash are problems, but a server that was told to end is none", () => {
  const timeout = new TimeoutFailure("the call of slow", 1000).message;
  for (const reason of [timeout, "McpError: MCP error -32001: Request timed out"]) {
    const { rows, summary } = sequenceOf(
      call(1, "slow"),
      notify("client", "notifications/cancelled", { requestId: 1, reason }),
    );
    assert.deepEqual([rows.map(isProblem), summary.unanswered], [[true, true], 1]);
  }
  const lastLine = (signal: string) => {
    const sequence = sequenceOf({ type: "exit", server: "lab", code: null, signal });
    return [...terminalLines(sequence, [], textStyle(false, 80))].at(-1);
  };
  assert.deepEqual(["SIGSEGV", "SIGABRT", "SIGTERM"].map(lastLine), [
    "✗ 1 error",
    "✗ 1 error",
    "✓ no errors",
  ]);
});

Deno.test("meeting an older server is no problem, but a probe that ends the run is", () => {
  const probes = [
    [ask("p", "server/discover")],
    [ask("p", "server/discover"), refuse("p", -32601, "Method not found")],
    [post(1), ask("p", "server/discover"), respond(1, 400), refuse(null, -32000, "No session")],
  ];
  for (const probe of probes) {
    assert.ok(sequenceOf(...probe).rows.some(isProblem));
    assert.deepEqual(
      sequenceOf(...probe, ask(0, "initialize"), result(0)).rows.filter(isProblem),
      [],
    );
  }
});

Deno.test("a message knows its HTTP exchange, and only HTTP that says something is not routine", () => {
  const { rows } = sequenceOf(
    post(1),
    ask(1, "tools/call", { _meta: { progressToken: "t" } }),
    post(2),
    call(2, "b"),
    respond(1, 200),
    respond(2, 500),
    notify("server", "notifications/progress", { progressToken: "t" }),
    say(1, "A"),
    post(3, {}, "DELETE"),
    respond(3, 405),
  );
  assert.deepEqual([1, 3, 6, 7].map((index) => rows[index]!.carrier), [0, 2, 0, 0]);
  assert.deepEqual(
    rows.filter((row) => row.layer === "http" && !row.isRoutine).map((
      row,
    ) => [row.title, row.isError]),
    [["HTTP 500", true], ["HTTP DELETE", undefined], ["HTTP 405", undefined]],
  );
});

Deno.test("the terminal diagram", () => {
  const lines = drawn([
    call(1, "find", { name: "Anna" }),
    say(1, "Found her."),
    call(2, "crash"),
    { type: "exit", server: "lab", code: 3, signal: null },
  ], 64);
  assert.deepEqual(lines, [
    "       ╭────────╮                                       ╭─────╮",
    "       │ client │                                       │ lab │",
    "       ╰────┬───╯                                       ╰──┬──╯",
    "0.000s      ├─ tools/call #1 ─────────────────────────────▶│",
    '            │  find {"name":"Anna"}                        │',
    "0.010s      │◀ result #1 ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌ 10 ms ╌┤",
    "            │  Found her.                                  │",
    "            │                                              │",
    "0.020s      ├─ tools/call #2 ─────────────────── no reply ▶│",
    "            │  crash                                       │",
    "0.030s      │                             ✗ exit: status 3 ●",
    "       ╭────┴───╮                                       ╭──┴──╮",
    "       │ client │                                       │ lab │",
    "       ╰────────╯                                       ╰─────╯",
    "30 ms · 2 MCP requests · 2 tool calls",
    "✗ 1 error · 1 unanswered request",
  ]);
});

Deno.test("the terminal diagram fits any width, with any text and any number of servers", async () => {
  const text = fc.oneof(
    fc.constantFrom(...HOSTILE, "漢字".repeat(60), "e\u0301👩‍💻 ".repeat(30), "x".repeat(500)),
    fc.string({ unit: "grapheme", maxLength: 30 }),
  );
  await fc.assert(
    fc.property(text, fc.integer({ min: 40, max: 200 }), fc.nat(12), (text, width, servers) => {
      const others = Array.from({ length: servers }, (_, id) => call(id, text, {}, `server-${id}`));
      const events = [...everywhere(text), ...others];
      const lines = drawn(events, width);
      assert.deepEqual(lines.filter((line) => columns(line) > width), []);
      assert.doesNotMatch(lines.join(""), /[\p{Cc}\u202e]/u);
      // Every line between the boxes ends on the last lifeline.
      const body = lines.slice(3, lines.findLastIndex((line) => line.includes("┴")));
      assert.equal(new Set(body.map(columns)).size, 1);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("colour changes nothing else, and a server without a lane is named on its arrows", () => {
  const events = Array.from({ length: 9 }, (_, id) => call(id, "tool", {}, `server-${id}`));
  const [plain, coloured] = [drawn(events, 80), drawn(events, 80, true)];
  assert.notDeepEqual(coloured, plain);
  assert.deepEqual(coloured.map((line) => stripVTControlCharacters(line)), plain);
  assert.match(plain.join("\n"), /│ others │[^]*server-8: tools\/call/);
});

Deno.test("Mermaid has one statement a row, and recorded text is never its syntax", () => {
  for (const text of [...HOSTILE, "wrap: style a:#f00; b"]) {
    const sequence = sequenceOf(...everywhere(text));
    const [first, ...lines] = [...mermaidLines(sequence, sequence.rows)].join("\n").split("\n");
    assert.equal(first, "sequenceDiagram");
    assert.equal(lines.length, sequence.lanes.length + sequence.rows.length);
    for (const line of lines) {
      const [, words] = /^ {2}(?:\w+ L\d as|Note over L\d:|L\d--?(?:>>|x|\))L\d:) (.*)$/.exec(
        line,
      )!;
      assert.doesNotMatch(words!.replace("<br/>", "").replace(/#\d+;/g, ""), /[<>;#%$`&\\]|wrap:/);
    }
  }
});

Deno.test("a page holds the same markup whatever was recorded, and its script parses", () => {
  const files = { "main.css": "", "main.js": 'return "<!--<script></script>";' };
  const pageOf = (text: string) => {
    const events = everywhere(text);
    const about = { name: text, started: text, warnings: [text] };
    return [...pagePieces(sequenceOf(...events), timed(events).map(payloadOf), about, files)].join(
      "",
    );
  };
  const harmless = pageOf("plain");
  assert.deepEqual(pageOf(HOSTILE.join("")).match(/<[^\s>]*/g), harmless.match(/<[^\s>]*/g));
  const [, script] = /<script type="module">([^]*?)<\/script>/.exec(harmless)!;
  assert.equal(new Function(script!)(), "<!--<script></script>");
});

Deno.test("a server that is killed while it owes a reply is an error", () => {
  const killed = { type: "exit", server: "lab", code: null, signal: "SIGKILL" } as const;
  const cancel = notify("client", "notifications/cancelled", { requestId: 1, reason: "Ctrl-C" });
  assert.equal(sequenceOf(call(1, "slow"), killed).summary.errors, 1);
  assert.equal(sequenceOf(call(1, "slow"), killed, killed).summary.errors, 1);
  assert.equal(sequenceOf(call(1, "slow"), cancel, killed).summary.errors, 0);
  assert.equal(sequenceOf(ask(1, "subscriptions/listen"), killed).summary.errors, 0);
});
