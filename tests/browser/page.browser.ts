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
import { counted, details, selected, step } from "./timeline.ts";
import { assertAccessible, browserTest, closeBrowser, newPage } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

async function pageOf(events: UntimedEvent[], tail = "") {
  const cwd = scratch({ "run.jsonl": recordingOf(events) + tail });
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
  browserTest(name, async () => {
    const { page, context, complaints } = await newPage(await address(), options);
    await using _ = context;
    await page.locator("output:not(:empty)").waitFor();
    await use(page, complaints);
    assert.deepEqual(complaints, []);
  });
}

const search = (page: Page) => page.getByLabel("Search whole messages");
const shows = (page: Page, text: RegExp) => details(page).filter({ hasText: text }).waitFor();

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

test(
  "lanes, pairs, problems and the waterfall are drawn, at any width",
  () => RUN,
  async (page) => {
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
    assert.equal(await step(page, /^Problem/).count(), 2);
    const box = async (selector: string) => (await page.locator(selector).boundingBox())!;
    const [arrow, lane] = [await box("#step-8 .arrow"), await box(".lane:last-child")];
    assert.ok(Math.abs(arrow.x + arrow.width - (lane.x + lane.width / 2)) < 1);
    const [slow, quick] = [await box("#step-5 .span"), await box("#step-8 .span")];
    assert.ok(Math.abs(slow.width - 2 * quick.width) < 1 && slow.x + slow.width < quick.x);
    await assertAccessible(page);

    await page.setViewportSize({ width: 390, height: 1200 });
    await page.locator(".diagram.close").waitFor();
    const isReadable = await page.locator(".step .label > *").evaluateAll((labels) =>
      labels.map((label) =>
        label.getBoundingClientRect().right <= 390 && label.scrollWidth <= label.clientWidth + 1 ||
        label.clientWidth > 160 && label.getBoundingClientRect().right <= 390
      )
    );
    assert.deepEqual(isReadable, Array(18).fill(true));
  },
);

test(
  "the lanes of many servers share one name, and each step names its server",
  () => pageOf(Array.from({ length: 30 }, (_, at) => call(1, "find", {}, `server${at}`))),
  async (page) => {
    await page.locator(".diagram.close").waitFor();
    assert.deepEqual(await page.locator(".lane b").allInnerTexts(), ["client", "30 servers"]);
    assert.match(await page.locator("#step-1 .label").innerText(), /server1/);
  },
);

test(
  "a click shows the message, every digit, its headers and its purpose",
  () => RUN,
  async (page) => {
    await step(page, /lookup/).click();
    await shows(page, /run one tool[^]*9007199254740993[^]*outward[^]*homeward/);
    await page.getByRole("button", { name: "Go to the reply" }).click();
    await shows(page, /reply to tools\/call[^]*"none"/);
  },
);

test("the address names the selected step, however it was selected", () => RUN, async (page) => {
  const ways = [
    [() => step(page, /lookup/).click(), 5],
    [() => search(page).fill("homeward"), 7],
    [() => page.locator(".overview").click({ position: { x: 900, y: 10 } }), 10],
  ] as const;
  for (const [select, index] of ways) {
    await select();
    await page.locator(`#step-${index}[aria-selected=true]`).waitFor();
    await page.reload();
    assert.equal(await selected(page).getAttribute("id"), `step-${index}`);
  }
  await page.goto(`${RUN}#4`);
  await selected(page, /HTTP POST/).waitFor();
  await page.goto(`${RUN}#99`);
  await page.reload();
  await page.getByText("This recording has no step 99.").waitFor();
  assert.equal(await selected(page).count(), 0);
});

test("search reads whole messages and headers, and filters combine", () => RUN, async (page) => {
  for (const words of ['"NEEDLE"', "homeward", "9007199254740993 lookup"]) {
    await search(page).fill("(no such thing");
    await page.getByText("Nothing matches.").waitFor();
    await search(page).fill(words);
    await counted(page, 1);
    await details(page).locator("mark").first().waitFor();
  }
  await page.keyboard.press("Enter");
  for (const [key, name] of [["r", /result/], ["e", /Unknown tool/]] as const) {
    await page.keyboard.press(key);
    await selected(page, name).waitFor();
    assert.equal(await search(page).inputValue(), "9007199254740993 lookup");
    await counted(page, 1);
  }
  await search(page).fill("");
  await page.getByLabel("All HTTP").check();
  await counted(page, 11);
  await page.getByLabel("Problems only").check();
  await counted(page, 3);
  await page.getByLabel("Server", { exact: true }).selectOption("lab");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await counted(page, 9);
});

