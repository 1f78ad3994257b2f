import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "yaml";
import { pathToFileURL } from "node:url";
import { draftTests } from "../../app/tests/from.ts";
import { readRecording } from "../../trace/recording.ts";
import { httpHost } from "../support/hosts.ts";
import { scratch } from "../support/process.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { Trace } from "../../trace/trace.ts";
import { typed } from "../../verify/test/unquoted.ts";
import { Drafter } from "../../verify/test/from/draft.ts";
import { activityOf } from "../../verify/test/from/activity.ts";
import { type Draft, Values } from "../../verify/test/from/values.ts";
import { yamlLines } from "../../verify/test/from/writing.ts";
import { mismatches } from "../../verify/test/match.ts";
import { fill } from "../../verify/test/references.ts";
import { YamlFile } from "../../verify/test/yaml.ts";
import { moduleOf, run, type Setup } from "./test-environment.ts";

const shop = (price: number) =>
  moduleOf(
    `tool({ name: "create_order", description: "Create an order.", run() {
    const id = crypto.randomUUID();
    orders.add(id);
    return { id, price: ${price}, at: new Date().toISOString(), since: "2020-01-01T10:00:00Z", ms: Date.now() };
  } }),
  tool({ name: "get_order", description: "Get an order.", readOnly: true, input: z.object({ url: z.string() }),
    run: ({ url }) => orders.has(url.slice(7)) ? "Found " + url : "None" }),
  tool({ name: "log_in", description: "Log in.", input: z.object({ password: z.string() }),
    run: ({ password }) => ({ ok: password === "open sesame", access_token: crypto.randomUUID(), note: "Used " + password }) }),
  tool({ name: "cancel", description: "Cancel.", run: async (_, { ask }) => await ask("Why?", z.object({ why: z.string() })) }),
  tool({ name: "fail", description: "Fail.", run() { throw new Error("no"); } }),
  tool({ name: "get_price", description: "Get the price.", readOnly: true, run: () => ({ price: ${price} }) }),
  tool({ name: "add_stock", description: "Add stock.", run: () => ({ added: true }) })`,
    "const orders = new Set()",
  );

/** Records a run of `steps`, and gives the file that is made from it. */
async function drafted(server: string, steps: string, setup: Setup) {
  const [trace, events] = [new Trace(), [] as TraceEvent[]];
  trace.subscribe((event) => events.push(event));
  await run(server, `tests: [{ name: t, steps: [${steps}] }]`, { ...setup, trace });
  const drafter = new Drafter(await activityOf(events), new Values(Date.now()));
  return {
    text: yamlLines({ tests: await drafter.tests() }, 4).join("\n"),
    warnings: [...drafter.warnings],
  };
}

for (const protocol of ["modern", "legacy"] as const) {
  Deno.test(`a ${protocol} recording gives tests that pass, until the server changes`, async () => {
    const { text, warnings } = await drafted(
      shop(5),
      `
      { call: create_order, save: { id: id } }, { call: get_order, with: { url: "order:$$\${id}" } },
      { call: log_in, with: { password: open sesame } },
      { call: cancel, answers: { why: "$\${x} 007" } }, { call: cancel, answers: decline },
      { call: fail, expect: { isError: true } },
      { call: get_order, with: { url: 5 }, expect: { isError: true } },
      { call: get_orders, validate: false, expect: { error: true } },
      { ask: What is the price? }, { ask: Add stock, allow: add_stock },
      { ask: What is the price?, maxSteps: 1, expect: { stop: max-steps } },
      { call: cancel }`,
      { protocol },
    );
    assert.doesNotMatch(text, /sesame|redacted/);
    assert.match(text, /since: "2020-01-01T10:00:00Z"/);
    assert.match(text, /\$matches: .*Found order/);
    assert.match(
      warnings.join("\n"),
      /allowed to write with add_stock.*\nLeft out.*: cancel\nThese tools may write: create_order, log_in, cancel\./,
    );
    const failures = async (price: number, variables: Record<string, string>) =>
      (await run(shop(price), text, { protocol, variables })).map(({ failure }) =>
        failure?.message
      );
    assert.deepEqual(
      await failures(5, { MCP_PASSWORD: "open sesame" }),
      [undefined, undefined],
      text,
    );
    assert.deepEqual(await failures(5, {}), ["The variable MCP_PASSWORD is not set.", undefined]);
    assert.deepEqual(await failures(6, {}), ["result.price differs.", "answer differs."]);
  });
}

