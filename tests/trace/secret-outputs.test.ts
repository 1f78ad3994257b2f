/** Holds every output to the table of secrets and look-alikes. */
import assert from "node:assert/strict";
import { callTool } from "../../app/calls/calls.ts";
import { readEntry } from "../../client/config/entry.ts";
import { withoutSecrets } from "../../client/config/hiding.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { startRecording } from "../../trace/recorder.ts";
import { Secrets } from "../../trace/secrets.ts";
import { Trace } from "../../trace/trace.ts";
import { mcplab, scratch } from "../support/process.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";
import { exchange, text } from "./recording-events.ts";
import { LOOK_ALIKES, type Row, SECRETS } from "./secret-table.ts";

const holds = (output: string, { value }: Row) =>
  [value, JSON.stringify(value).slice(1, -1)].some((form) => output.includes(form));

/** What the trace shows of one row alone: its place, and a server's echo of a value it was given. */
async function traced({ value, env, args = [], path, headers, data }: Row) {
  await using workspace = workspaceWith();
  const url = `http://127.0.0.1:9${path ?? "/mcp"}`;
  const command = ["server", ...args];
  await workspace.resolve(path || headers ? { url, headers } : { command, env });
  const events: TraceEvent[] = [];
  const { trace } = workspace;
  trace.subscribe((event) => events.push(event));
  trace.emit({ type: "message", server: "s", from: "server", message: data ?? { echo: value } });
  if (args.length > 0) trace.emit({ type: "spawn", server: "s", command, pid: 1 });
  if (path) trace.emit({ type: "http-error", server: "s", exchange: 1, error: `No ${url}.` });
  return events.map((event) => JSON.stringify(event));
}

Deno.test("each secret of the table is hidden, and each look-alike is kept", async () => {
  assert.ok(SECRETS.length >= 60 && LOOK_ALIKES.length >= 60);
  const wrong = { leaked: [] as Row[], damaged: [] as Row[] };
  for (const row of SECRETS) if (holds((await traced(row)).join(), row)) wrong.leaked.push(row);
  for (const row of LOOK_ALIKES) {
    const lines = await traced(row);
    if (lines.some((line) => !holds(line, row) || line.includes("[redacted]"))) {
      wrong.damaged.push(row);
    }
  }
  assert.deepEqual(wrong, { leaked: [], damaged: [] });
});

Deno.test("an entry is listed without the table's secrets, and with its ordinary arguments", () => {
  const listed = ({ env, args, path, headers }: Row) => {
    const entry = path || headers
      ? { url: `https://h.example${path ?? "/mcp"}`, headers }
      : { command: "server", args, env };
    return JSON.stringify(withoutSecrets(readEntry(entry, "other").entry!));
  };
  assert.deepEqual(SECRETS.filter((row) => holds(listed(row), row)), []);
  assert.deepEqual(LOOK_ALIKES.filter((row) => row.args && !holds(listed(row), row)), []);
});

const ROWS = [...SECRETS, ...LOOK_ALIKES];
const DATA = JSON.stringify({ rows: ROWS.flatMap(({ data }) => data ?? []) }).replaceAll(
  "${",
  () => "$${",
);
const flags = (flag: string, place: "env" | "headers", joint: string) =>
  ROWS.flatMap((row) => Object.entries(row[place] ?? {})).flatMap((
    pair,
  ) => [flag, pair.join(joint)]);