test("the keyboard reaches everything, wherever the focus is", () => RUN, async (page) => {
  const steps = page.getByRole("listbox");
  const moves = [
    ["ArrowDown", /^client to mock/],
    ["End", /hang.*no reply/],
    ["Home", /^user to client.*question/],
    ["r", /answer Nobody/],
    ["e", /^Problem.*Unknown tool/],
    ["r", /misspelt/],
    ["E", /hang/],
  ] as const;
  for (const [key, name] of moves) {
    await page.keyboard.press(key);
    assert.equal(
      await selected(page, name).getAttribute("id"),
      await steps.getAttribute("aria-activedescendant"),
    );
  }
  const focuses = [
    ["Enter", details(page)],
    ["/", search(page)],
    ["Escape", steps],
    ["?", page.getByRole("button", { name: "Close" })],
    ["Escape", steps],
  ] as const;
  for (const [key, element] of focuses) {
    await page.keyboard.press(key);
    await element.and(page.locator(":focus")).waitFor();
  }
  await page.getByRole("button", { name: /^1 error/ }).click();
  await page.keyboard.press("k");
  await selected(page, /misspelt/).waitFor();
  await page.getByLabel("All HTTP").check();
  await page.keyboard.press("End");
  await selected(page, /hang/).waitFor();
});

test("the theme follows the system, and a switch outlasts a reload", () => RUN, async (page) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(17, 20, 27)");
  await page.getByRole("button", { name: "Light theme" }).click();
  await page.reload();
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
  let seen = "";
  for (let index = 0; index < 13; index++) {
    await page.locator(`#step-${index}[aria-selected=true]`).waitFor();
    await page.locator(".details[aria-busy=false]").waitFor();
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
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const STACK = ["Error: out of paper", "    at print (printer.js:3:9)", "    at main (main.js:1:1)"];

const results = () =>
  pageOf([
    call(1, "picture"),
    result(1, { content: [{ type: "image", mimeType: "image/png", data: PIXEL }] }),
    call(2, "long"),
    say(2, HUGE),
    call(3, "crash"),
    ...STACK.map((text) => ({ type: "stderr", server: "lab", text }) as const),
    { type: "exit", server: "lab", code: 1, signal: null },
  ]);

test("a picture, a huge text and a crash are shown as people read them", results, async (page) => {
  await page.keyboard.press("j");
  await page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 1);

  await page.locator("#step-3").click();
  // Finding an element by its text or its name would read all ten megabytes, each time.
  await page.locator(".details[aria-busy=false]:not(:has(img)) .message").waitFor();
  const text = await page.locator(".details").innerText();
  assert.match(text, /^a "quoted" 😀 line\n+a "quoted" 😀 line$/m);
  assert.ok(text.length < 300_000);
  const field = page.locator(".filters > input");
  await field.fill("end");
  assert.match(await page.locator("pre:has(> mark)").innerText(), /line\\nthe end/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator(".message > .row > button").last().click(),
  ]);
  assert.ok(
    JSON.parse(Deno.readTextFileSync(await download.path())).result.content[0].text === HUGE,
  );

  await field.fill("");
  await page.locator(".chip.problem").click();
  await counted(page, 3);
  await selected(page, /crash/).waitFor();
  assert.equal(await page.locator(".stderr").innerText(), STACK.join("\n"));
  assert.equal(await step(page, /stderr.*3 lines/).count(), 1);
});

const manyCalls = () =>
  pageOf(
    Array.from({ length: 25_000 }, (_, id) => [call(id, `tool-${id}.`), say(id, "ok")]).flat(),
  );

test("of 50,000 events only those in sight are elements", manyCalls, async (page) => {
  await page.keyboard.press("End");
  const { y, height } = (await selected(page, /#24999/).boundingBox())!;
  assert.equal(await selected(page).getAttribute("aria-posinset"), "50000");
  assert.ok(y > 0 && y + height <= 901);
  await page.locator(".overview").click();
  await selected(page, /#12\d\d\d/).waitFor();
  await page.getByRole("listbox").evaluate((steps) => steps.scrollTop = steps.scrollHeight / 5);
  await step(page, /tool-5001\./).waitFor();
  assert.ok(await page.locator(".step").count() < 50);
  await search(page).fill("tool-17000.");
  await counted(page, 1);
});

test("an empty recording says so", () => pageOf([]), async (page) => {
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(".empty").innerText(), "Nothing was recorded.");
});
