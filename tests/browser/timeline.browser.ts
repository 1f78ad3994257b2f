/// <reference lib="dom" />
/** The workbench's live timeline. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { call, recordingOf, say } from "../report/view-events.ts";
import { mcplab, scratch } from "../support/process.ts";
import { counted, details, selected, step } from "./timeline.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

browserTest("steps lead to their calls and turns and back, and export as a recording", async () => {
  await using workbench = await openWorkbench(["everything"]);
  const { page, result, choose, run } = workbench;
  const marked = page.locator(".step.marked");
  await choose("test_error_handling");
  await run();
  await marked.filter({ hasText: "tool error" }).waitFor();
  await choose("test_image_content");
  await run();
  await marked.filter({ hasText: "test_image_content" }).waitFor();
  await marked.filter({ hasText: "result" }).click();
  assert.equal(await marked.count(), 2);
  await details(page).locator("img").waitFor();
  await assertAccessible(page);

  await page.keyboard.press("e");
  await selected(page, /tool error/).waitFor();
  await details(page).getByRole("heading", { name: "tool error" }).waitFor();
  await button(page, "Show the call").click();
  await result.getByText("This tool always fails.").waitFor();
  await marked.filter({ hasText: "tool error" }).waitFor();

  await page.setViewportSize({ width: 1100, height: 800 });
  await button(page, "Close the step").click();
  await page.locator(".steps").hover();
  await page.mouse.wheel(0, -5000);
  await marked.first().waitFor({ state: "detached" });
  await button(page, "In the timeline").click();
  await marked.filter({ hasText: "tool error" }).click();

  await button(page, "Clear the timeline").click();
  await page.getByText("No steps").waitFor();
  assert.equal(await details(page).count(), 0);
  await choose("test_simple_text");
  await run();
  await step(page, /Plain text/).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Export as a recording").click(),
  ]);
  const cwd = scratch();
  await download.saveAs(`${cwd}/run.jsonl`);
  const [view, draft] = await Promise.all([
    mcplab(["view", "run.jsonl", "--json"], { cwd }),
    mcplab(["test", "--from", "run.jsonl"], { cwd }),
  ]);
  assert.deepEqual([view.json.summary.toolCalls, view.json.summary.unanswered], [1, 0]);
  assert.match(draft.stdout, /server: everything[^]*test_simple_text[^]*Plain text/);

  await page.getByRole("tab", { name: "Chat" }).click();
  await page.getByRole("tabpanel").getByRole("textbox").last().fill("Hello there");
  await page.keyboard.press("Enter");
  await step(page, /answer /).waitFor();
  await page.getByRole("tab", { name: "Explore" }).click();
  await step(page, /question Hello there/).click();
  await button(page, "Show in the chat").click();
  await page.waitForURL(/view=chat/);
  assert.match(page.url(), /call=turn\d+/);
});

browserTest("a followed recording gets the room, and its end is kept in sight", async () => {
  const cwd = scratch();
  await using workbench = await openWorkbench(["--follow", "."], { cwd });
  const { page } = workbench;
  const lines = recordingOf(
    Array.from({ length: 3000 }, (_, id) => [call(id, `tool-${id}.`), say(id, "ok")]).flat(),
  ).split(/(?<=\n)/);
  const write = (count: number) =>
    Deno.writeTextFileSync(`${cwd}/run.jsonl`, lines.splice(0, count).join(""), { append: true });
  await page.getByText("Waiting for steps").waitFor();
  assert.equal((await page.locator(".timeline").boundingBox())!.width, 1440);
  write(2001);
  await step(page, /tool-999\./).waitFor();
  write(2000);
  await step(page, /tool-1999\./).waitFor();

  await page.getByRole("listbox", { name: "Steps" }).evaluate((steps) =>
    steps.scrollTop = steps.scrollHeight / 4
  );
  const { y } = (await step(page, /tool-501\./).boundingBox())!;
  write(1000);
  await counted(page, 5000);
  assert.equal((await step(page, /tool-501\./).boundingBox())!.y, y);
  assert.ok(await page.locator(".step").count() < 50);
  await button(page, "Newest").click();
  await step(page, /tool-2499\./).waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("777.");
  await counted(page, 2);
  write(1000);
  await counted(page, 3);
  await step(page, /tool-2777\./).waitFor();
});