function assertClean(outputs: Record<string, string>) {
  for (const [name, output] of Object.entries(outputs)) {
    assert.match(output, /redacted|\$\{env:/, `${name}: ${output.slice(0, 500)}`);
    assert.deepEqual(SECRETS.filter((row) => holds(output, row)), [], name);
  }
}

Deno.test("no output about a command holds a secret of the table", async () => {
  const names = ROWS.flatMap(({ env = {} }) => Object.keys(env));
  const command = stdioServer({
    "tools/call": `(m) => {
      const given = [...Deno.args, ...${JSON.stringify(names)}.map((name) => Deno.env.get(name))];
      console.error(given.join(" "));
      return { content: [{ type: "text", text: given.join(" ") }], structuredContent: m.params.arguments };
    }`,
  });
  const target = [
    ...flags("-e", "env", "="),
    "--",
    ...command,
    ...ROWS.flatMap(({ args = [] }) => args),
  ];
  const cwd = scratch({
    "a.mcp.yaml":
      `tests:\n- name: t\n  steps:\n  - call: echo\n    with: ${DATA}\n    expect: { text: other }`,
  });
  const run = (...words: string[]) => mcplab(words, { cwd });
  const read = (name: string) => Deno.readTextFileSync(`${cwd}/${name}`);
  const test = await run(
    "test",
    "--junit",
    "junit.xml",
    "--trace-full",
    "--record",
    "run.jsonl",
    ...target,
  );
  assert.equal(test.code, 1, test.stderr.slice(-500));
  const [, drafted] = await Promise.all([
    run("view", "run.jsonl", "--html", "run.html"),
    run("test", "--from", "run.jsonl", ...target),
  ]);
  assertClean({
    trace: test.stderr,
    report: test.stdout,
    junit: read("junit.xml"),
    recording: read("run.jsonl"),
    page: read("run.html"),
    tests: drafted.stdout,
  });
  assert.match(read("run.html"), /Grace Hopper/);
  assert.deepEqual(LOOK_ALIKES.filter((row) => !row.path && !holds(read("run.jsonl"), row)), []);
});

Deno.test("no error, hint or recording about a URL holds a secret of the table", async () => {
  using server = httpServer({
    "*": (_, request) => new Response(`No ${request.url}`, { status: 404 }),
  });
  const parts = SECRETS.flatMap(({ path }) => path ? [path.split("?")] : []);
  const query = parts.flatMap(([, query]) => query ?? []).join("&");
  const url = `${server.url}${parts.map(([path]) => path).join("")}?${query}`;
  const cwd = scratch();
  const { stderr } = await mcplab([
    "inspect",
    "--url",
    url,
    ...flags("-H", "headers", ": "),
    "--trace-full",
    "--record",
    "run.jsonl",
  ], { cwd });
  await using workspace = workspaceWith();
  const headers = Object.assign({ "X-Word": "sesame" }, ...SECRETS.map((row) => row.headers));
  const target = await workspace.resolve({ url, headers });
  const hint = "oauth" in target ? target.oauth!.loginCommand(undefined) : "";
  const typo = await workspace.resolve({ url: `ht!${url}` }).then(String, (error) => error.message);
  assertClean({
    stderr,
    recording: Deno.readTextFileSync(`${cwd}/run.jsonl`),
    hint,
    typo: workspace.redact(typo),
  });
  assert.doesNotMatch(hint, /sesame|quoted/);
});

Deno.test("a password that is a word is hidden as a credential, and nowhere else", () => {
  const secrets = new Secrets();
  const command = ["postgres-mcp", "--user", "postgres", "-k", "postgres"];
  secrets.addNamed("PGPASSWORD", "postgres");
  secrets.addCommand(command);
  const ordinary = { name: "postgres_query", rows: [{ owner: "postgres" }], text: "postgres 17" };
  assert.deepEqual(secrets.redactValue(ordinary), ordinary);
  assert.deepEqual(secrets.redactCommand(command), command.with(4, "[redacted]"));
  assert.equal(secrets.redactNamed("PGPASSWORD", "postgres"), "[redacted]");
  for (const shown of ["postgres://postgres:§@db/postgres", "PGPASSWORD=§", 'bad password "§"']) {
    assert.equal(
      secrets.redactText(shown.replace("§", "postgres")),
      shown.replace("§", "[redacted]"),
    );
  }
  assert.partialDeepStrictEqual(
    secrets.redactEvent({ type: "stderr", server: "s", text: "postgres_query tried postgres" }),
    { text: "postgres_query tried [redacted]" },
  );
});

Deno.test("a replay tells ordinary values apart, and says where it depends on a redacted one", async () => {
  const path = `${scratch()}/run.jsonl`;
  const trace = new Trace();
  const stop = startRecording(trace, path, false, assert.fail);
  const inputSchema = { type: "object", additionalProperties: true };
  const outputSchema = { type: "object", properties: { password: { type: "integer" } } };
  const called = (name: string, args: object, result: string) =>
    exchange("tools/call", { name, arguments: args }, text(result));
  for (
    const { at: _at, ...event } of [
      ...called("get", { url: "https://a/?key=PROJ-1" }, "First"),
      ...called("log_in", { password: 1234 }, "Welcome"),
      ...called("whoami", {}, '{"token":"tok-12345"}'),
      ...exchange("tools/list", {}, {
        tools: [...["get", "log_in", "whoami", "old"].map((name) => ({ name, inputSchema })), {
          name: "safe",
          inputSchema,
          outputSchema,
        }],
      }),
      ...exchange("tools/call", { name: "safe" }, {
        content: [],
        structuredContent: { password: 1234 },
      }),
      // As version 0.1.0 redacted it.
      ...called("old", { url: "https://a/?key=[redacted]" }, "Old"),
    ]
  ) trace.emit(event);
  stop();
  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: path });
  const call = async (name: string, values: Record<string, string> = {}) => {
    const assignments = Object.entries(values).map(([key, text]) => ({ key, text }));
    const { result } = await callTool(session, name, { assignments });
    return [(result.content as { text: string }[])[0]!.text, ...workspace.said.splice(0)].join(
      "\n",
    );
  };
  assert.equal(await call("get", { url: "https://a/?key=PROJ-1" }), "First");
  await assert.rejects(call("get", { url: "https://a/?key=PROJ-2" }), /recording has no/);
  assert.match(await call("log_in", { password: "9" }), /^Welcome\n.*log_in.*any value matches/);
  assert.match(await call("whoami"), /\n.*reply to tools\/call whoami has \[redacted\]/);
  await assert.rejects(call("old", { url: "https://a/?key=PROJ-1&page=2" }), /recording has no/);
  assert.match(await call("old", { url: "https://a/?key=PROJ-1" }), /^Old\n.*any value matches/);
  assert.deepEqual((await callTool(session, "safe")).result.structuredContent, { password: 0 });
  assert.match(workspace.said.join(), /reply to tools\/call safe has \[redacted\]/);
});

Deno.test("a recording made with a model's name and a plain password replays as it ran", async () => {
  const answer = "claude-sonnet-4-5 read the database postgres";
  const command = stdioServer({
    "tools/list": {
      tools: [{
        name: "postgres_query",
        inputSchema: { type: "object", properties: { url: { type: "string" } } },
      }],
    },
    "tools/call": text(answer),
  });
  const cwd = scratch();
  const call = (key: string, ...words: string[]) =>
    mcplab(["call", "postgres_query", `url=https://a/?key=${key}`, ...words], { cwd });
  const variables = ["-e", "MODEL=claude-sonnet-4-5", "-e", "PGPASSWORD=postgres"];
  await call("PROJ-1", ...variables, "--record", "run.jsonl", "--", ...command);
  const [same, other] = await Promise.all(
    ["PROJ-1", "PROJ-2"].map((key) => call(key, "--server", "run.jsonl")),
  );
  assert.deepEqual([same!.stdout, same!.stderr], [`${answer}\n`, ""]);
  assert.match(other!.stderr, /The recording has no .*PROJ-2/);
});
