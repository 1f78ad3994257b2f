import assert from "node:assert/strict";
import { z } from "zod";
import { sampleArguments, STYLES } from "../../schema/sample.ts";
import {
  check,
  checkWith,
  GOOD_TOOL,
  type Handlers,
  refusal,
  soundProcess,
} from "./check-setup.ts";

const PROBE = { probe: true, protocol: "legacy" } as const;
const text = (text: string, isError = true) => () => ({
  content: [{ type: "text", text }],
  isError,
});
const NAMED = { inputSchema: { ...GOOD_TOOL.inputSchema, required: ["name"] } };
const probed = (call: Handlers[string], changes = {}) =>
  checkWith(
    { "tools/list": () => ({ tools: [{ ...GOOD_TOOL, ...changes }] }), "tools/call": call },
    PROBE,
  );
const JS_TRACE = "Error: boom\n    at run (/app/server.js:10:5)";

Deno.test("each fault of a call gives one finding, with the arguments", async () => {
  const outputSchema = { type: "object", properties: { n: { type: "integer" } } };
  const unfit = {
    type: "object",
    properties: { a: { type: "string", description: "A", not: { type: "string" } } },
    required: ["a"],
  };
  const rows: [string, Handlers[string], object?][] = [
    [
      "error output-mismatch .*n must be integer",
      () => ({ content: [], structuredContent: { n: "1" } }),
      { outputSchema },
    ],
    ["error output-mismatch .*no structuredContent", () => ({ content: [] }), { outputSchema }],
    ["error output-mismatch", text("Output validation error: n is missing")],
    [
      "error invalid-result",
      () => ({ content: [{ type: "image", data: "%", mimeType: "image/png" }] }),
    ],
    ["error broken-capability", (m) => refusal(m, -32602, "Unknown tool: find_user")],
    ["warning stack-trace tool find_user: With the arguments \\{\\}", text(JS_TRACE)],
    ["warning stack-trace", text(JS_TRACE, false)],
    ["warning stack-trace", text(`Something went wrong:\n${JS_TRACE}`, false)],
    [
      "warning stack-trace",
      (m) => refusal(m, -32603, 'Traceback (most recent call last):\n  File "a.py", line 1'),
    ],
    ["warning stack-trace", text("java.lang.IllegalStateException\n\tat a.B.c(B.java:12)")],
    [
      'warning unhandled-error .*"name":""',
      (m) =>
        (m.params!.arguments as { name: string }).name === ""
          ? text("list index out of range")()
          : undefined,
      NAMED,
    ],
    ["warning unhandled-error", text("Error executing tool find_user")],
    ["note not-found-as-error", text("ENOENT: no such file or directory, open 'x'")],
    ["warning never-succeeded .*Invalid arguments", (m) => refusal(m, -32602, "Invalid arguments")],
    ["warning never-succeeded", text("Error executing tool find_user: no database")],
    ["warning never-succeeded", text("Error: the database is down", false)],
    ["warning never-succeeded", () => ({ content: [], isError: true })],
    [
      "note never-succeeded",
      (m) => text(`Invalid name ${(m.params!.arguments as { name: string }).name}`)(),
      NAMED,
    ],
    ["note not-probed .*capability", (m) => refusal(m, -32021)],
    ["note not-probed .*task", text("x"), { execution: { taskSupport: "required" } }],
    ["warning not-found-as-error", text("No user named x was found.")],
    ["warning not-found-as-error", (m) => refusal(m, -32602, "User not found")],
    ["warning not-found-as-error", text("No user with that id.")],
    ["warning not-found-as-error", text("UserNotFoundError: 7")],
    [
      "warning not-found-as-error",
      (m) => text(`Config key ${(m.params!.arguments as { name: string }).name} not found`)(),
      NAMED,
    ],
    ["note not-probed", text("boom"), { inputSchema: unfit }],
  ];
  for (const [expected, call, changes] of rows) {
    assert.match((await probed(call, changes)).said, new RegExp(`^${expected}.*$`));
  }
});

Deno.test("an honest error of a tool that works, and a good result that tells of errors, give none", async () => {
  for (
    const call of [
      text("The name is too short."),
      text("git: command not found"),
      text("No permission for this user."),
      text("No credentials for the directory."),
      text("User not found", false),
      text(`Log of 3 May:\n${JS_TRACE}`, false),
    ]
  ) {
    let calls = 0;
    const { said, succeeded } = await probed(() => calls++ === 0 ? undefined : call(), NAMED);
    assert.deepEqual([said, succeeded, calls > 1], ["", 1, true]);
  }
});

