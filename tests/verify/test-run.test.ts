import assert from "node:assert/strict";
import type { Target } from "../../transport/target.ts";
import type { Provider } from "../../providers/provider.ts";
import { textStyle } from "../../report/text-style.ts";
import { renderFailure } from "../../report/tests.ts";
import { testEnv } from "../support/process.ts";
import { httpServer, type Script, stdioServer } from "../support/scripted-server.ts";
import { moduleOf, run, verdicts } from "./test-environment.ts";

const stdio = (script?: Script): Target => ({
  kind: "stdio",
  label: "s",
  command: stdioServer(script),
  env: testEnv(),
});
const http = ({ url }: { url: string }): Target => ({ kind: "http", label: "s", url, headers: {} });
const echo = (value: string, pattern: string) =>
  `{ call: echo, with: { v: ${value} }, expect: { result: { v: ${pattern} } } }`;

const NOTES = moduleOf(
  `tool({ name: "count_notes", description: "Count the notes.", readOnly: true, run: () => ({ notes }) }),
  tool({ name: "add_note", description: "Add a note.", run: () => ({ notes: ++notes }) }),
  tool({ name: "wipe", description: "Wipe.", async run(_, { ask }) {
    const answer = await ask("Sure?", z.object({ pin: z.string(), sure: z.boolean() }));
    return { action: answer.action, ...answer.values };
  } }),
  tool({ name: "typed", description: "Typed.", readOnly: true, run: (given) => given,
    input: z.object({ s: z.string(), n: z.number(), b: z.boolean(), l: z.array(z.string()) }).partial() })`,
  "let notes = 0",
);

/** Calls these tools one after the other, then answers. */
function scripted(...names: string[]): Provider {
  return {
    name: "scripted",
    reply({ messages }) {
      const name =
        names[messages.length - 1 - messages.findLastIndex(({ role }) => role === "user") >> 1];
      const calls = name
        ? [{ id: name, name, arguments: name === "typed" ? '{"s":"a"}' : "{}" }]
        : [];
      return Promise.resolve({ text: name ? "" : `After ${messages.length} messages.`, calls });
    },
  };
}

Deno.test("the output schema tells a misspelt field from one that is absent", async () => {
  const server = moduleOf(
    `tool({ name: "t", description: "T.", run: () => ({ users: [{ name: "A" }] }),
      output: z.object({ users: z.array(z.object({ name: z.string(), names: z.string().optional(), email: z.string().optional() })) }) })`,
  );
  const lacks = (key: string) =>
    `{ call: t, expect: { result: { users: { $each: { ${key}: { $exists: false } } } } } }`;
  await verdicts(server, [[lacks("email")], [lacks("names")], [lacks("secret")], [
    lacks("emial"),
    /typo for email/,
  ]]);
});

