/** One launch of a front end, with its page open in a fresh browser profile. */
import assert from "node:assert/strict";
import type { Browser, CDPSession, Page } from "playwright-core";
import { sleep } from "../../system/timers.ts";
import { ROOT } from "../../tests/support/process.ts";
import { inspector } from "../peers.ts";
import type { Running } from "../programs.ts";
import type { FrontEnd } from "./front-ends.ts";
import { bounded, metricsOf, shown, type Spot } from "./screen.ts";

const FIRST_TOOL = "access_records";
/** Work has ended when it uses no more CPU than this, in a time of `QUIET_MS`. */
const [QUIET_CPU_MS, QUIET_MS] = [5, 100];

/** In ms. */
export interface Cost {
  /** Until the outcome is on the screen. */
  time: number;
  /** The CPU of the page's main thread, until all is quiet again. */
  page: number;
  /** The same, with the page's other threads and the program's own process. */
  all: number;
}

export function meanOf(costs: Cost[]): Cost {
  const of = (key: keyof Cost): number =>
    costs.reduce((sum, cost) => sum + cost[key], 0) / costs.length;
  return { time: of("time"), page: of("page"), all: of("all") };
}

/** A new window keeps Chromium busy for a while, which is neither program's doing. */
async function browserAtRest(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  for (let before = -Infinity;; await sleep(2 * QUIET_MS)) {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const used = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
    if (Math.abs(used - before) <= QUIET_CPU_MS) return await session.detach();
    before = used;
  }
}

export class Visit implements AsyncDisposable {
  readonly #running = new AsyncDisposableStack();
  readonly #front: FrontEnd;
  #session!: CDPSession;
  #calls = 0;
  page!: Page;
  program!: Running & { url: string };
  /** From the command until the catalog was on the screen, and the CPU until all was quiet. */
  launchCost!: Omit<Cost, "page">;
  clicks = 0;

  private constructor(front: FrontEnd) {
    this.#front = front;
  }

  /** The browser's tab is open before the clock starts. It resolves when all is quiet. */
  static async open(browser: Browser, front: FrontEnd, tools: number): Promise<Visit> {
    const visit = new Visit(front);
    try {
      await visit.#launch(browser, tools);
      return visit;
    } catch (error) {
      await visit[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** The uncompressed size of the scripts that the page has fetched. */
  scriptBytes(): Promise<number> {
    return this.page.evaluate(() =>
      (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
        .filter(({ name }) => name.endsWith(".js"))
        .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)
    );
  }

  async chooseTool(): Promise<void> {
    await this.#click([this.#front.tool, FIRST_TOOL]);
    await shown(this.page, this.#front.run);
  }

  /** Runs the chosen tool. It rejects with `TooSlow` if the result takes over `limitMs`. */
  async call(kb?: number, limitMs?: number): Promise<Cost> {
    const { key, run, result } = this.#front;
    if (kb !== undefined) await this.page.locator(key).first().fill(String(kb));
    const { x, y } = await shown(this.page, run);
    this.clicks++;
    return await this.#cost(async () => {
      await this.page.mouse.click(x, y);
      await shown(this.page, [result, `reply-${++this.#calls}.`]);
    }, limitMs);
  }

  /** Makes calls as the workbench's page does, until there have been `count`. */
  async fillHistory(count: number): Promise<void> {
    const { origin, hash } = new URL(this.program.url);
    const serverId = new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get("server");
    const request = {
      method: "POST",
      headers: { authorization: hash.replace("#secret=", "Bearer ") },
      body: JSON.stringify({ serverId, kind: "tools", name: FIRST_TOOL, arguments: {} }),
    };
    for (; this.#calls < count; this.#calls++) {
      assert.ok((await (await fetch(`${origin}/api/run`, request)).json()).value.id);
    }
    await shown(this.page, [this.#front.result, `reply-${count}.`]);
  }

  /** Types into the catalog's search, and gives the cost of each keystroke. */
  async type(word: string): Promise<Cost[]> {
    const { page } = this;
    await page.focus(this.#front.search);
    const costs = [];
    for (const key of word) costs.push(await this.#cost(() => page.keyboard.press(key)));
    assert.equal(await page.inputValue(this.#front.search), word);
    return costs;
  }

  /** Types a word that a seventh of the tools have. */
  async search(): Promise<Cost[]> {
    const { tool } = this.#front;
    const costs = await this.type("invoice");
    await shown(this.page, [tool, "_invoice_"]);
    const names = await this.page.locator(tool).allTextContents();
    assert.ok(names.every((name) => name.includes("invoice")), "The search shows other tools.");
    return costs;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#running.disposeAsync();
  }

  async #launch(browser: Browser, tools: number): Promise<void> {
    const server = [(await inspector())[0]!, `${ROOT}bench/servers/registers.mjs`, String(tools)];
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    this.#running.defer(() => context.close());
    const page = this.page = await context.newPage();
    await bounded(browserAtRest(browser), "the browser to rest");
    const began = performance.now();
    this.program = this.#running.use(await this.#front.launch(server));
    await page.goto(this.program.url, { waitUntil: "commit" });
    for (const spot of this.#front.toCatalog) await this.#click(spot);
    await shown(page, [this.#front.tool, FIRST_TOOL]);
    const time = performance.now() - began;
    await shown(page, this.#front.count(tools));
    this.#session = await context.newCDPSession(page);
    await this.#session.send("Performance.enable");
    this.launchCost = { time, all: (await bounded(this.#quiet(), "quiet")).all };
  }

  async #click(spot: Spot): Promise<void> {
    this.clicks++;
    await shown(this.page, spot, { click: true });
  }

  async #cpu(): Promise<Omit<Cost, "time">> {
    const { ThreadTime, ProcessTime } = await metricsOf(this.#session);
    return { page: ThreadTime * 1000, all: ProcessTime * 1000 + this.program.cpu() };
  }

  /** Waits for the work to end, and gives the CPU that has been used so far. */
  async #quiet(): Promise<Omit<Cost, "time">> {
    for (let before = await this.#cpu();;) {
      await sleep(QUIET_MS);
      const after = await this.#cpu();
      if (after.all - before.all <= QUIET_CPU_MS) return after;
      before = after;
    }
  }

  async #cost(work: () => Promise<void>, limitMs?: number): Promise<Cost> {
    const before = await bounded(this.#quiet(), "quiet");
    const began = performance.now();
    await bounded(work(), "the outcome", limitMs);
    const time = performance.now() - began;
    const { page, all } = await bounded(this.#quiet(), "quiet");
    return { time, page: page - before.page, all: all - before.all };
  }
}
