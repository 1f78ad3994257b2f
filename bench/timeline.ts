/// <reference lib="dom" />
/** The workbench's timeline, on a recording that grows while a page scrolls and searches it. */
import type { Page } from "playwright-core";
import { closeBrowser, openWorkbench } from "../tests/browser/workbench.ts";
import { scratch } from "../tests/support/process.ts";
import { headerJson } from "../trace/recorder.ts";
import { median, quantile, QUICK, times } from "./measure.ts";
import { memoryOf } from "./programs.ts";
import { figure, printTable } from "./table.ts";
import { metricsOf } from "./workbench/screen.ts";

const SIZES = QUICK ? [2000] : [100_000, 400_000];
const [CALLS_PER_TICK, TICK_MS] = [5, 20];
const [FRAMES, PIXELS_PER_FRAME] = [240, 100];
const SEARCHES = 5;

function callLines(id: number): string {
  const line = (at: number, from: string, fields: object): string =>
    JSON.stringify({
      at,
      type: "message",
      server: "shop",
      from,
      message: { jsonrpc: "2.0", id, ...fields },
    });
  const params = {
    name: "find_order",
    arguments: { order: `order-${id}.`, fields: ["state", "items"] },
  };
  const text = `The order has left the warehouse. ${"It holds one more item. ".repeat(8)}`;
  return `${line(id * 4, "client", { method: "tools/call", params })}\n${
    line(id * 4 + 2, "server", { result: { content: [{ type: "text", text }] } })
  }\n`;
}

/** The time of each frame, and how many frames lacked the step at the top of the list. */
function scroll(page: Page): Promise<{ frames: number[]; blank: number }> {
  return page.locator(".steps").evaluate(async (list, [count, pixels]) => {
    const frames: number[] = [];
    let blank = 0;
    for (let last = await new Promise(requestAnimationFrame); frames.length < count!;) {
      list.scrollTop -= pixels!;
      const now = await new Promise(requestAnimationFrame);
      const top = list.querySelector<HTMLElement>(".step")?.style.top ?? "Infinity";
      if (parseFloat(top) > list.scrollTop + 1) blank++;
      frames.push(now - last);
      last = now;
    }
    return { frames, blank };
  }, [FRAMES, PIXELS_PER_FRAME]);
}

/** From the keystroke until the one step that matches is drawn. */
function search(page: Page, word: string): Promise<number> {
  return page.locator(".filters > input").evaluate(async (field: HTMLInputElement, word) => {
    const began = performance.now();
    field.value = word;
    field.dispatchEvent(new Event("input"));
    while (document.querySelector(".step mark")?.textContent !== word) {
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - began;
  }, word);
}

export default async function timeline(): Promise<void> {
  await using running = new AsyncDisposableStack();
  running.defer(closeBrowser);
  const path = `${scratch()}/run.jsonl`;
  Deno.writeTextFileSync(path, `${headerJson(new Date().toISOString())}\n`);
  let calls = 0;
  const append = (count: number): void =>
    Deno.writeTextFileSync(path, times(count, () => callLines(calls++)).join(""), { append: true });
  const { page, process } = running.use(await openWorkbench(["--follow", path]));
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const rows = [];
  for (const size of SIZES) {
    append(Math.max(1, size / 2 - calls));
    await page.locator(".filters > input").fill("");
    await page.locator(".step", { hasText: `order-${calls - 1}.` }).waitFor({ timeout: 120_000 });
    const growing = setInterval(() => append(CALLS_PER_TICK), TICK_MS);
    const before = (await metricsOf(session)).ThreadTime;
    const { frames, blank } = await scroll(page);
    const cpu = ((await metricsOf(session)).ThreadTime - before) * 1000 / FRAMES;
    const searches = [];
    for (let round = 1; round <= SEARCHES; round++) {
      searches.push(await search(page, `order-${size / 2 - round}.`));
    }
    clearInterval(growing);
    await session.send("HeapProfiler.collectGarbage");
    rows.push([
      figure(size),
      `${figure(median(frames), "", 1)}, ${figure(quantile(frames, 0.95), " ms", 1)}`,
      figure(cpu, " ms", 1),
      figure(blank),
      figure(median(searches), " ms"),
      figure(memoryOf(process.pid, "VmRSS"), " MB"),
      figure((await metricsOf(session)).JSHeapUsedSize / 2 ** 20, " MB", 1),
    ]);
  }
  printTable(
    `The timeline follows a recording that grows by ${
      2 * CALLS_PER_TICK * 1000 / TICK_MS
    } events a second, ` +
      `while Chromium scrolls ${PIXELS_PER_FRAME} px a frame and then searches for one step.`,
    [
      "Events so far",
      "Frame: median, p95",
      "Page's CPU a frame",
      "Frames that lack a step",
      "A search",
      "Process",
      "Page's heap",
    ],
    rows,
  );
}