Deno.test("patterns pass what fits them and nothing else", async () => {
  using server = httpServer();
  await verdicts(http(server), [
    [echo("{ a: 1, b: { c: 2, d: 3 } }", "{ b: { c: 2 } }")],
    [echo("{ a: 1 }", "{ b: null }"), /result\.v\.b is missing/],
    [echo("{ a: 1 }", "{ b: { $not: 1 } }"), /is missing/],
    [echo("{ a: 1 }", "{ constructor: { $exists: true } }"), /is missing/],
    [echo("{ a: null }", "{ a: { $exists: false } }"), /is there/],
    [echo("{ a: 1, b: { c: 2, d: 3 } }", "{ $exact: { a: 1, b: { c: 2 } } }"), /v\.b also has d/],
    [echo("{ $ref: a }", "{ $exact: { $$ref: { $type: string } } }")],
    [echo("[1, 2]", "[1]"), /length of 2, not 1/],
    [echo("[1, 2]", "[2, 1]"), /v\[0\] differs/],
    [echo("[1]", "{}"), /not an object/],
    [echo(
      "[{ a: 1 }, { a: 2, b: 3 }]",
      "{ $contains: [{ a: 2 }, { a: 1 }], $length: { $gte: 2 }, 1: { b: 3 } }",
    )],
    [echo("[ab]", "{ $contains: a }"), /does not contain "a"/],
    [echo("[1, x]", "{ $each: { $type: number } }"), /v\[1\] is of type string/],
    [echo("Größe 42 😀", "{ $contains: 42, $length: 10, $matches: (?i)^größe }")],
    [echo('{ "__proto__": 1 }', '{ "__proto__": 2 }'), /differs/],
    [echo("abc", "{ $not: { $contains: b } }"), /must not be/],
    [echo("abc", "{ $not: { contains: b } }"), /is not an object/],
    [echo("{ a: b }", "{ $not: { $contains: b } }"), /neither text nor a list/],
    [echo("{ a: null }", "{ $not: { a: { code: 1 } } }")],
    [echo("[{ label: x }]", "{ $not: { $contains: { lable: x } } }"), /typo for label/],
    [echo('"104"', "{ $not: 104 }"), /must not be, but of type string/],
    [echo('"105"', "{ $not: 104 }")],
    [echo('"1.1"', "{ $not: 1.10 }")],
    [echo("inactive", "{ $not: active }")],
    [echo("{ a: null }", "{ $not: null }")],
    [echo("[{ name: Bob }]", "{ $not: { $contains: Anna } }"), /could never fail/],
    [echo("[{ name: Bob, boss: { name: Anna } }]", "{ $not: { $contains: { name: Anna } } }")],
    [echo("abc", "{ $not: { $contains: { $matches: b } } }"), /is not a list/],
    [echo("{ l: [a] }", "{ $not: { l: { $contains: [a, b] } } }"), /contains some/],
    [echo("{ user: {} }", "{ user.password: { $exists: false } }"), /not as a path/],
    [echo("{ b.txt: 1 }", "{ notes.md: { $exists: false } }")],
    [echo("{ user: { id: 1 } }", "{ id: { $exists: false } }"), /but at user\.id/],
    [echo("{ user: { id: 1 } }", "{ id: { $exists: false }, user: { id: 1 } }")],
    [echo("{ id: 1 }", "{ ID: { $exists: false } }"), /typo for id/],
    [echo("{ email: x }", "{ emial: { $exists: false } }"), /typo for email/],
    [echo("{ items: x }", "{ item: { $exists: false }, items: x }")],
    [echo("{ password_hash: x }", "{ password: { $exists: false } }")],
    [echo("5", "{ $contains: 5 }"), /neither text nor a list/],
    [echo('"5"', "{ $gt: 4 }"), /not a number/],
    [echo("5", "{ $lt: 5 }"), /not below 5/],
    [echo('"42"', "42"), /differs/],
    [echo('"true"', "true"), /differs/],
    [echo("7", "007"), /differs/],
    [echo('"1.1"', "1.10"), /differs/],
    [echo("[007, 1.1, '1.10', no, false, 1000]", "['007', 1.10, 1.10, 'no', no, 1e3]")],
    [echo("1.10", "1.10"), /1\.10 can be text or a number/],
    [echo("9007199254740993", "{ $exact: 9007199254740993, $gt: 9007199254740992 }")],
    [echo("9007199254740993", "9007199254740992"), /differs/],
  ]);
});