Deno.test("any JSON value is written so that it is sent again as it was, and matches itself", async () => {
  const pieces = [
    ..."$${}#:'\"\\\n\t ,-?&*!|>%@`[]\x1b\x85\u2028\ufeff\u202eaé1.",
    "${a}",
    "$ref",
    "no",
    "007",
    "null",
    "<<",
    "1e3",
    "0x1F",
    "__proto__",
    "\ud800",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) =>
    parts.join("")
  );
  const scope = { saved: new Map(), variable: () => undefined };
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: text, maxDepth: 3 }), text, (generated, key) => {
      const value = JSON.parse(JSON.stringify({ [key]: generated, key }));
      const values = new Values(NaN);
      const written = yamlLines({
        input: values.input(value, ""),
        pattern: values.pattern(value, {}),
      }, 0).join("\n");
      const { input, pattern } = new YamlFile("a", written).value as Record<string, unknown>;
      assert.deepEqual(typed(fill(input, scope, []), {}, [], false), value);
      assert.deepEqual(mismatches(fill(pattern, scope, [], true), value, { at: [], name: "" }), []);
      assert.deepEqual(JSON.stringify(parse(written).input), JSON.stringify(input));
    }),
    { seed: 7, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 300) },
  );
});

Deno.test("a collection is written on one line if it fits, and a very long key reads back", () => {
  const [fits, tooLong] = ["x".repeat(94), "x".repeat(95)];
  assert.deepEqual(yamlLines({ a: [[fits], [tooLong]], b: { c: [1, "y"], d: {} } }, 1), [
    "a:",
    `  - [${fits}]`,
    `  - - ${tooLong}`,
    "b:",
    '  c: [1, "y"]',
    "  d: {}",
  ]);
  const long = { a: [{ ["k".repeat(1024)]: { ["l".repeat(2000)]: 1 } }] };
  assert.deepEqual(parse(yamlLines(long, 0).join("\n")), long);
});

Deno.test("what a write has made up is loose, and what is stored or spelt in words is not", () => {
  const fits = (origin: "read" | "written", recorded: unknown, later: unknown) => {
    const pattern = new Values(Date.parse("2027-01-02T23:50:00Z")).pattern(
      recorded,
      {},
      [],
      origin,
    );
    return mismatches(pattern, later, { at: [], name: "" }).length === 0;
  };
  assert.ok(fits("written", "Made ord_xfzyBE7Q41Pj.", "Made ord_vsbNxFsThatA."));
  assert.ok(fits("written", { ref: "tomyn968xun" }, { ref: "pvi8afbf0b" }));
  assert.ok(fits("written", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "01BX5ZZKBKACTAV9WEVGEMMVRZ"));
  assert.ok(fits("read", { request_id: "req_a8Kd93LmQz" }, { request_id: "req_Zt71bbXw0c" }));
  assert.ok(fits("read", "Found 3 in 5.37 ms on 2027-01-02", "Found 3 in 12 ms on 2027-03-04"));
  assert.ok(fits("read", "job-1798933800000", "job-1799999999999"));
  assert.ok(fits("read", "page-2027-01-02T23-50-01-870Z.yml", "page-2027-03-04T01-02-03-004Z.yml"));
  assert.ok(fits("read", "log_2027-01-02_235001.txt", "log_2027-03-04_010203.txt"));
  assert.ok(fits("read", "dump_20270102_235001.sql", "dump_20270304_010203.sql"));
  assert.ok(fits("read", "At 2027-01-03T00:50:00+01:00.", "At 2027-07-04T09:00:00+02:00."));
  assert.ok(fits("read", "made: Sat Jan 02 2027 23:50:01", "made: Thu Mar 04 2027 01:02:03"));
  assert.ok(!fits("read", "made: Sat Jan 04 2020", "made: Sun Jan 05 2020"));
  assert.ok(!fits("read", "Open on Saturday", "Open on Sunday"));
  assert.ok(!fits("read", "Found 3 in 5.37 ms", "Found 4 in 5.37 ms"));
  assert.ok(!fits("read", { serial: "PF3XK9Q2" }, { serial: "PF3XK9Q3" }));
  assert.ok(!fits("read", "Due 2027-02-01", "Due 2027-02-02"));
  for (const word of ["InProgress", "CANCELLED", "waiting_for_approval", "12500000", "ThinkPad"]) {
    assert.ok(!fits("written", word, `${word}0`), word);
  }
});

