/// <reference lib="dom" />
/** The page of `view --html` in a real browser: `deno task test:browser`. */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import type { UntimedEvent } from "../../trace/event.ts";
import { parseJson } from "../../protocol/json.ts";
import {
  answer,
  call,
  everywhere,
  HOSTILE,
  post,
  question,
  recordingOf,
  refuse,
  respond,
  result,
  say,
} from "../report/view-events.ts";
import { mcplab, scratch } from "../support/process.ts";
import { launchChromium } from "./chromium.ts";

const browser = await launchChromium();
Deno.test.afterAll(() => browser.close());

async function pageOf(happenings: UntimedEvent[], tail = "") {
  const cwd = scratch({ "run.jsonl": recordingOf(happenings) + tail });
  const { code, stderr } = await mcplab(["view", "run.jsonl", "--html", "run.html"], { cwd });
  assert.equal(code, 0, stderr);
  return pathToFileURL(`${cwd}/run.html`).href;
}

/** Every test also fails on a script error, a breach of the policy or a request. */
function test(
  name: string,
  address: () => string | Promise<string>,
  use: (page: Page, complaints: string[]) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  Deno.test(name, async () => {
    await using page = await browser.newPage({
      viewport: { width: 1300, height: 800 },
      ...options,
    });
    page.setDefaultTimeout(20_000);
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("request", (sent) => sent.isNavigationRequest() || complaints.push(sent.url()));
    await page.goto(await address());
    await page.locator("#count:not(:empty)").waitFor();
    await use(page, complaints);
    assert.deepEqual(complaints, []);
  });
}

const details = (page: Page) => page.locator("#details").innerText();
const selected = (page: Page) =>
  page.getByRole("option", { selected: true }).and(page.locator(".row"));
const selectedLabel = async (page: Page) => (await selected(page).getAttribute("aria-label"))!;
const counted = (page: Page, count: number) =>
  page.getByText(new RegExp(`^${count} of \\d+ steps`)).waitFor();

const RUN = await pageOf([
  question("Who has laptop 7?"),
  answer("Nobody."),
  post(1, { "x-sent": "outward" }),
  call(1, "lookup", parseJson('{"id":9007199254740993}') as object),
  respond(1, 200, { "x-received": "homeward" }),
  result(1, { structuredContent: { filler: "x".repeat(3000), deep: 'the "needle"', none: [] } }),
  call(2, "misspelt", {}, "kb"),
  refuse(2, -32602, "Unknown tool", "kb"),
  call(3, "hang", {}, "kb"),
], '{"at":');

test("lanes, pairs, problems and the waterfall are drawn", () => RUN, async (page) => {
  assert.deepEqual(await page.locator(".lane b").allInnerTexts(), [
    "user",
    "mock",
    "client",
    "lab",
    "kb",
  ]);
  assert.match(
    await page.locator("header").innerText(),
    /1 error · 1 unanswered request[^]*cut off/,
  );
  assert.equal(await page.getByRole("option", { name: /^Problem/ }).count(), 2);
  const box = async (selector: string) => (await page.locator(selector).boundingBox())!;
  const [arrow, lane] = [await box("#row-8 .arrow"), await box(".lane:last-child")];
  assert.ok(Math.abs(arrow.x + arrow.width - (lane.x + lane.width / 2)) < 1);
  const [slow, quick] = [await box("#row-5 .span"), await box("#row-8 .span")];
  assert.ok(Math.abs(slow.width - 2 * quick.width) < 1 && slow.x + slow.width < quick.x);
});