Deno.test("unquoted arguments take the type of the tool's schema", async () => {
  await verdicts(NOTES, [
    [`{ call: typed, with: { s: 007, n: 1.10, b: no, l: [1.10, no, 42, true] },
      expect: { result: { s: "007", n: 1.1, b: false, l: ["1.10", "no", "42", "true"] } } }`],
    ["{ call: typed, with: { s: 42 }, expect: { isError: true } }"],
    ['{ call: typed, with: { n: "1" } }', /Bad arguments: n must be/],
    ["{ call: typed, with: { ss: a } }", /ss is not in the schema/],
    ["{ call: typed, with: { ss: a }, validate: false }", /The tool reported an error/],
    ["{ call: typed, expect: { isError: true } }", /reported no error/],
    ["{ call: typed, expect: { error: true } }", /with a result, not a JSON-RPC error/],
    ["{ call: typde, expect: { error: true } }", /no tool called typde/],
    ["{ call: nonesuch, expect: { error: { code: -32602, message: { $contains: nonesuch } } } }"],
    ["{ call: nonesuch, expect: { error: -32601 } }", /error\.code differs/],
    ["{ call: nonesuch, validate: false }", /refused tools\/call with error -32602/],
    ['{ call: typed, with: { s: "${env:N}", n: "${env:N}", b: "${env:B:-true}" }, expect: { result: { s: "12", n: 12, b: true } } }'],
    ['{ call: typed, with: { s: "${env:UNSET}" } }', /UNSET is not set/],
  ], { variables: { N: "12" } });
});

Deno.test("a saved value keeps its type, and is never read as syntax", async () => {
  using server = httpServer();
  const saving = `{ call: echo, with: { n: 9007199254740993, o: { $gt: 1 }, l: [a.c], t: "$\${n}" },
    save: { n: n, o: o, dot: "l[0]", t: t, all: $, digits: { $matches: '"n":(\\d\\d)' } } }, `;
  await verdicts(http(server), [
    [saving + echo('"${n}"', "9007199254740993")],
    [saving + echo('["${o}", "${all.l.0}", "${text:n}"]', "['${o}', a.c, '9007199254740993']")],
    [saving + echo('"#${n} $$${digits} ${t}"', '"#9007199254740993 $90 $${n}"')],
    [saving + echo("2", '"${o}"'), /not an object/],
    [saving + echo("abc", '{ $matches: "${dot}" }'), /does not match/],
    [saving + echo('"${o.x}"', "1"), /saved value o has no x/],
    ["{ call: echo, save: { id: user_id } }", /no user_id to save/],
  ]);
});

for (const protocol of ["modern", "legacy"] as const) {
  Deno.test(`questions, resources and prompts in the ${protocol} era`, async () => {
    await verdicts(NOTES, [
      ['{ call: wipe, answers: { pin: 007, sure: yes }, expect: { questions: [Sure?], result: { pin: "007", sure: true } } }'],
      ["{ call: wipe, answers: [decline], expect: { result: { action: decline } } }"],
      ["{ call: wipe, expect: { isError: true } }", /question that the step does not answer/],
      ["{ call: wipe, answers: { sure: true } }", /does not fully answer/],
      ["{ call: wipe, answers: { pin: a, shure: true } }", /no field shure/],
      ["{ call: count_notes, answers: accept }", /did not ask/],
    ], { protocol });
    await verdicts("everything", [
      ["{ read: 'test://static-text', expect: { contents: [{ mimeType: text/plain }], text: { $length: { $gt: 0 } } } }"],
      ["{ read: 'test://static-text', expect: { result: {} } }", /no structured result/],
      ["{ read: 'test://nonesuch', expect: { error: true } }"],
      ["{ prompt: test_prompt_with_arguments, with: { arg1: 1.10, arg2: 7 }, expect: { text: { $contains: 1.10 }, messages: [{ role: user }] } }"],
      ["{ prompt: test_prompt_with_arguments, with: { arg1: a } }", /arg2/],
    ], { protocol });
  });
}

Deno.test("a crash, a hang or a broken schema fails its own test, and the next runs", async () => {
  const outputSchema = { type: "object", properties: { n: { type: "number" } } };
  const [crashed] = await verdicts(
    stdio({
      "tools/list": {
        tools: [{
          name: "t",
          inputSchema: { type: "object", additionalProperties: true },
          outputSchema,
        }],
      },
      "tools/call": `({ params: { arguments: { n } } }) => {
        if (n === "crash") console.error("out of cheese"), Deno.exit(3);
        if (n !== "hang") return { content: [], structuredContent: { n } };
      }`,
    }),
    [
      ["{ call: t, with: { n: crash }, expect: { error: true } }", /exited with status 3/],
      ["{ call: t, with: { n: hang }, timeout: 0.1 }", /took more than 0.1 s/],
      ["{ call: t, with: { n: text } }", /breaks its output schema: n must be/],
      ["{ call: t, with: { n: 1 } }"],
    ],
  );
  assert.deepEqual([crashed!.failure!.details, crashed!.failure!.code], [
    ["out of cheese"],
    undefined,
  ]);
});

