import assert from "node:assert/strict";
import { ECHO } from "../support/plain-replies.ts";
import { MCPLAB, mcplab, scratch, SENDS_SIGNALS, start, testEnv } from "../support/process.ts";
import { HAS_PTY, KEYS, onTerminal } from "../support/pty.ts";
import { httpServer, stdioServer } from "../support/scripted-server.ts";

const ask = (params: object) =>
  `(m, io) => { globalThis.call = m; io.send({ jsonrpc: "2.0", id: "q", ...${
    JSON.stringify(params)
  } }) }`;
const tellReply =
  `(m, io) => io.send({ jsonrpc: "2.0", id: call.id, result: { content: [], structuredContent: m.result } })`;

Deno.test("with no target, inspect and call use the lab and say so", async () => {
  const listing = await mcplab(["inspect"]);
  assert.match(listing.stderr, /built-in example servers/);
  assert.match(listing.stdout, /find_user\(name: string\) {2}read-only\n {6}Find a person/);
  assert.match(
    (await mcplab(["inspect", "search_kb"])).stdout,
    /Input schema[^]*"query"[^]*Output schema/,
  );
  const missing = await mcplab(["call", "find_user", "name=Laura Miller", "--json"]);
  assert.equal(missing.code, 0);
  assert.deepEqual(missing.json.structuredContent, { found: false, name: "Laura Miller" });
});

Deno.test("inspect --json has the fixed keys, found through .env", async () => {
  using server = httpServer({}, "modern");
  const { json } = await mcplab(["inspect", "--json"], {
    cwd: scratch({ ".env": `\ufeffMCP_PORT=${new URL(server.url).port}\r` }),
  });
  assert.deepEqual(json, {
    server: { name: "scripted", version: "1.0" },
    protocolVersion: "2026-07-28",
    capabilities: { tools: {} },
    instructions: null,
    tools: [ECHO],
    resources: [],
    resourceTemplates: [],
    prompts: [],
  });
});

Deno.test("each kind of failure has its exit status, and --json stays one value", async () => {
  const tools = [
    {
      name: "delete_user",
      inputSchema: { type: "object", properties: { id: { type: "integer" } } },
    },
    { name: "fails", inputSchema: { type: "object" } },
    {
      name: "drifts",
      inputSchema: { type: "object" },
      outputSchema: { properties: { total: { type: "number" } } },
    },
  ];
  using server = httpServer({
    "tools/list": () => ({ tools }),
    "tools/call": ({ id, params }) =>
      params!.name === "delete_user"
        ? Response.json({ jsonrpc: "2.0", id, error: { code: -32602, message: "No such id" } })
        : { content: [], isError: params!.name === "fails", structuredContent: { total: "many" } },
  });
  const call = (...words: string[]) => mcplab(["call", ...words, "--json", "--url", server.url]);
  const [near, unlisted] = await Promise.all([call("delete_users"), call("delete_user", "idd=1")]);
  assert.deepEqual([near.code, unlisted.code, server.count("tools/call")], [2, 2, 0]);
  assert.match(near.json.error.message, /Did you mean delete_user\?/);
  assert.match(
    unlisted.stderr,
    /^error: .*idd is not in the schema.*\nCorrect or remove idd\. It takes delete_user\(id\?: integer\).*\n$/,
  );
  const [forced, failed, drifted] = await Promise.all([
    call("delete_user", "idd=1", "--no-validate"),
    call("fails"),
    call("drifts"),
  ]);
  assert.deepEqual([forced.code, failed.code, drifted.code], [5, 1, 5]);
  assert.match(forced.json.error.message, /-32602: No such id/);
  assert.deepEqual(drifted.json.structuredContent, { total: "many" });
  assert.match(drifted.stderr, /total must be number/);
});

Deno.test("names the true cause when a command cannot start", async () => {
  const missing = await mcplab(["inspect", "--", "no-such-program"]);
  assert.deepEqual([missing.code, /no-such-program: command not found/.test(missing.stderr)], [
    4,
    true,
  ]);
  const folder = await mcplab(["inspect", "--cwd", "nowhere", "--", "sh"]);
  assert.deepEqual([folder.code, /folder nowhere does not exist/.test(folder.stderr)], [2, true]);
});

Deno.test("a server gets the variables it was given, and never the model key", async () => {
  const server = stdioServer({
    "tools/call": "() => ({ content: [], structuredContent: Deno.env.toObject() })",
  });
  const env = {
    OPENAI_API_KEY: "sk-x",
    OTHER: "1",
    HTTPS_PROXY: "http://127.0.0.1:1",
    PASSED: "yes",
  };
  const { json } = await mcplab([
    "call",
    "echo",
    "--json",
    "-e",
    "A=b=c",
    "-e",
    "PASSED",
    "--",
    ...server,
  ], { env });
  const { OPENAI_API_KEY, OTHER, HTTPS_PROXY, PASSED, A } = json.structuredContent;
  assert.deepEqual([OPENAI_API_KEY, OTHER, HTTPS_PROXY, PASSED, A], [
    undefined,
    undefined,
    env.HTTPS_PROXY,
    "yes",
    "b=c",
  ]);
});

