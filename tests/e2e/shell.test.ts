import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readRecord } from "../../app/sessions/store.ts";
import { Settings } from "../../app/settings.ts";
import { escapeWord, splitWords } from "../../app/shell/words.ts";
import { quoteFor } from "../../report/text.ts";
import { COUNTER, COUNTER_SERVER } from "../support/counter-server.ts";
import { mcplab, scratch, testEnv } from "../support/process.ts";
import { HAS_PTY, KEYS, onTerminal } from "../support/pty.ts";

const SHOP = `export default ({ tool, z }) => {
  let count = 0;
  return {
    name: "shop",
    tools: [
      tool({
        name: "order",
        description: "Order tea.",
        input: z.object({
          size: z.enum(["small", "very large", "@home"]),
          to: z.object({ city: z.string(), password: z.string().optional() }),
        }),
        run: ({ size, to }) => ({ order: [++count, size, to.city].join("/") }),
      }),
      tool({
        name: "wait",
        description: "Wait for ever.",
        run: () => (console.error("waiting"), new Promise(() => {})),
      }),
    ],
    setup(server, { ResourceTemplate }) {
      const complete = { kind: () => ["green", "g\\x1b[2J"] };
      const template = new ResourceTemplate("tea://{kind}", { list: undefined, complete });
      server.registerResource("tea", template, {}, (uri) => ({ contents: [{ uri: uri.href, text: "is " + uri.href }] }));
    },
  };
};`;

Deno.test("words are quoted as in a POSIX shell, and JSON and apostrophes need no quotes", async () => {
  const cases: [string, string[]][] = [
    [`call a x="two words" y='it'\\''s' # why`, ["call", "a", "x=two words", "y=it's"]],
    [`call a b:={"c": ["]", 1]} --args {"d": 1}`, [
      "call",
      "a",
      'b:={"c": ["]", 1]}',
      "--args",
      '{"d": 1}',
    ]],
    ["call a p=C:\\data t=\\@me e= \\\n $x", ["call", "a", "p=C:\\data", "t=\\@me", "e=", "$x"]],
    ["ask what's Anna's ticket #7", ["ask", "what's", "Anna's", "ticket", "#7"]],
  ];
  for (const [text, words] of cases) assert.deepEqual(splitWords(text).words, words);
  const word = fc.string({ unit: fc.constantFrom(..."a '\"\\#@=$"), minLength: 1 });
  await fc.assert(
    fc.property(word, (text) => {
      const line = `call ${escapeWord(text)} ${quoteFor("posix", text)}`;
      assert.deepEqual(splitWords(line).words, ["call", text, text]);
    }),
    { seed: 1 },
  );
});

Deno.test("a piped script shares one server, saves a test, and stops at a failure", async () => {
  const cwd = scratch({ "counter.js": COUNTER_SERVER });
  const script = [
    "\ufeff# As saved on Windows",
    "call count",
    "restart",
    "mcplab call count --trace",
    "call \\",
    "  count",
    "call greet --answer name=Ada",
    "save run",
    "call greet",
    "call count",
  ];
  const stdin = script.join("\r\n");
  const { code, stdout, stderr } = await mcplab(["shell", "--", ...COUNTER], { cwd, stdin });
  assert.deepEqual([code, stdout], [2, "1\n1\n2\nHello Ada\n"], stderr);
  assert.match(stderr, /no terminal to answer on[^]*Stopped at line 9/);
  assert.equal(stderr.match(/→.*tools\/call/g)?.length, 1);
  assert.equal(Deno.readTextFileSync(`${cwd}/run.mcp.yaml`).match(/call: count/g)?.length, 2);
  const rerun = await mcplab(["test"], { cwd });
  assert.equal(rerun.code, 0, rerun.stdout);
});

Deno.test("a test that is saved from a session names the session's server, and no secret", async () => {
  const cwd = scratch({ "counter.js": COUNTER_SERVER });
  const [env, key] = [{ HOME: scratch() }, "sk-the-key-of-this-test-1234"];
  await mcplab(["session", "open", "s", "-e", `API_KEY=${key}`, "--", ...COUNTER], { cwd, env });
  try {
    const stdin = `call count\nsave ${cwd}/run\n`;
    const { code, stderr } = await mcplab(["shell", "--session", "s"], { cwd, env, stdin });
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /warning: The recording/);
    const record = readRecord(new Settings(testEnv(env)), "s");
    assert.ok(record && !JSON.stringify(record).includes(key));
  } finally {
    await mcplab(["session", "close", "s"], { env });
  }
  assert.match(Deno.readTextFileSync(`${cwd}/run.mcp.yaml`), /counter\.js[^]*\$\{env:API_KEY\}/);
  const rerun = await mcplab(["test"], { cwd, env: { API_KEY: key } });
  assert.equal(rerun.code, 0, rerun.stdout);
});

