/** The same work in both pages, on the same server. */
import type { Browser } from "playwright-core";
import { median, QUICK } from "../measure.ts";
import { figure, printTable, ratio } from "../table.ts";
import { type FrontEnd, inspectorPage, WORKBENCH } from "./front-ends.ts";
import { TooSlow } from "./screen.ts";
import { meanOf, Visit } from "./visit.ts";

const [ROUNDS, TOOLS, KB, LARGE_KB] = QUICK ? [1, 200, 10, 50] : [3, 2000, 100, 5000];
const FROZEN_MS = 15_000;

/** Each row's words and unit. */
const ROWS = {
  launch: [`Command to a visible catalog of ${figure(TOOLS)} tools`, " ms"],
  launchAll: ["Its CPU, of the whole page and the program", " ms"],
  clicks: ["Clicks from launch to a first result", ""],
  script: ["JavaScript on first load, uncompressed", " kB"],
  keystroke: [`A keystroke with ${figure(TOOLS)} tools: CPU`, " ms"],
  firstKeystroke: ["The first keystroke alone", " ms"],
  json: [`${KB} kB of JSON in a text block: CPU`, " ms"],
  jsonAll: ["The same, of the whole page and the program", " ms"],
  large: [`${figure(LARGE_KB)} kB of JSON: from the click until it shows`, " ms"],
  afterLarge: ["Then from a keystroke until the page has taken it", " ms"],
} as const;
type Figures = Partial<Record<keyof typeof ROWS, number>>;

async function withManyTools(browser: Browser, front: FrontEnd): Promise<Figures> {
  await using visit = await Visit.open(browser, front, TOOLS);
  const keystrokes = await visit.search();
  return {
    launch: visit.launchCost.time,
    launchAll: visit.launchCost.all,
    keystroke: meanOf(keystrokes).page,
    firstKeystroke: keystrokes[0]!.page,
  };
}

/** With one tool, so that a long list adds nothing to the cost of a result. */
async function withResults(browser: Browser, front: FrontEnd): Promise<Figures> {
  await using visit = await Visit.open(browser, front, 1);
  const script = await visit.scriptBytes() / 1000;
  await visit.chooseTool();
  await visit.call();
  const { clicks } = visit;
  const { page: json, all: jsonAll } = await visit.call(KB);
  const figures = { script, clicks, json, jsonAll };
  try {
    const large = (await visit.call(LARGE_KB, FROZEN_MS)).time;
    return { ...figures, large, afterLarge: (await visit.type("a"))[0]!.time };
  } catch (error) {
    if (!(error instanceof TooSlow) || front === WORKBENCH) throw error;
    return { ...figures, large: Infinity, afterLarge: Infinity };
  }
}

export async function printComparison(browser: Browser): Promise<void> {
  const fronts = [WORKBENCH, await inspectorPage()];
  const rounds = fronts.map((): Figures[] => []);
  // The first start of each fills its caches.
  for (const front of fronts) await (await Visit.open(browser, front, 1))[Symbol.asyncDispose]();
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [index, front] of fronts.entries()) {
      rounds[index]!.push(await withManyTools(browser, front));
    }
  }
  // Once is enough where Inspector takes many seconds.
  for (const [index, front] of fronts.entries()) {
    rounds[index]!.push(await withResults(browser, front));
  }
  const rows = Object.entries(ROWS).map(([key, [words, unit]]) => {
    const values = rounds.map((all) =>
      median(all.flatMap((figures) => figures[key as keyof Figures] ?? []))
    );
    const cells = values.map((value) =>
      value === Infinity
        ? `frozen after ${FROZEN_MS / 1000} s`
        : figure(value, unit, unit === " ms" && value < 100 ? 1 : 0)
    );
    return [words, ...cells, ratio(values[1]! / values[0]!)];
  });
  printTable(
    "Chromium, without a GPU, shows each page on the same stdio server. A step ends when the right " +
      "text is painted. CPU is that of the page's main thread, until the page and the program are quiet.",
    ["Work", ...fronts.map(({ name }) => name), "mcplab is better by"],
    rows,
  );
}