Deno.test("a tool that never succeeded is a finding, with the stderr of its own call", async () => {
  const tools = ["first", "second"].map((name) => ({ ...GOOD_TOOL, name, description: name }));
  const call = `({ params: { name } }) => {
    console.error("OperationalError in " + name);
    const text = "Error executing tool " + name + (name === "first" ? "" : ": refused");
    return { content: [{ type: "text", text }], isError: true };
  }`;
  const command = soundProcess({ "tools/list": { tools }, "tools/call": call });
  const { findings, succeeded } = await check(command, { ...PROBE, ignore: ["unknown-tool"] });
  assert.deepEqual(
    findings.map(({ rule, message }) => [rule, message.split("stderr:")[1]?.trim()]).sort(),
    [
      ["never-succeeded", "OperationalError in second"],
      ["unhandled-error", "OperationalError in first"],
    ],
  );
  assert.equal(succeeded, 0);
});

Deno.test("to ignore the cause of a failure does not make it a success", async () => {
  const { said } = await checkWith({ "tools/call": text("User not found") }, {
    ...PROBE,
    ignore: ["not-found-as-error"],
  });
  assert.match(said, /^warning never-succeeded .*User not found.*$/);
});

const TEXT = { type: "string" };

/** The arguments that a read-only tool with these parameters is called with. */
async function sent(properties: object, required: string[] = [], changes = {}) {
  const inputSchema = { type: "object", properties, required };
  const { calls, said } = await probed(() => undefined, { inputSchema, ...changes });
  return { said, sets: calls.slice(1).map((call) => call.arguments as Record<string, unknown>) };
}

Deno.test("a tool that wants just one of its optional parameters gets one", async () => {
  const inputSchema = { type: "object", properties: { text: TEXT, regex: TEXT } };
  const { succeeded } = await probed(
    (m) => Object.keys(m.params!.arguments!).length === 1 ? undefined : text("Give one.")(),
    { inputSchema },
  );
  assert.equal(succeeded, 1);
});

Deno.test("an optional parameter that may name an output or a change is never filled", async () => {
  const risky = {
    filename: TEXT,
    outputPath: TEXT,
    name: TEXT,
    ziel: TEXT,
    include_file: TEXT,
    page_id: { ...TEXT, description: "The page to save the result to" },
    overwrite: { type: "boolean" },
    dry_run: { type: "boolean", default: true },
    clear_after: { type: "boolean" },
    keep: { type: "integer" },
    mode: { enum: ["w", "r"] },
  };
  const filter = { type: "object", properties: { ...risky, query: TEXT } };
  const { sets } = await sent({ ...risky, limit: { type: "integer" }, filter });
  const keys = sets.flatMap((args) => Object.keys({ ...args, ...args.filter as object }));
  assert.deepEqual(new Set(keys), new Set(["limit", "filter", "query"]));
});

Deno.test("a tool that must be given an output, or says that it writes, is not called", async () => {
  const nested = { type: "object", properties: { dest: TEXT }, required: ["dest"] };
  const rows: Parameters<typeof sent>[] = [
    [{ output_path: TEXT }, ["output_path"]],
    [{ path: { ...TEXT, description: "Where the image is written" } }, ["path"]],
    [{ where: { ...TEXT, description: "Save the report to this place" } }, ["where"]],
    [{ path: TEXT }, ["path"], { name: "screenshot", description: "Take a picture." }],
    [{ file: TEXT }, ["file"], { description: "Get a page and save it to disk." }],
    [{ jobs: { type: "array", items: nested, minItems: 1 } }, ["jobs"]],
    [{ path: { ...TEXT, pattern: "^[a-c]$" } }, ["path"]],
    [{ overwrite: { type: "boolean" } }, ["overwrite"]],
    [{ action: { enum: ["delete", "reset"] } }, ["action"]],
    [{ out: { ...TEXT, default: "report.txt" } }],
    [{ filename: { ...TEXT, description: "File to save to. Defaults to page.png" } }],
    [{}, [], { name: "cache_clear" }],
    [{}, [], { name: "browserClose" }],
    [{}, [], { name: "flushall" }],
    [{}, [], { description: "Pops the next job off the queue." }],
    [{}, [], { description: "This tool permanently deletes the session." }],
    [{}, [], { name: "get_or_create_user" }],
    [{}, [], { description: "Deletes old logs." }],
  ];
  for (const row of rows) {
    const { sets, said } = await sent(...row);
    assert.deepEqual(sets, [], JSON.stringify(row));
    assert.match(said, /note not-probed/);
  }
  assert.equal((await sent({}, [], { name: "get_updates" })).sets.length, 1);
});