Deno.test("arguments come from files and stdin, with every digit", async () => {
  const cwd = scratch({ "note.txt": "two\nlines\n" });
  const { stdout } = await mcplab([
    "call",
    "echo",
    "--args",
    "-",
    "note=@note.txt",
    "--",
    ...stdioServer(),
  ], { cwd, stdin: '{"id": 9007199254740993}' });
  assert.equal(stdout, '{\n  "id": 9007199254740993,\n  "note": "two\\nlines\\n"\n}\n');
});

Deno.test("20 MB arrives whole through a slow pipe, and head ends it quietly", async () => {
  const server = stdioServer({
    "tools/call": "() => ({ content: [{ type: 'text', text: 'x'.repeat(2e7) }] })",
  });
  const piped = async (reader: string) => {
    const args = [
      "-c",
      `set -o pipefail; "$@" | ${reader}`,
      "-",
      ...MCPLAB,
      "call",
      "echo",
      "--",
      ...server,
    ];
    const { code, stdout, stderr } = await new Deno.Command("bash", {
      args,
      env: testEnv(),
      clearEnv: true,
      cwd: scratch(),
    }).output();
    return [code, new TextDecoder().decode(stdout).trim(), stderr.length];
  };
  assert.deepEqual(await Promise.all([piped("(sleep 1; wc -c)"), piped("head -c 3")]), [[
    0,
    "20000001",
    0,
  ], [0, "xxx", 0]]);
});

Deno.test("hostile text is inert and secrets are hidden, in the listing, the trace and the recording", async () => {
  const evil = "\x1b]0;owned\x07\x9b2J\u202e";
  using server = httpServer({
    "tools/list": () => ({
      tools: [{
        name: `a${evil}`,
        description: evil,
        inputSchema: { type: "object", properties: { [evil]: { enum: [evil] } } },
      }],
    }),
    "server/discover": (_, request) =>
      new Response(`${evil} ${request.url} ${request.headers.get("x-api-key")}`, { status: 500 }),
  });
  const cwd = scratch();
  const url = `${server.url.replace("//", "//me:pass-one@")}?token=pass-two`;
  const run = await mcplab([
    "inspect",
    "--schema",
    "--trace-full",
    "--record",
    "run.jsonl",
    "--url",
    url,
    "-H",
    "X-Api-Key: pass-three",
  ], { cwd });
  assert.equal(server.seen[0]!.headers.get("authorization"), `Basic ${btoa("me:pass-one")}`);
  assert.match(run.stdout, /owned/);
  assert.doesNotMatch(run.stdout + run.stderr, /[[\p{Cc}\p{Bidi_Control}]--\n]/v);
  assert.match(
    run.stderr,
    /mcp +→ #\d tools\/list[^]*x-api-key: \[redacted\]|x-api-key: \[redacted\][^]*mcp +← #\d result 1 tool .* ms\n/,
  );
  assert.doesNotMatch(
    run.stderr + Deno.readTextFileSync(`${cwd}/run.jsonl`),
    new RegExp(`pass-|${btoa("me:pass-one")}`),
  );
});

Deno.test("--out saves binary content, and never over a file", async () => {
  const image = { type: "image", mimeType: "image/png", data: btoa("\x89PNG") };
  using server = httpServer({
    "tools/call": () => ({
      content: [image, image, { type: "resource_link", uri: "a://b", name: "b" }],
    }),
  });
  const cwd = scratch();
  const call = () => mcplab(["call", "echo", "--out", "a.png", "--url", server.url], { cwd });
  assert.equal(
    (await call()).stdout,
    "[image · image/png · 4 B]\n[image · image/png · 4 B]\n[link · a://b · b]\n",
  );
  for (const name of ["a.png", "a-2.png"]) {
    assert.deepEqual([...Deno.readFileSync(`${cwd}/${name}`)], [0x89, 80, 78, 71]);
  }
  const nowhere = mcplab(["call", "echo", "--out", "no/a.png", "--force", "--url", server.url]);
  assert.deepEqual([(await call()).code, (await nowhere).code, server.count("tools/call")], [
    2,
    2,
    1,
  ]);
});

Deno.test("a question is answered by --answer, or ends the command", async () => {
  const requestedSchema = {
    type: "object",
    properties: { age: { type: "integer" }, plan: { type: "string", default: "free" } },
    required: ["age"],
  };
  const asking = (params: object) =>
    stdioServer({ "tools/call": ask({ method: "elicitation/create", params }), reply: tellReply });
  const form = asking({ message: "How old?", requestedSchema });
  const visit = (url: string) =>
    asking({ mode: "url", message: "Sign in", url, elicitationId: "1" });
  const call = (server: string[], ...words: string[]) =>
    mcplab(["call", "echo", "--json", ...words, "--", ...server]);
  const [answered, unanswered, wrong, opened, script] = await Promise.all([
    call(form, "--answer", "age=7", "--answer", "plna=paid"),
    call(form),
    call(form, "--answer", "age=old"),
    call(visit("https://example.com/in"), "--answer", "accept"),
    call(visit("file:///etc/passwd"), "--answer", "accept"),
  ]);
  assert.deepEqual(answered.json.structuredContent, {
    action: "accept",
    content: { age: 7, plan: "free" },
  });
  assert.match(answered.stderr, /did not ask for plna.*Did you mean plan\?/);
  assert.deepEqual([unanswered.code, wrong.code, opened.code, script.code], [2, 2, 0, 5]);
  assert.match(unanswered.stderr, /How old\?\n {2}age: integer[^]*--answer/);
  assert.match(opened.stderr, /open https:\/\/example.com\/in/);
});