function person(args: string[], cwd: string, HOME = scratch()) {
  const terminal = onTerminal(["shell", ...args], { cwd, env: { HOME } });
  return Object.assign(terminal, {
    /** Takes turns: waits for a pattern, types a text, and so on. */
    async play(...steps: (RegExp | string)[]) {
      for (const step of steps) {
        await (typeof step === "string" ? terminal.type(step) : terminal.expect(step));
      }
    },
  });
}

const { enter, up, ctrlC, ctrlD } = KEYS;

Deno.test("the shell on a terminal", { ignore: !HAS_PTY }, async (t) => {
  const [cwd, HOME] = [scratch({ "shop.ts": SHOP }), scratch()];
  const path = `${HOME}/.config/mcplab/shell-history`;
  Deno.mkdirSync(`${HOME}/.config/mcplab`, { recursive: true });
  await using me = person(["--server", "shop.ts"], cwd, HOME);
  const PROMPT = /\nshop> /;

  await t.step(
    "Tab completes commands, tools, keys, enum values and a server's values",
    async () => {
      await me.play(
        PROMPT,
        "ca\t",
        /call /,
        "o\t",
        /order /,
        "s\t",
        /size=/,
        "v\t",
        /very\\ large /,
      );
      await me.play("t\t", /to\./, "c\t", /city=/, `Bern${enter}`, /1\/very large\/Bern/);
      await me.play(PROMPT, "read te\t", /\{kind\} /, "\t", /kind=/, "g\t", /green /, enter);
      await me.play(/is tea:\/\/green/);
    },
  );

  await t.step("a missing argument is asked for", async () => {
    await me.play(PROMPT, `call order${enter}`, /needs: size[^]*@home/, up + enter);
    await me.play(/needs: to\.city/, `Chur${enter}`, /2\/@home\/Chur/);
  });

  await t.step("Ctrl-C cancels the call, and the server keeps its state", async () => {
    await me.play(PROMPT, `call wait${enter}`, /waiting/, ctrlC, /Interrupted/);
    await me.play(PROMPT, `call order size=small to={"city": "Zug"}${enter}`, /3\/small\/Zug/);
  });

  await t.step("the trace, the model, and a flag that cannot change", async () => {
    await me.play(PROMPT, `trace${enter}`, PROMPT, `ask${enter}`, /\n> /, `Hello${enter}`);
    await me.play(/mock/, /\n> /, ctrlD, PROMPT, `trace off${enter}`);
    await me.play(PROMPT, `inspect --protocol legacy${enter}`, /--protocol cannot change/);
  });

  await t.step("the history is private, has no secret, and serves the next shell", async () => {
    const secrets = [
      "to.password=hunter2",
      `to:={"password":"hunter3"}`,
      `--args '{"to":{"password":"hunter4"}}'`,
    ];
    await me.play(PROMPT, `call order size=small to.city=Biel${enter}`, /4\/small/);
    for (const word of secrets) await me.play(PROMPT, `call nothing ${word}${enter}`, /no tool/);
    await me.play(PROMPT, ctrlD);
    assert.equal(await me.done, 0);
    assert.equal(Deno.statSync(path).mode! & 0o777, 0o600);
    assert.doesNotMatch(Deno.readTextFileSync(path), /hunter/);
    await using next = person(["--server", "shop.ts"], cwd, HOME);
    await next.play(PROMPT, up + enter, /1\/small\/Biel/);
  });
});

Deno.test("the shell reports a crash, and restarts when told to or saved", {
  ignore: !HAS_PTY,
}, async () => {
  const cwd = scratch({ "counter.js": COUNTER_SERVER });
  await using me = person(["--watch", "--", ...COUNTER], cwd);
  const PROMPT = /counter> /;
  await me.play(PROMPT, `call count${enter}call die${enter}call count${enter}`);
  await me.play(/\n1\n[^]*status 7[^]*out of cheese[^]*restart[^]*were not run/);
  await me.play(PROMPT, `call count${enter}`, /status 7[^]*type restart/);
  await me.play(PROMPT, `restart${enter}`, /was restarted/, PROMPT, "call cou", /cou/);
  Deno.writeTextFileSync(`${cwd}/counter.js`, COUNTER_SERVER.replace("count = 0", "count = 40"));
  await me.play(
    /source file changed[^]*was restarted\.\ncounter> call cou/,
    `nt${enter}`,
    /\n41\n/,
  );
});