test(
  "a click shows the message, every digit, its headers and its purpose",
  () => RUN,
  async (page) => {
    await page.getByRole("option", { name: /lookup/ }).click();
    assert.match(await details(page), /run one tool[^]*9007199254740993[^]*outward[^]*homeward/);
    await page.getByRole("button", { name: "Go to the reply" }).click();
    const shown = JSON.parse(await page.locator(".json").innerText());
    assert.deepEqual(shown.result.structuredContent.none, []);
    await page.waitForURL(/#7$/);
    await page.reload();
    await page.getByText("reply to tools/call").waitFor();
  },
);

test("search reads whole messages and headers, and filters combine", () => RUN, async (page) => {
  for (const words of ['"NEEDLE"', "homeward", "9007199254740993 lookup"]) {
    await page.fill("#search", "(no such thing");
    await page.getByText("Nothing matches.").waitFor();
    await page.fill("#search", words);
    await counted(page, 1);
    assert.ok(await page.locator("#details mark").count() > 0);
  }
  await page.fill("#search", "");
  await page.getByLabel("All HTTP").check();
  await counted(page, 11);
  await page.getByLabel("Problems only").check();
  await counted(page, 3);
  await page.getByLabel("Server", { exact: true }).selectOption("lab");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await counted(page, 9);
});

test("the keyboard reaches everything", () => RUN, async (page) => {
  const focused = () => page.evaluate(() => document.activeElement!.id);
  const moves = [
    ["ArrowDown", /^client to mock/],
    ["End", /hang, no reply/],
    ["Home", /^user to client, question/],
    ["r", /answer, Nobody/],
    ["e", /^Problem.*Unknown tool/],
    ["r", /misspelt/],
    ["E", /hang/],
  ] as const;
  for (const [key, label] of moves) {
    await page.keyboard.press(key);
    assert.match(await selectedLabel(page), label);
    assert.equal(
      await page.getAttribute("#rows", "aria-activedescendant"),
      await selected(page).getAttribute("id"),
    );
  }
  for (
    const [key, id] of [["Enter", "details"], ["/", "search"], ["Escape", "rows"], [
      "?",
      "hide-keys",
    ], ["Escape", "rows"]]
  ) {
    await page.keyboard.press(key!);
    assert.equal(await focused(), id);
  }
});

test("the theme follows the system, and can be switched", () => RUN, async (page) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(17, 20, 27)");
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.equal(await paper(), "rgb(255, 255, 255)");
}, { colorScheme: "dark" });

test(
  "the policy lets the page load nothing and write no markup",
  () => RUN,
  async (page, complaints) => {
    const breached = await page.evaluate(async () => {
      const directives = new Set<string>();
      const both = Promise.withResolvers<void>();
      document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.add(effectiveDirective).size === 2) both.resolve();
      });
      await fetch("data:,x").catch(() => {});
      try {
        document.body.innerHTML = "<b>x</b>";
      } catch { /* Refused. */ }
      await Promise.race([both.promise, new Promise((resolve) => setTimeout(resolve, 5000))]);
      return [...directives].sort();
    });
    assert.deepEqual(breached, ["connect-src", "require-trusted-types-for"]);
    complaints.length = 0;
  },
);

test("hostile text stays text", () => pageOf(everywhere(HOSTILE.join(" "))), async (page) => {
  await page.getByLabel("All HTTP").check();
  await page.locator("#rows").focus();
  let seen = "";
  for (let step = 0; step < 13; step++) {
    seen += await page.locator("body").innerText();
    assert.equal(await page.locator("img, main script").count(), 0);
    await page.keyboard.press("j");
  }
  assert.equal(await page.evaluate(() => "pwned" in globalThis), false);
  for (const text of [...HOSTILE.slice(0, 3), "\\u202eevil", "#60; \\\\u003c"]) {
    assert.ok(seen.includes(text), text);
  }
  assert.equal(seen.match(/.*(?![\n\t])[\p{Cc}\u202e]/u)?.[0], undefined);
});

const HUGE = `${'a "quoted" 😀 line\n'.repeat(500_000)}the end`;

test(
  "a huge message is drawn in parts, searched and saved whole",
  () => pageOf([say(1, HUGE)]),
  async (page) => {
    const length = async () => (await page.locator(".json").innerText()).length;
    const first = await length();
    await page.getByRole("button", { name: /^Show more/ }).click();
    assert.ok(first < 50_000 && await length() > first);
    await page.fill("#search", "end");
    await page.getByText(/line\\nthe end/).waitFor();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Save").click(),
    ]);
    assert.ok(
      JSON.parse(Deno.readTextFileSync(await download.path())).result.content[0].text === HUGE,
    );
  },
);

const manyCalls = () =>
  pageOf(
    Array.from({ length: 25_000 }, (_, id) => [call(id, `tool-${id}.`), say(id, "ok")]).flat(),
  );

test("of 50,000 events only those in sight are elements", manyCalls, async (page) => {
  await page.keyboard.press("End");
  assert.equal(await selected(page).getAttribute("aria-posinset"), "50000");
  const { y, height } = (await selected(page).boundingBox())!;
  assert.ok(y > 0 && y + height <= 801);
  await page.locator("#overview").click();
  assert.match(await selectedLabel(page), /tool-12\d\d\d\.|at 2[45]\d\./);
  await page.locator("#scroller").evaluate((scroller) =>
    scroller.scrollTop = scroller.scrollHeight / 5
  );
  await page.getByRole("option", { name: /tool-5001\./ }).waitFor();
  assert.ok(await page.locator(".row").count() < 50);
  await page.fill("#search", "tool-17000.");
  await counted(page, 1);
});

test("an empty recording says so", () => pageOf([]), async (page) => {
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator("#empty").innerText(), "Nothing was recorded.");
});
