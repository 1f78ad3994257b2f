import assert from "node:assert/strict";
import * as fc from "fast-check";
import assets from "../../server/examples/assets/server.ts";
import kb from "../../server/examples/kb/server.ts";
import release from "../../server/examples/release/server.ts";
import { readQuestions } from "../eval/questions.ts";
import { ROOT } from "../support/process.ts";
import { converse, type LocalTool, toolsOf } from "./mock-bench.ts";

const lab = await toolsOf(assets, kb, release);

async function assertThreeQuestions(tools: LocalTool[], reword = (text: string) => text) {
  const ask = (question: string) => converse(tools)(reword(question));
  const anna = await ask("Which laptop is assigned to Anna Keller?");
  assert.deepEqual(anna.names, ["find_user", "find_devices_for_user"].map(reword));
  assert.match(anna.answer, /ThinkPad T14/);
  const device = await ask("What can you tell me about device NB-1042?");
  assert.deepEqual(device.names, [reword("get_device")]);
  assert.match(device.answer, /ThinkPad T14/);
  const laura = await ask("Which laptop is assigned to Laura Miller?");
  assert.deepEqual(laura.names, [reword("find_user")]);
  assert.equal(laura.answer, "Laura Miller was not found.");
}

Deno.test("the inventory's questions are answered in any order of the tools", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(lab, { minLength: lab.length }),
      (tools) => assertThreeQuestions(tools),
    ),
    { seed: 1, numRuns: 5, examples: [[lab]] },
  );
});

Deno.test("no description in the lab holds an id from its data", () => {
  const data = ["users", "devices"].map((name) =>
    Deno.readTextFileSync(`${ROOT}server/examples/assets/${name}.csv`)
  );
  const ids = data.flatMap((text) =>
    text.trim().split("\n").slice(1).map((row) => row.split(",")[0])
  );
  const words = new Set(JSON.stringify(lab).match(/[\w-]+/g));
  assert.ok(ids.includes("U7") && words.has("find_user"));
  assert.deepEqual(ids.filter((id) => words.has(id!)), []);
});

Deno.test("they are answered with the domain's nouns renamed", async () => {
  const renamings: Record<string, string>[] = [
    { user: "pilot", device: "glider", laptop: "biplane", department: "squadron", person: "flyer" },
    {
      user: "zorp",
      device: "blick",
      laptop: "wug",
      department: "frell",
      person: "dax",
      found: "ok",
    },
  ];
  for (const nouns of renamings) {
    const swap = (table: Record<string, string>) => (text: string) =>
      text.replace(
        new RegExp(`(?<![a-z])(${Object.keys(table).join("|")})`, "g"),
        (noun) => table[noun]!,
      );
    const reword = swap(nouns);
    const restore = swap(Object.fromEntries(Object.entries(nouns).map(([a, b]) => [b, a])));
    const tools = lab.toReversed().map((tool): LocalTool => ({
      ...JSON.parse(reword(JSON.stringify(tool))),
      run: async (sent) =>
        reword(JSON.stringify(await tool.run(JSON.parse(restore(JSON.stringify(sent)))))),
    }));
    await assertThreeQuestions(tools, reword);
  }
});

Deno.test("a question for help searches, then reads the best hit", async () => {
  const { names, answer, reasons } = await converse(lab)("How do I connect to the VPN?");
  assert.deepEqual(names, ["search_kb", "read_kb_article"]);
  assert.match(answer, /^Connect to the VPN/);
  assert.ok(reasons.every((reason) => reason && reason.length < 120));
});

Deno.test("the checklist is filled in from a plain question", async () => {
  const cases: [string, string[], boolean][] = [
    ["I changed src/a.ts and README.md and the tests passed. Is it ready for review?", [
      "src/a.ts",
      "README.md",
    ], true],
    ["Can I release? I changed a.ts, b.ts and Makefile but the tests are failing", [
      "a.ts",
      "b.ts",
      "Makefile",
    ], false],
    ["run the release checklist for app.py, tests did not pass", ["app.py"], false],
    ["No files changed and no tests failed. Is the release ready?", [], true],
  ];
  for (const [question, changed_files, tests_passed] of cases) {
    const { calls, answer } = await converse(lab)(question);
    assert.deepEqual(calls, [["release_checklist", { changed_files, tests_passed }]]);
    assert.match(answer, tests_passed && changed_files.length ? /review: yes/ : /review: no/);
  }
});

Deno.test("no tool is called for what none can do", async () => {
  for (
    const question of [
      "What is the capital of France?",
      "Delete user U1",
      "Publish the release",
      "",
    ]
  ) {
    const { calls, answer } = await converse(lab)(question);
    assert.deepEqual(calls, []);
    assert.match(answer, /^No tool fits/);
  }
});

function* sources(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* sources(`${folder}/${name}`);
    else yield `${folder}/${name}`;
  }
}

Deno.test("the providers and the agent know nothing of any example", async () => {
  const servers = [...sources(`${ROOT}tests/eval/servers`)];
  const modules = await Promise.all(
    servers.map(async (path) => (await import(`file://${path}`)).default),
  );
  const tools = [...lab, ...await toolsOf(...modules.filter(Boolean))];
  const keys = (schema: unknown) =>
    [...JSON.stringify(schema ?? {}).matchAll(/"(?!additionalProp|propertyNames)(\w+)":\{/g)].map((
      [, key],
    ) => key!);
  const read = (path: string) => Deno.readTextFileSync(path);
  const cases = [...sources(`${ROOT}tests/eval`)].filter((path) => path.endsWith(".yaml")).flatMap(
    readQuestions,
  ).map(({ question }) => question);
  const data = ["users", "devices"].map((name) =>
    read(`${ROOT}server/examples/assets/${name}.csv`)
  );
  const all = (pattern: RegExp, texts: string[]) =>
    texts.flatMap((text) => text.match(pattern) ?? []);
  // A name of one plain word, such as `title`, is English rather than an example's.
  const isCompound = (name: string) => /[_-]|[a-z][A-Z]/.test(name);
  const banned = [
    ...tools.flatMap((tool) => [tool.name, ...keys(tool.inputSchema), ...keys(tool.outputSchema)])
      .filter(isCompound),
    ...cases.flatMap(({ calls }) => calls).map(({ name }) => name).filter(isCompound),
    ...cases.map(({ ask }) => ask).filter((ask) => ask.length > 15),
    ...all(/\b\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+|\b[A-Z]{2,3}-\d+/gu, [...data, ...servers.map(read)]),
    ..."Anna Keller Laura Miller ThinkPad laptop device department VPN checklist snippet".split(
      " ",
    ),
  ];
  assert.ok(
    banned.includes("find_user") && banned.includes("tests_passed") && banned.includes("get-sum"),
  );
  for (const path of [...sources(`${ROOT}providers`), ...sources(`${ROOT}agent`)]) {
    const source = read(path).toLowerCase();
    const words = new Set(source.match(/[\w-]+/g));
    const isIn = (text: string) => text.includes(" ") ? source.includes(text) : words.has(text);
    assert.deepEqual(banned.filter((text) => isIn(text.toLowerCase())), [], path);
  }
});
