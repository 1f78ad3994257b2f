import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { modelStandIn } from "../support/model-stand-in.ts";
import { mcplab, scratch } from "../support/process.ts";
import { details, step } from "./timeline.ts";
import { assertAccessible, browserTest, closeBrowser, newPage } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

const TESTS = `server: assets
tests:
  - { name: a plain call, steps: [{ call: get_device, with: { device_id: NB-1042 } }] }
  - name: </script><b>a device</b>
    steps: [{ ask: What is NB-1042?, expect: { calls: [get_device] } }]
  - { name: small talk, steps: [{ ask: Hello }] }`;
const KEY = "a-key-that-must-stay-secret";

browserTest("each cell of test --html opens the timelines of its runs", async () => {
  let lazyTurns = 0;
  await using models = modelStandIn(({ body, questions, results }) => {
    const isLazy = body.model === "lazy" && lazyTurns++ > 0;
    return isLazy || results.length > 0 || questions[0] === "Hello"
      ? { text: `<img src=x> ${KEY}` }
      : { calls: [{ name: "get_device", arguments: { device_id: "NB-1042" } }] };
  });
  const cwd = scratch({ "a.mcp.yaml": TESTS });
  const { code, json } = await mcplab([
    ...["test", "--model", "careful", "--model", "lazy", "--repeat", "6", "--html", "out.html"],
    ...["--base-url", models.url, "--api-key-env", "KEY", "--coverage", "--json"],
  ], { cwd, env: { KEY } });
  assert.deepEqual([code, json.tests[0].recorded], [1, undefined]);
  assert.ok(!Deno.readTextFileSync(`${cwd}/out.html`).includes(KEY));

  const { page, context, complaints } = await newPage(pathToFileURL(`${cwd}/out.html`).href);
  const row = page.getByRole("row", { name: "</script><b>a device</b>" });
  const cell = row.getByRole("link", { name: /1\/6 \(16%\).*worse than careful/ });
  await row.getByRole("link", { name: /6\/6 \(100%\) 2\.0 steps, 220 tokens/ }).waitFor();
  await page.getByText("The tests called 1 of 4 tools").waitFor();
  await assertAccessible(page);

  await cell.press("Enter");
  await page.getByText("The model did not call get_device.").waitFor();
  const runs = page.getByRole("navigation", { name: "Runs" });
  assert.equal(
    await runs.getByRole("link", { name: "2, failed" }).getAttribute("aria-current"),
    "page",
  );
  assert.equal(await step(page, /tools\/call/).count(), 0);
  await assertAccessible(page);
  await runs.getByRole("link", { name: "1, passed" }).click();
  await page.reload();
  await step(page, /tools\/call/).first().click();
  await details(page).getByText("NB-1042").first().waitFor();
  await page.getByRole("link", { name: "All results" }).click();
  await cell.and(page.locator(":focus")).waitFor();
  assert.deepEqual(complaints, []);
  await context.close();
});
