import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { mcplab, scratch } from "../support/process.ts";
import {
  assertAccessible,
  browserTest,
  closeBrowser,
  newPage,
  openWorkbench,
} from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

const SERVER = `export default ({ tool, z }) => {
  let calls = 0;
  const input = z.object({ word: z.string() });
  return { name: "shop", tools: [
    tool({ name: "find", description: "Finds.", readOnly: true, input, run: ({ word }) => ({ word, calls: ++calls }) }),
    tool({ name: "order", description: "Orders.", input, run: () => "done" }),
  ] };
};`;
const TESTS = `server: ./shop.js
tests:
  - name: </script><b>finds</b>
    steps: [{ call: find, with: { word: a }, expect: { result: { word: <img src=x> } } }]
`;
const files = () => scratch({ "shop.js": SERVER, "shop.mcp.yaml": TESTS });

browserTest(
  "the Load tab starts and stops a run, charts it live, and keeps it off the timeline",
  async () => {
    await using workbench = await openWorkbench(["./shop.js"], { cwd: files() });
    const { page } = workbench;
    const latest = page.getByRole("region", { name: "Latest run" });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    await workbench.choose("order");
    await page.getByLabel("word", { exact: true }).fill("tea");
    await page.getByRole("tab", { name: "Load" }).click();
    assert.equal(await page.getByLabel("word", { exact: true }).inputValue(), "tea");
    await press("Start");
    await page.getByText("order is not marked read-only").waitFor();

    await page.getByLabel("Call it many times").check();
    await page.getByLabel("Pace").selectOption("open");
    await page.getByLabel("Seconds", { exact: true }).fill("soon");
    await page.getByText("It must be a number above 0.").waitFor();
    await page.getByLabel("Seconds", { exact: true }).fill("60");
    await press("Start");
    await latest.getByRole("figure", { name: "Latency" }).locator("canvas").waitFor();
    await page.reload();
    await latest.getByText("Per second now").waitFor();
    await press("Stop");
    await latest.getByText("The run was stopped early.").waitFor();
    await latest.getByRole("rowheader", { name: "call order" }).waitFor();
    const timeline = await page.getByRole("region", { name: "Timeline" }).first().innerText();
    assert.match(timeline, /tools\/list/);
    assert.doesNotMatch(timeline, /tools\/call/);

    await page.getByLabel("Tool or test file").selectOption("file shop.mcp.yaml");
    await page.getByLabel("Seconds", { exact: true }).fill("0.3");
    await page.getByLabel("Max errors").fill("0");
    await press("Start");
    await latest.getByText("3 wrong results, such as:").waitFor();
    await latest.getByText("100% of the requests failed, over the limit of 0%.").waitFor();
    await assertAccessible(page);
    const saving = page.waitForEvent("download");
    await press("Page");
    assert.match(Deno.readTextFileSync(await (await saving).path()), /^<!doctype[^]*"requests":3,/);
  },
);

browserTest(
  "--html is one page with both charts, in which a server's text stays text",
  async () => {
    const cwd = files();
    const { code } = await mcplab(["load", "shop.mcp.yaml", "--count", "5", "--html", "l.html"], {
      cwd,
    });
    assert.equal(code, 1);
    const { page, context, complaints } = await newPage(pathToFileURL(`${cwd}/l.html`).href, {
      viewport: { width: 390, height: 800 },
    });
    await page.locator("canvas").nth(1).waitFor();
    assert.match(
      await page.locator("main").innerText(),
      /5 wrong results[^]*<img src=x>[^]*<\/script><b>finds/,
    );
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
    await assertAccessible(page);
    await context.close();
    assert.deepEqual(complaints, []);
  },
);