Deno.test("a model's calls are examined, and it writes only where it is allowed", async () => {
  const ask = (expect: string) => `{ ask: Go, expect: { ${expect} } }`;
  await verdicts(NOTES, [
    [ask("calls: [count_notes, { call: typed, with: { s: a }, result: { s: a } }]")],
    [ask("calls: [typed, count_notes]"), /did not call count_notes at this point/],
    [ask("calls: { $contains: [typed, count_notes] }")],
    [ask("calls: { $contains: [typed, typed] }"), /did not call typed again/],
    [ask("calls: { $exact: [typed] }"), /more calls/],
    [ask("calls: []"), /more calls/],
    [ask("calls: [{ call: typed, with: { s: b } }]"), /call of typed, with\.s differs/],
    [ask("calls: [add_note]"), /did not call add_note\./],
    [ask("notCalled: add_*"), /tried to call add_note/],
    [ask("notCalled: [wipe]")],
    [ask("notCalled: [wpie]"), /no tool called wpie/],
    [`${ask("answer: After 7 messages.")}, ${ask("answer: After 15 messages.")}`],
    ["{ ask: Go, maxSteps: 2 }", /gave no answer/],
    ["{ call: count_notes, expect: { result: { notes: 0 } } }"],
    [`{ ask: Go, allow: add_note }, ${
      ask("")
    }, { call: count_notes, expect: { result: { notes: 1 } } }`],
  ], { provider: scripted("count_notes", "add_note", "typed") });
});

Deno.test("a pass rate is for tests that ask, and each round has a new server", async () => {
  let replies = 0;
  const provider = {
    name: "moody",
    reply: () => Promise.resolve({ text: replies++ % 4 ? "a" : "b", calls: [] }),
  };
  const text = `tests:
    - { name: ask, steps: [{ ask: Go, expect: { answer: a } }] }
    - { name: fresh, steps: [{ call: add_note, expect: { result: { notes: 1 } } }] }
    - { name: skipped, skip: later, steps: [{ call: nonesuch }] }
    - { name: old, protocol: legacy, steps: [{ call: nonesuch }] }`;
  for (const [passRate, status] of [[0.75, "passed"], [0.8, "failed"]] as const) {
    const results = await run(NOTES, text, { provider, repeat: 4, passRate });
    assert.deepEqual(results.map((one) => [one.status, one.passedRuns]), [
      [status, 3],
      ["passed", 4],
      ["skipped", 0],
      ["skipped", 0],
    ]);
  }
});

Deno.test("a failure shows the line, both values and the wire, inert and without secrets", async () => {
  using server = httpServer();
  const [{ failure } = {}] = await run(
    http(server),
    `tests:
  - name: t
    steps:
      - call: echo
        with: { name: "\\e[2J", password: hunter2hunter2, t: "\${env:API_TOKEN}" }
        expect: { result: { password: hunter2hunter2, name: 漢字 } }`,
    { variables: { API_TOKEN: "x" } },
  );
  const text = renderFailure(failure!, textStyle(false, 100));
  assert.equal(
    text.split("\n").slice(0, 5).join("\n"),
    `a.mcp.yaml:6:51: result.name differs.
6 |         expect: { result: { password: [redacted], name: 漢字 } }
  |                                                   ^^^^^^^^^^
expected  "漢字"
actual    "\\u001b[2J"`,
  );
  assert.match(text, /→ #\d+ tools\/call echo.*\n.*← #\d+ result/);
  assert.ok(!(text + JSON.stringify(failure)).includes("hunter2") && !text.includes("\x1b"));
});