Deno.test("made-up names are new in each run, and no example names a real file", async () => {
  const properties = {
    path: { ...TEXT, default: "notes" },
    source: { ...TEXT, examples: ["data.csv"] },
    short: { ...TEXT, maxLength: 10 },
    sql: { ...TEXT, examples: ["DELETE FROM users"] },
    action: { enum: ["delete", "list", "purge"] },
  };
  const run = async () => (await sent(properties, Object.keys(properties))).sets;
  const [first, second] = [await run(), await run()];
  for (const key of ["path", "source", "short", "sql"]) {
    assert.notEqual(first[0]![key], second[0]![key], key);
  }
  for (const { path, action } of first) {
    assert.match(String(path), /^mcplab[a-z]{10}\/mcplab[a-z]{10}$/);
    assert.equal(action, "list");
  }
});

Deno.test("only tools that are surely read-only are called", async () => {
  const tools = [
    { name: "writes", annotations: { readOnlyHint: false } },
    { name: "unmarked", annotations: undefined },
    { name: "quoted", annotations: { readOnlyHint: "true" } },
    { name: "both", annotations: { readOnlyHint: true, destructiveHint: true } },
    { name: "twin" },
    { name: "twin", annotations: {} },
    { name: "reads" },
  ].map((changes) => ({ ...GOOD_TOOL, ...changes }));
  const { calls } = await checkWith({ "tools/list": () => ({ tools }) }, PROBE);
  assert.deepEqual(
    new Set(calls.map(({ name }) => name)),
    new Set(["mcplab_no_such_tool", "reads"]),
  );
});

Deno.test("goes on after a tool that ends the server and one that blocks it", async () => {
  const tools = ["dies", "blocks", "leaks"].map((name) => ({
    ...GOOD_TOOL,
    name,
    description: name,
  }));
  const call = `({ params: { name } }) => {
    if (name === "dies") Deno.exit(1);
    if (name === "blocks") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return ${JSON.stringify(text(JS_TRACE)())};
  }`;
  const command = soundProcess({ "tools/list": { tools }, "tools/call": call });
  const { said } = await check(command, { ...PROBE, timeoutMs: 1500, ignore: ["unknown-tool"] });
  assert.match(
    said,
    /^error crash tool dies: .*\nwarning no-answer tool blocks: .*\nwarning stack-trace tool leaks: .*$/,
  );
});

Deno.test("made-up arguments fit demanding schemas, and name no real address", () => {
  const Node: z.ZodType = z.object({ id: z.uuid(), children: z.array(z.lazy(() => Node)) });
  const schema = z.strictObject({
    code: z.string().regex(/^[A-Z]{2}-\d{4}$/),
    long: z.string().min(30),
    step: z.int().gt(10).multipleOf(7),
    share: z.number().gt(0).lt(1),
    when: z.iso.datetime(),
    mail: z.email(),
    pageUrl: z.string(),
    pair: z.tuple([z.boolean(), z.enum(["a", "b"])]),
    tags: z.array(z.string()).min(2),
    tree: Node.nullable(),
  });
  for (const style of STYLES) {
    const args = schema.parse(sampleArguments(z.toJSONSchema(schema), style));
    assert.equal(args.pageUrl, "https://mcplab.invalid/");
  }
  assert.equal(
    sampleArguments({ type: "object", properties: { a: { $ref: "#" } }, required: ["a"] }, "least"),
    undefined,
  );
});

Deno.test("a probe says what it could not check of a result", async () => {
  const outputSchema = { type: "object", properties: { a: { $ref: "urn:elsewhere" } } };
  const result = () => ({ content: [], structuredContent: { a: 1 } });
  const { said } = await probed(result, { outputSchema });
  assert.equal(said.match(/^note unchecked-schema .*the reference "urn:elsewhere"/gm)?.length, 1);
});