Deno.test("--root offers a folder", async () => {
  const cwd = scratch({ "my docs/a": "" });
  const server = stdioServer({ "tools/call": ask({ method: "roots/list" }), reply: tellReply });
  const { json } = await mcplab(["call", "echo", "--json", "--root", "my docs", "--", ...server], {
    cwd,
  });
  assert.deepEqual(json.structuredContent.roots, [{
    uri: `file://${cwd}/my%20docs`,
    name: "my docs",
  }]);
});

Deno.test(
  "progress and logs show live, and Ctrl-C cancels on the wire",
  SENDS_SIGNALS,
  async () => {
    const server = stdioServer({
      "tools/call": `(m, io) => {
      io.send({ jsonrpc: "2.0", method: "notifications/message", params: { level: "info", data: "warming up" } });
      io.send({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken: m.params._meta.progressToken, progress: 1, total: 4 } });
    }`,
      "notifications/cancelled": "() => Deno.writeTextFileSync('cancelled', '')",
    });
    const cwd = scratch();
    await using run = start(["call", "echo", "--", ...server], { cwd });
    await run.waitFor("stderr", /\[info\] warming up\nprogress 1\/4\n/);
    run.kill("SIGINT");
    assert.equal((await run.done).code, 130);
    assert.ok(Deno.statSync(`${cwd}/cancelled`).isFile);
  },
);

Deno.test("read, read --watch and prompt", async () => {
  const server = stdioServer({
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { resources: { subscribe: true }, prompts: {} },
    },
    "resources/subscribe": {},
    "resources/read": `(m, io) => {
      globalThis.reads = (globalThis.reads ?? 0) + 1;
      if (reads < 3) io.send({ jsonrpc: "2.0", method: "notifications/resources/updated", params: m.params });
      return { contents: [{ uri: m.params.uri, text: "read " + reads }] };
    }`,
    "prompts/list": { prompts: [{ name: "greet", arguments: [{ name: "who", required: true }] }] },
    "prompts/get":
      "(m) => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Hi ' + m.params.arguments.who } }] })",
  });
  assert.equal((await mcplab(["read", "a://b", "--", ...server])).stdout, "read 1\n");
  assert.equal(
    (await mcplab(["prompt", "greet", "who=007", "--", ...server])).stdout,
    "user:\n  Hi 007\n",
  );
  await using run = start(["read", "a://b", "--watch", "--", ...server]);
  await run.waitFor("stdout", /^read 1\nread 2\nread 3\n$/);
});

Deno.test(
  "a form on a terminal sends only what was chosen, and what fits",
  { ignore: !HAS_PTY },
  async () => {
    const properties = {
      mail: { type: "string", format: "email" },
      colour: {
        type: "string",
        oneOf: [{ const: "r", title: "Red" }, { const: "g", title: "Green" }],
      },
      tags: { type: "array", maxItems: 1, items: { type: "string", enum: ["a", "b"] } },
    };
    const params = { message: "Who?", requestedSchema: { type: "object", properties } };
    const server = stdioServer({
      "tools/call": ask({ method: "elicitation/create", params }),
      reply: tellReply,
    });
    await using terminal = onTerminal(["call", "echo", "--", ...server]);
    for (
      const [shown, keys] of [
        [/Who\?/, KEYS.enter],
        [/mail/, `ada${KEYS.enter}`],
        [/Write it like/, `@x${KEYS.enter}`],
        [/colour \(optional\)/, KEYS.enter],
        [/tags/, ` ${KEYS.up} ${KEYS.enter}`],
        [/more than 1 item[^]*tags/, ` ${KEYS.enter}`],
      ] as const
    ) {
      await terminal.expect(shown);
      await terminal.type(keys);
    }
    assert.equal(await terminal.done, 0);
    assert.match(
      terminal.screen().replace(/\s/g, ""),
      /"content":\{"mail":"ada@x","tags":\["b"\]\}/,
    );
  },
);

Deno.test("a result in the wrong shape is shown, and an empty command is no target", async () => {
  using server = httpServer({ "tools/call": () => ({ content: "hello" }) });
  const [shapeless, empty] = await Promise.all([
    mcplab(["call", "echo", "--url", server.url]),
    mcplab(["inspect", "--"]),
  ]);
  assert.deepEqual([shapeless.code, empty.code], [5, 2]);
  assert.match(shapeless.stdout, /"content": "hello"/);
});