Deno.test("a time of day is loose only if the clock showed it, in any zone, during the recording", () => {
  const values = new Values(Date.parse("2027-01-02T14:12:30Z"), 10_000);
  const fits = (recorded: string, later: string) =>
    mismatches(values.pattern(recorded, {}), later, { at: [], name: "" }).length === 0;
  assert.ok(fits("Made at 7:42:37 PM.", "Made at 11:03:00 AM."));
  assert.ok(!fits("Made at 7:42:37 PM.", "Lost at 11:03:00 AM."));
  assert.ok(!fits("Opens at 09:00:00", "Opens at 10:00:00"));
});

Deno.test("an id that one step made up is loose in later results, whole or shortened", () => {
  const values = new Values(NaN);
  const [old, made, next] = ["9f8e7d6c", "1a2b3c4d", "5e6f7a8b"].map((part) => part.repeat(5));
  const step: Draft = {};
  values.pattern(`hash ${"c0ffee12".repeat(5)}, hash ${made}`, step, [], "written");
  const log = (hash: string, first = old) => `${hash} (${hash.slice(0, 7)}) after ${first}`;
  const pattern = values.pattern(log(made!), {});
  const fits = (text: string) => mismatches(pattern, text, { at: [], name: "" }).length === 0;
  assert.deepEqual([fits(log(next!)), fits(log(next!, next))], [true, false]);
  assert.equal(values.input(made, ""), "${id1}");
  const { $matches } = step.save!.id1 as { $matches: string };
  assert.equal(new RegExp($matches).exec(`hash ${old}, hash ${next}`)![1], next);
});

Deno.test("beside the present time, the weekday and summer time are loose, and the zone is not", () => {
  const values = new Values(Date.parse("2027-01-04T10:00:00Z"));
  const winter = { zone: "CET", at: "2027-01-04T11:00:00+01:00", day: "Monday", is_dst: false };
  const summer = { zone: "CET", at: "2027-07-06T11:00:00+02:00", day: "Tuesday", is_dst: true };
  values.beginResult(JSON.stringify(winter));
  const wrong = mismatches(values.pattern(winter, {}), { ...summer, zone: "UTC" }, {
    at: [],
    name: "r",
  });
  assert.deepEqual(wrong.map(({ message }) => message), ["r.zone differs."]);
});

Deno.test("a trace's events give a file with the server's variables and folder, and no secret", async () => {
  await using workspace = workspaceWith({}, { env: { FROM_SHELL: "plain-word" } });
  const events: TraceEvent[] = [];
  workspace.trace.subscribe((event) => events.push(event));
  const env = { MODE: "fast", API_KEY: "sk-9fQ2x7LmW4pZ8rT1", FROM_SHELL: null };
  const cwd = scratch();
  const session = await workspace.connect({ command: stdioServer(), env, cwd });
  await session.callTool({ name: "echo" }, { a: 1 });
  const { yaml, warnings } = await draftTests(workspace, { events, began: Date.now() });
  const { server, tests } = parse(yaml);
  assert.deepEqual([server.env, server.cwd, tests[0].name], [
    { MODE: "fast", API_KEY: "${env:API_KEY}", FROM_SHELL: "${env:FROM_SHELL}" },
    cwd,
    "echo",
  ]);
  assert.match(warnings.join("\n"), /set API_KEY, FROM_SHELL\./);
  assert.doesNotMatch(JSON.stringify(events), /9fQ2x7|plain-word/);
});

Deno.test("a proxy's recording gives the server behind it, and the roots of its host", async () => {
  using server = httpServer();
  const cwd = scratch();
  {
    const flags = ["--url", server.url, "-H", "X-Team: blue", "--record", "run.jsonl"];
    await using host = await httpHost(["proxy", ...flags], { cwd });
    await host.open("legacy");
    await host.request(1, "tools/call", { name: "echo", arguments: { a: 1 } });
  }
  await using workspace = workspaceWith();
  const events = await Array.fromAsync(readRecording(`${cwd}/run.jsonl`, assert.fail));
  const message = { jsonrpc: "2.0", id: 0, result: { roots: [{ uri: pathToFileURL(cwd).href }] } };
  events.push({
    at: 9,
    type: "message",
    server: new URL(server.url).host,
    from: "client",
    message,
  });
  const draft = (events: TraceEvent[]) => draftTests(workspace, { events, began: Date.now() });
  const { server: written, roots } = parse((await draft(events)).yaml);
  assert.deepEqual([written, roots], [
    { url: server.url, headers: { "x-team": "${env:MCP_X_TEAM}" } },
    [cwd],
  ]);
  const older = await draft(events.filter(({ type }) => type !== "note"));
  assert.match(older.warnings.join("\n"), /may be a proxy's address/);
});
