import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { COUNTER, COUNTER_SERVER } from "../support/counter-server.ts";
import { splitWords } from "../../app/shell/words.ts";
import { modelStandIn, type Wire } from "../support/model-stand-in.ts";
import { mcplab, scratch, start } from "../support/process.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

type Workbench = Awaited<ReturnType<typeof openWorkbench>>;

function controls({ page }: Workbench) {
  return {
    click: (name: string) => page.getByRole("button", { name, exact: true }).first().click(),
    tab: (name: string) => page.getByRole("tab", { name }).click(),
    dialog: page.getByRole("dialog"),
  };
}

const COMMAND = COUNTER.toSpliced(2, 0, "--allow-write");
const SERVER = `server: { command: ${JSON.stringify(COMMAND)} }`;

browserTest("calls are repeated, compared, copied and saved as a test that passes", async () => {
  const mine =
    `# Mine\r\n${SERVER}\r\ntests:\r\n- name: old # stays\r\n  steps: [{ call: pid }]\r\n`;
  const other = "server: kb\ntests: [{ name: a, steps: [{ call: a }] }]\n";
  const cwd = scratch({
    "counter.js": COUNTER_SERVER,
    "mine.mcp.yaml": mine,
    "kb.mcp.yaml": other,
  });
  const outside = scratch();
  Deno.symlinkSync(outside, `${cwd}/link`);
  await using workbench = await openWorkbench(["--", ...COMMAND], { cwd });
  const { page, result } = workbench;
  const { click, tab, dialog } = controls(workbench);
  const copied = async () => {
    await click("Copy as a command");
    await page.getByRole("button", { name: "Copied" }).waitFor();
    return await page.evaluate<string>("navigator.clipboard.readText()");
  };

  await workbench.choose("count");
  await workbench.run();
  await click("Run again");
  await result.getByText("2", { exact: true }).waitFor();
  await click("Compare");
  await dialog.getByText("1 difference").waitFor();
  await page.keyboard.press("Escape");
  await page.getByLabel("Calls of this item").selectOption({ index: 1 });
  await result.getByText("1", { exact: true }).waitFor();

  await workbench.choose("greet");
  await workbench.run();
  await result.getByRole("textbox", { name: "name" }).fill("Ada L");
  await page.keyboard.press("Enter");
  await result.getByText("Hello Ada L").waitFor();
  const repeated = await mcplab(splitWords(await copied()).words.slice(1), { cwd });
  assert.equal(repeated.stdout, "Hello Ada L\n", repeated.stderr);

  await tab("History");
  const list = page.getByRole("listbox", { name: "Calls" });
  assert.match(await list.getByRole("option").first().innerText(), /^greet/);
  await list.focus();
  await page.keyboard.press("Shift+End");
  await assertAccessible(page);
  await page.getByRole("group", { name: "Chosen calls" }).getByText("Save as a test").click();
  const [file, yaml] = [dialog.getByLabel("File"), dialog.getByLabel("YAML")];
  await dialog.getByText("added after this file's own").waitFor();
  assert.equal(await file.inputValue(), "mine.mcp.yaml");
  await dialog.getByLabel("Name of the test").fill("counts: twice");
  for (
    const [typed, message] of [
      ["../up.mcp.yaml", "outside the working folder"],
      ["link/up.mcp.yaml", "outside the working folder"],
      ["counter.js", "ends in .mcp.yaml"],
      ["kb.mcp.yaml", "is for another server"],
    ]
  ) {
    await file.fill(typed!);
    await Promise.all([page.waitForResponse(/checkTest/), click("Save")]);
    await dialog.getByText(message!).waitFor();
  }
  assert.deepEqual([[...Deno.readDirSync(outside)], Deno.readTextFileSync(`${cwd}/kb.mcp.yaml`)], [
    [],
    other,
  ]);
  await file.fill("mine.mcp.yaml");
  const draft = await yaml.inputValue();
  await yaml.fill(draft.replace("expect", "expct"));
  await dialog.getByText("Did you mean expect?").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await dialog.getByText("Did you mean expect?").waitFor();
  await assertAccessible(page);
  await click(`Go to line ${draft.split("expect")[0]!.split("\n").length}`);
  await page.keyboard.type("expect");
  const changed = `# Changed meanwhile\r\n${mine}`;
  Deno.writeTextFileSync(`${cwd}/mine.mcp.yaml`, changed);
  await click("Save");
  await dialog.getByText("Saved mine.mcp.yaml.").waitFor();
  const saved = Deno.readTextFileSync(`${cwd}/mine.mcp.yaml`);
  assert.ok(saved.startsWith(changed), saved);
  assert.deepEqual(saved.match(/(?<=call: )\w+/g), ["pid", "count", "count", "greet"]);
  const { code, stdout } = await mcplab(["test", "mine.mcp.yaml"], { cwd });
  assert.deepEqual([code, /✓ counts: twice/.test(stdout)], [0, true], stdout);
  await click("Done");

  await page.getByLabel("Filter the calls").fill("COUNT tool greet");
  await click("Clear");
  await click("Remove 1 call");
  await page.getByText("No call matches.").waitFor();
  await page.getByLabel("Filter the calls").fill("");
  await list.press("Delete");
  await click("Remove the chosen calls");
  await page.getByText("No calls yet").waitFor();
});

