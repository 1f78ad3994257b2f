import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { MARKUP, samplesServer } from "./result-samples.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

browserTest("each kind of result is shown as it reads best, and markup stays text", async () => {
  await using ui = await openWorkbench(["--", ...samplesServer()]);
  const { page, result } = ui;
  page.on("dialog", (dialog) => ui.complaints.push(`A script ran: ${dialog.message()}`));
  const button = (name: string) => result.getByRole("button", { name, exact: true });
  const tab = (name: string) => result.getByRole("tab", { name, exact: true });
  const sees = (text: string | RegExp) => result.getByText(text).first().waitFor();
  async function call(name: string, ...tabs: string[]) {
    await ui.call(name);
    await tab("Raw").waitFor();
    if (tabs.length > 0) {
      assert.deepEqual(await result.getByRole("tab").allInnerTexts(), [...tabs, "Raw"]);
    }
  }
  async function copied(name: string) {
    await button(name).first().click();
    return await page.evaluate<string>("navigator.clipboard.readText()");
  }
  async function downloaded(from: Locator) {
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      from.getByLabel("Download").click(),
    ]);
    return [file.suggestedFilename(), [...Deno.readFileSync(await file.path())]];
  }

  await call("lines", "Text");
  assert.equal(
    await result.locator(".plain-text").innerText(),
    `first line\n  ${MARKUP}\n\\u001b[31mred \\u202eturned`,
  );
  assert.equal(await copied("Copy"), `first line\n  ${MARKUP}\n\x1b[31mred \u202eturned`);

  const parser = Promise.withResolvers<void>();
  await page.route(
    "**/markdown-nodes-*.js",
    (route) => parser.promise.then(() => route.continue()),
  );
  await call("markdown", "Markdown", "Text");
  await sees("# Report");
  parser.resolve();
  await result.getByRole("cell", { name: "Nuts" }).waitFor();
  await sees(MARKUP);
  await sees("https://example.com/chart.png");
  assert.equal(await result.locator("img, script").count(), 0);
  assert.equal(await result.getByRole("link").getAttribute("rel"), "noopener noreferrer");
  await assertAccessible(page);

  await call("json", "JSON", "Text");
  await sees('"id": 12345678901234567890,');
  await button("Download").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await copied("Copy path"), '$.owner["first name"]');
  for (const key of ["Shift+Tab", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await sees("2 keys");
  assert.deepEqual(JSON.parse(await copied("Copy value")), { "first name": "Ada", boss: null });
  await assertAccessible(page);

  await call("table", "Table", "JSON", "Text");
  await button("age").click();
  assert.deepEqual(await result.locator("td:first-child").allInnerTexts(), [
    MARKUP,
    "Ada",
    "Grace",
  ]);
  await result.getByRole("grid").press("End");
  await sees('"city": "New York"');
  await sees('"total": 3');
  await assertAccessible(page);

  await call("mixed");
  await sees("120 × 40 pixels");
  await sees("cannot read this image as image/png");
  await sees('content.5 has the unknown type "video"');
  await sees('"more": 1');
  assert.equal(await result.locator("script, circle, iframe").count(), 0);
  assert.deepEqual(await downloaded(result.locator(".block", { hasText: "data.zip · 5 B" })), [
    "data.zip",
    [80, 75, 3, 4, 255],
  ]);
  await assertAccessible(page);
  await button("Read notes").click();
  await result.getByRole("heading", { name: "Notes" }).waitFor();

  await call("empty");
  await sees("The result is empty.");
  await call("misplaced");
  await sees('"answer": 42');
  await call("dialogue");
  assert.deepEqual(await result.locator(".block .badge").allInnerTexts(), ["user", "assistant"]);

  await call("changing");
  await ui.run();
  await sees("<b>new</b>");
  await button("Compare").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("5 differences").waitFor();
  assert.deepEqual(await dialog.locator("del, ins").allInnerTexts(), ["quick", "slow"]);
  assert.match(
    await dialog.innerText(),
    /\$\.state\s+−\s+"old"\s+\+\s+"<b>new<\/b>"[^]*18 unchanged lines/,
  );
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  const assertFewElements = async () => assert.ok(await result.locator("*").count() < 2000);
  await call("rows", "Table", "JSON", "Text");
  await result.getByRole("grid").press("End");
  await result.getByRole("gridcell", { name: "49999", exact: true }).waitFor();
  await assertFewElements();
  await result.getByLabel("Filter the rows").fill("USER 49999");
  await sees("1 of 50,000 rows");
  await result.getByRole("gridcell", { name: "user 49999" }).waitFor();

  await call("json_5MB", "JSON", "Table", "Text");
  await result.getByLabel("Find a key or a value").fill("1234 long");
  await sees("1 of 4");
  await page.keyboard.press("Shift+Enter");
  await sees("$.items[31234].address.street");
  await assertFewElements();
  await tab("Raw").click();
  await assertFewElements();

  await call("line_5MB", "Text");
  assert.equal(
    await result.locator(".plain-text").evaluate((one) => one.textContent!.length),
    5_000_003,
  );
  await call("blocks");
  await button("Show 80 more").click();
  await sees("100 of 1,000 blocks are shown.");
});
