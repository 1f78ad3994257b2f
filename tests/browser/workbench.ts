/** Drives `mcplab ui` in Chromium, as a user would. */
import assert from "node:assert/strict";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { type RunOptions, start } from "../support/process.ts";
import { launchChromium } from "./chromium.ts";

let browser: Promise<Browser> | undefined;

/** A test that shares one browser with the others of its file. Call `closeBrowser` in `afterAll`. */
export function browserTest(name: string, fn: () => Promise<void>) {
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
}

export async function closeBrowser() {
  await (await browser)?.close();
  browser = undefined;
}

/** `complaints` gathers what no page may do: fail, break its policy, or reach another origin. */
export async function newPage(url: string, options: BrowserContextOptions = {}) {
  const context = await (await (browser ??= launchChromium())).newContext({
    viewport: { width: 1440, height: 900 },
    permissions: url.startsWith("http") ? ["clipboard-read", "clipboard-write"] : [],
    ...options,
  });
  context.setDefaultTimeout(15_000);
  const page = await context.newPage();
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on(
    "console",
    (message) =>
      /Content Security Policy|Trusted/.test(message.text()) && complaints.push(message.text()),
  );
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    const isOwn = !protocol.startsWith("http") || origin === new URL(url).origin;
    if (!isOwn && request.frame() === page.mainFrame()) {
      complaints.push(`It requested ${request.url()}`);
    }
  });
  await page.goto(url);
  return { page, context, complaints };
}

/** `await using` ends it, and fails if the page had a complaint. */
export async function openWorkbench(
  args: string[],
  options: RunOptions & { browser?: BrowserContextOptions } = {},
) {
  const process = start(["ui", "--no-open", "--port", "0", ...args], options);
  const [url] = await process.waitFor("stderr", /http:\/\/\S+#secret=\w+(?=\s)/);
  const { page, context, complaints } = await newPage(url, options.browser);
  return {
    page,
    process,
    url,
    complaints,
    result: page.getByRole("region", { name: "Result", exact: true }),
    /** Chooses an item of the catalog by its name. */
    choose: (name: string) =>
      page.getByRole("listbox", { name: "Catalog" }).getByText(name, { exact: true }).first()
        .click(),
    run: () => page.getByRole("button", { name: "Run", exact: true }).click(),
    /** Chooses an item that may be far down in the catalog. */
    async find(name: string) {
      await page.getByLabel("Search the catalog").fill(name);
      await page.getByRole("listbox", { name: "Catalog" }).getByText(name).first().click();
      await page.getByRole("heading", { name }).waitFor();
    },
    async call(name: string) {
      await this.find(name);
      await this.run();
    },
    async [Symbol.asyncDispose]() {
      await context.close();
      await process[Symbol.asyncDispose]();
      assert.deepEqual(complaints, []);
    },
  };
}

export async function assertAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) =>
      `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 160))}`
    ),
    [],
  );
}
