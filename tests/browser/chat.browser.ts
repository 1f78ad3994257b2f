import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { modelStandIn } from "../support/model-stand-in.ts";
import { mcplab, ROOT, scratch } from "../support/process.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

function press(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true }).last().click();
}

async function ask(page: Page, question: string) {
  await page.getByRole("button", { name: "Send", exact: true }).waitFor();
  await page.getByLabel("Question", { exact: true }).fill(question);
  await page.keyboard.press("Enter");
}

browserTest(
  "with no target, one click gives an answer, and a model can be put beside it",
  async () => {
    await using model = modelStandIn([
      { calls: [{ name: "get_device", arguments: { device_id: "AB-0000" } }] },
      { text: "There is **no such** device." },
    ]);
    const cwd = scratch({});
    await using workbench = await openWorkbench([], { cwd });
    const { page } = workbench;
    await page.getByText("The offline mock answers.").waitFor();
    await assertAccessible(page);
    await press(page, /assigned to Anna Keller/);
    const mock = page.getByRole("article", { name: "Offline mock" });
    await mock.getByRole("button", { name: "Copy" }).waitFor();
    assert.match(await mock.innerText(), /find_user[^]*find_devices_for_user[^]*ThinkPad T14/);
    const firstTurn = await mock.getAttribute("id");

    await press(page, "Compare");
    await page.getByLabel("Model name").fill("tiny");
    await page.getByLabel("Base URL").fill("nowhere");
    await press(page, "Save");
    await page.getByRole("dialog").getByText("is not a plain http or https URL").waitFor();
    await page.getByLabel("Base URL").fill(model.url);
    await assertAccessible(page);
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await ask(page, "Which laptop is assigned to Max Mustermann?");
    const tiny = page.getByRole("article", { name: "tiny" });
    await tiny.locator("strong", { hasText: "no such" }).waitFor();
    await tiny.getByText("200 tokens in, 20 out").waitFor();
    await tiny.getByText("The model made up device_id for get_device.").waitFor();
    assert.equal((await mock.last().boundingBox())!.y, (await tiny.boundingBox())!.y);
    await tiny.getByRole("button", { name: "In the timeline" }).click();
    await page.getByRole("region", { name: "Timeline" }).getByText("ungrounded").first().waitFor();
    await tiny.locator("summary", { hasText: "get_device" }).click();
    await tiny.getByText("What the model got").waitFor();
    await assertAccessible(page);
    for (const turn of [mock.last(), tiny]) {
      await turn.getByRole("button", { name: "Save as a test" }).click();
      await page.getByRole("dialog").getByLabel("YAML").waitFor();
      await press(page, "Save");
      await press(page, "Done");
    }
    const saved = await mcplab(["test", "--json"], { cwd });
    assert.equal(saved.code, 0, saved.stdout + saved.stderr);
    const files = [...Deno.readDirSync(cwd)].filter(({ name }) => name.endsWith(".mcp.yaml"));
    const asked = files.map(({ name }) =>
      Deno.readTextFileSync(`${cwd}/${name}`).match(/ask: /g)?.length
    );
    assert.deepEqual(asked.sort(), [1, 2]);
    await press(page, "Open in its form");
    assert.equal(await page.getByLabel("device_id").first().inputValue(), "AB-0000");

    await page.setViewportSize({ width: 390, height: 500 });
    await page.evaluate(`location.hash = "view=chat&call=${firstTurn}"`);
    await page.locator(`#${firstTurn}[aria-current=true]`).waitFor();
    const { y } = (await mock.first().boundingBox())!;
    assert.ok(y > 0 && y < 400, `The turn is at ${y}.`);
    await press(page, "New conversation");
    await page.getByRole("list", { name: "Example questions" }).waitFor();
  },
);

browserTest("a write is approved, a question is answered, and a reload loses nothing", async () => {
  const save = (text: string) => ({
    calls: [{ name: "save_note", arguments: { title: "Plan", text } }],
  });
  await using model = modelStandIn([
    save("First line\n<b>second</b>"),
    save("Other"),
    { text: "It is saved, and", ending: "stall" },
    { text: "Done." },
  ]);
  const many = scratch({
    "many.js": `export default ({ tool }) => ({ name: "many", tools: Array.from({ length: 2000 },
      (_, n) => tool({ name: "tool_" + n, description: "Does a thing.", run: () => n })) });`,
  });
  await using workbench = await openWorkbench(
    [`${ROOT}examples/notes.ts`, `${many}/many.js`, "--base-url", model.url, "--model", "tiny"],
  );
  const { page } = workbench;
  await page.getByRole("tab", { name: "Chat" }).click();
  await press(page, /^Tools 2,00\d$/);
  assert.ok(await page.getByRole("dialog").getByRole("checkbox").count() < 40);
  await page.getByLabel("Search the tools").fill("many");
  await press(page, "These off");
  await page.getByText(/On: \d of 2,00\d/).waitFor();
  await page.getByLabel("Search the tools").fill("tool_1234");
  await page.getByRole("checkbox", { name: "tool_1234" }).check();
  await assertAccessible(page);
  await press(page, "Close");

  await ask(page, "Save my plan");
  const turn = page.getByRole("article", { name: "tiny" });
  const approval = turn.getByRole("form", { name: "Allow save_note on notes?" });
  assert.match(await approval.innerText(), /title\s+"Plan"\s+text\s+First line\n<b>second<\/b>/);
  const offered = model.requests[0]!.tools.map(({ name }) => name);
  assert.deepEqual(offered.filter((name) => name.startsWith("tool_")), ["tool_1234"]);
  await assertAccessible(page);
  await press(page, "Always allow this tool");
  await turn.getByText('Replace the note "Plan"?').waitFor();
  await press(page, "Decline");
  await turn.getByText("It is saved, and").waitFor();
  assert.deepEqual(model.requests[2]!.results, ['{"saved":true}', '{"saved":false}']);

  await page.getByLabel("Question", { exact: true }).fill("Thanks");
  await page.reload();
  await turn.getByText("It is saved, and").waitFor();
  await press(page, "Stop");
  await turn.getByText("You stopped it").waitFor();
  await press(page, "Send");
  await page.getByText("Done.", { exact: true }).first().waitFor();
  assert.deepEqual(model.requests[3]!.questions, ["Save my plan", "Thanks"]);
});