browserTest("test files are listed as they change, and run at a click", async () => {
  const tests = (first: string) =>
    `${SERVER}
tests:
  - name: counts
    steps:
      - call: pid
      - { call: count, expect: { text: "${first}" } }
  - name: fails
    steps: [{ call: fail }]
`;
  const cwd = scratch({
    "counter.js": `Deno.writeTextFileSync("started", "");\n${COUNTER_SERVER}`,
    "a.mcp.yaml": tests("7"),
    "broken.mcp.yaml": "tets: []",
    "lab.mcp.yaml": `setup: [{ list: tools }]
tests: [{ name: finds, steps: [{ call: find_user, with: { name: 007 } }], teardown: [{ list: prompts }] }]`,
  });
  await using workbench = await openWorkbench([], { cwd });
  const { page } = workbench;
  const { click, tab } = controls(workbench);
  const file = (name: string) => page.getByRole("region", { name });
  const all = page.getByRole("status", { name: "All tests" });

  await tab("Tests");
  await file("broken.mcp.yaml").getByText("Did you mean tests?").waitFor();
  await file("a.mcp.yaml").getByText("counter.js").waitFor();
  assert.throws(() => Deno.statSync(`${cwd}/started`));
  await click("Run all");
  await all.getByText("1 passed").waitFor();
  await page.reload();
  await all.getByText("2 failed").waitFor();
  await file("a.mcp.yaml").getByRole("listitem").filter({ hasText: /^2\. call/ })
    .getByText('Expected"7"Actual"1"').waitFor();
  await file("a.mcp.yaml").getByText(/^Traceback:[^]*KeyError: x/).waitFor();
  await assertAccessible(page);

  Deno.writeTextFileSync(`${cwd}/a.mcp.yaml`, tests("1"));
  await all.getByText("1 failed").waitFor();
  await click("Run the test counts");
  await all.getByText("2 passed").waitFor();

  Deno.removeSync(`${cwd}/broken.mcp.yaml`);
  Deno.mkdirSync(`${cwd}/new`);
  Deno.writeTextFileSync(
    `${cwd}/new/slow.mcp.yaml`,
    `${SERVER.replace(" }", ", cwd: .. }")}\ntests: [{ name: hangs, steps: [{ call: hang }] }]`,
  );
  await file("slow.mcp.yaml").getByRole("button", { name: "Run the file" }).click();
  assert.equal(await file("broken.mcp.yaml").count(), 0);
  await page.getByRole("img", { name: "running" }).waitFor();
  await click("Stop");
  await all.getByText("1 stopped").waitFor();

  await page.getByRole("button", { name: /^passed finds/ }).click();
  await file("lab.mcp.yaml").getByText(/file setup: list.*1\. call.*teardown: list/).waitFor();
  await file("lab.mcp.yaml").getByRole("button", { name: "Open step 1 in its form" }).click();
  const name = page.getByRole("form", { name: "Arguments" }).getByRole("textbox", { name: "name" });
  assert.equal(await name.inputValue(), "007");
  await workbench.run();
  await name.fill("Another");
  await tab("History");
  await click("Edit");
  assert.equal(await name.inputValue(), "007");

  await tab("Tests");
  await file("a.mcp.yaml").getByRole("button", { name: "Open step 1 in its form" }).click();
  await click("Connect to the file's server");
  await page.getByRole("heading", { name: "fail", exact: true }).waitFor();
});

