import assert from "node:assert/strict";
import * as fc from "fast-check";
import { callCommand, type MadeCall, repeatCommand } from "../../app/calls/command-line.ts";
import { readArguments } from "../../cli/arguments.ts";
import { connectOptions } from "../../cli/targets.ts";
import { preparedAnswer } from "../../client/answers.ts";
import { parseElicitation } from "../../client/handlers.ts";
import { canonicalJson, type JsonObject, parseJson } from "../../protocol/json.ts";
import { assign } from "../../schema/coerce.ts";

const text = { type: "string" };
const inputSchema = {
  type: "object",
  properties: {
    id: text,
    count: { type: "integer" },
    rows: { type: "array", items: { type: "object", properties: { name: text } } },
  },
};
const tool = { name: "save", inputSchema };

/** The words that a real shell makes of each command. */
function wordsOf(commands: string[], env: Record<string, string> = {}) {
  const script = `mcplab() { printf '%s\\0' "$@"; echo; }\n${commands.join("\n")}`;
  const { stdout } = new Deno.Command("sh", { args: ["-c", script], env }).outputSync();
  return new TextDecoder().decode(stdout).split("\0\n").slice(0, -1).map((one) => one.split("\0"));
}

Deno.test("a call is written in its plainest form", () => {
  assert.equal(
    callCommand(tool, { id: "007", count: 7, rows: [{ name: "a b" }] }, { name: "./shop.ts" }),
    "mcplab call save id=007 count=7 'rows[0].name=a b' --server ./shop.ts",
  );
  assert.equal(
    callCommand(tool, { id: "it's $HOME" }, { url: "http://a.test/" }, { shell: "powershell" }),
    "mcplab call save 'id=it''s $HOME' --url http://a.test/",
  );
});

Deno.test("a shell and mcplab read any arguments back as they were", async () => {
  const odd = fc.string({ unit: fc.constantFrom(..."a1 '\"\\$`@=:.-[]\n\u001b!*é"), maxLength: 6 });
  const value = fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }), fc.array(fc.record({ name: odd })));
  const key = fc.oneof(fc.constantFrom("id", "count", "rows", "rows.0", "--url"), odd);
  const all =
    (await fc.sample(fc.dictionary(key, value, { maxKeys: 3 }), { seed: 1, numRuns: 300 }))
      .map((values) => parseJson(JSON.stringify(values)) as JsonObject)
      .concat(parseJson('{"count": 9007199254740993}') as JsonObject);
  const read = wordsOf(all.map((values) => callCommand(tool, values, {})));
  assert.equal(read.length, all.length);
  for (const [index, [, , ...words]] of read.entries()) {
    const args = words.at(-2) === "--args" ? words.splice(-2)[1] : undefined;
    const { assignments = [], whole } = await readArguments(words, { args, validate: true });
    assert.ok(!words.some((word) => word.startsWith("-")));
    assert.equal(canonicalJson(assign(inputSchema, assignments, whole)), canonicalJson(all[index]));
  }
});

Deno.test("a tool's name never becomes a flag", () => {
  assert.deepEqual(wordsOf([callCommand({ name: "--force" }, {}, {})]), [
    ["request", "tools/call", "--args", '{"name":"--force","arguments":{}}'],
  ]);
});

Deno.test("a secret becomes a variable, without which the command does not run", () => {
  const secret = "k7Vq9xLm2Pz8Rt4W";
  const commands = [
    callCommand(tool, { login: { password: "hunter2" }, id: secret }, {
      url: `https://a.test/mcp?api_key=${secret}`,
      headers: { Authorization: `Bearer ${secret}` },
    }),
    callCommand(tool, {}, { name: "shop", oauth: { clientId: "me", clientSecret: secret } }),
    callCommand(tool, {}, {
      command: ["node", "server.js", "--token", secret],
      env: { API_KEY: secret, MODE: "fast" },
    }),
  ];
  assert.doesNotMatch(commands.join(), new RegExp(`${secret}|hunter2`));
  const env = Object.fromEntries([1, 2, 3, 4].map((n) => [`MCP_SECRET_${n}`, `<${n}>`]));
  assert.deepEqual(wordsOf(commands, env).map((words) => words.slice(2).join(" ")), [
    "login.password=<1> id=<2> --url https://a.test/mcp?api_key=<3> -H Authorization: Bearer <4>",
    "--server shop --client-id me --client-secret <1>",
    "-e API_KEY -e MODE=fast -- node server.js --token <1>",
  ]);
  assert.deepEqual(wordsOf(commands), []);
});

Deno.test("a read and a prompt are repeated, with the flags of the connection", async () => {
  const entry = (kind: MadeCall["entry"]["kind"], name: string, item = {}) => ({
    kind,
    name,
    item,
  });
  const review = entry("prompts", "review", { arguments: [{ name: "code", required: true }] });
  const template = entry("resourceTemplates", "db://{id}{?token}");
  const calls: MadeCall[] = [
    { entry: review, arguments: { code: "007" } },
    { entry: review, arguments: {} },
    { entry: entry("resources", "db://a b"), arguments: {}, isFollowing: true },
    { entry: entry("resources", "--force"), arguments: {} },
    { entry: template, arguments: { id: "7", token: "k7Vq/9xLm2Pz8Rt4W" }, uri: "db://7?token=…" },
  ];
  assert.deepEqual(await Promise.all(calls.map((call) => repeatCommand(call, {}))), [
    "mcplab prompt review code=007",
    "mcplab prompt review --no-validate",
    "mcplab read 'db://a b' --watch",
    `mcplab request resources/read --args '{"uri":"--force"}'`,
    `mcplab read 'db://{id}{?token}' id=7 token="\${MCP_SECRET_1:?}"`,
  ]);
  const connect = { protocol: "legacy" as const, timeoutMs: Infinity, roots: ["src"] };
  assert.equal(
    await repeatCommand(calls[0]!, { command: ["node", "s.js"] }, { connect }),
    "mcplab prompt review code=007 --protocol legacy --timeout 0 --root src -- node s.js",
  );
});

Deno.test("each question of a repeated call gets the answer that it got", async () => {
  const properties = { name: text, age: { type: "integer", default: 3 }, password: text };
  const params = { message: "Who?", requestedSchema: { type: "object", properties } };
  const accept = (content: JsonObject) => ({ action: "accept", content });
  const decline = { action: "decline" };
  const commandFor = (answers: JsonObject[]) =>
    repeatCommand({
      entry: { kind: "tools", name: "save", item: tool },
      arguments: {},
      questions: answers.map((answer) => ({ method: "elicitation/create", params, answer })),
    }, {});
  const ada = accept({ name: "@007", age: 7 });
  assert.equal(await commandFor([ada]), "mcplab call save --answer 'name=\\@007' --answer age=7");
  assert.doesNotMatch(await commandFor([accept({ password: "hunter2" }), decline]), /hunter2/);
  const all = [[ada], [decline, decline], [ada, decline], [ada, accept({ name: "Bo", age: 7 })], [
    accept({ name: "Without the default" }),
  ], [accept({})]];
  for (const [index, words] of wordsOf(await Promise.all(all.map(commandFor))).entries()) {
    const { answers } = connectOptions({ answer: words.filter((_, at) => at > 2 && at % 2 === 1) });
    for (const answer of all[index]!) {
      assert.deepEqual(await preparedAnswer(parseElicitation(params), answers!), answer);
    }
  }
});