browserTest("a model's turns, and calls to two servers, become tests that pass", async () => {
  await using model = modelStandIn([
    { calls: [{ name: "find_user", arguments: '{"name":"Anna Keller"}' }] },
    { text: "She is in IT." },
    { text: "Her id is U1." },
  ]);
  const cwd = scratch();
  const flags = ["--provider", "openai", "--base-url", model.url, "--model", "m"];
  await using ui = start(["ui", "assets", "everything", "--no-open", "--port", "0", ...flags], {
    cwd,
  });
  const [, origin, secret] = await ui.waitFor("stderr", /(http:\S+)#secret=(\w+)\s/);
  const headers = { authorization: `Bearer ${secret}` };
  const post = async (name: string, body = {}) => {
    const init = { method: "POST", headers, body: JSON.stringify(body) };
    const { value, failure } = await (await fetch(`${origin}api/${name}`, init)).json();
    return failure ? assert.fail(failure.message) : value;
  };
  const lines = createInterface(
    Readable.fromWeb((await fetch(`${origin}api/state`, { headers })).body as Wire),
  )[Symbol.asyncIterator]();
  const state = new Map<string, Wire>();
  const until = async (isWanted: (item: Wire) => unknown) => {
    while (!state.values().some((item) => item && isWanted(item))) {
      for (const [, id, value] of JSON.parse((await lines.next()).value)) state.set(id, value);
    }
    return state.values().find((item) => item && isWanted(item));
  };
  const save = async (owners: string[], file: string) => {
    const { yaml } = await post("draftTest", { owners, file });
    return await post("saveTest", { owners, file, yaml });
  };

  const calls = [];
  for (
    const [label, kind, name, values] of [
      ["assets", "tools", "find_user", { name: "Anna" }],
      ["everything", "tools", "test_elicitation", { message: "Who?" }],
      ["everything", "prompts", "test_prompt_with_arguments", { arg1: "007", arg2: "b" }],
      ["everything", "resourceTemplates", "test://template/{id}/data", { id: "7" }],
    ] as const
  ) {
    const server = await until((one) => one.label === label && one.catalogVersion);
    const { id } = await post("run", { serverId: server.id, kind, name, arguments: values });
    if (name === "test_elicitation") {
      const question = await until(({ owner }) => owner === id);
      const content = { username: "ada", email: "ada@example.com" };
      await post("answer", { id: question.id, choice: "accept", content });
    }
    calls.push((await until((one) => one.id === id && one.state === "done")).id);
  }
  await save(calls, "calls.mcp.yaml");

  const turns: string[] = [];
  for (const question of ["Where does Anna Keller work?", "And her id?"]) {
    turns.push(...await post("ask", { question }));
    await until(({ id, state }) => id === turns.at(-1) && state === "answer");
  }
  assert.deepEqual(await save(turns, "chats/anna.mcp.yaml"), [
    "chats/anna.mcp.yaml",
    "chats/anna.jsonl",
  ]);
  const { code, stdout } = await mcplab(["test"], { cwd });
  assert.deepEqual([code, /2 passed/.test(stdout)], [0, true], stdout);

  const shown = { path: "calls.mcp.yaml", runs: ["assets", "everything"] };
  await post("runTests", { files: [shown] });
  const { tests } = await until(({ tests }) => tests?.[0].state === "passed");
  const filter = { search: "", hiddenLayers: [], onlyProblems: false };
  assert.ok(await post("findStep", { filter, target: { to: "owner", owner: tests[0].owner } }));
  await until(({ id, isRunning }) => id === shown.path && !isRunning);
  Deno.writeTextFileSync(`${cwd}/calls.mcp.yaml`, "tests: [{ name: a, steps: [{ call: a }] }]");
  await assert.rejects(post("runTests", { files: [shown] }), /now names another server/);
});
