/** How the workbench's costs grow: on the least input, a large one, and one ten times as large. */
import type { Browser } from "playwright-core";
import { median, QUICK } from "../measure.ts";
import { figure, printTable, ratio } from "../table.ts";
import { WORKBENCH } from "./front-ends.ts";
import { type Cost, meanOf, Visit } from "./visit.ts";

const SCALE = QUICK ? 10 : 1;
const TOOLS = [1, 2000 / SCALE, 20_000 / SCALE];
const CALLS = [1, 1000 / SCALE, 10_000 / SCALE];
const KILOBYTES = [1, 500 / SCALE, 5000 / SCALE];
const REPEATS = QUICK ? 1 : 3;

type Cell = Omit<Cost, "page">;

async function medianCall(visit: Visit, kb?: number): Promise<Cost> {
  const costs: Cost[] = [];
  while (costs.length < REPEATS) costs.push(await visit.call(kb));
  const of = (key: keyof Cost): number => median(costs.map((cost) => cost[key]));
  return { time: of("time"), page: of("page"), all: of("all") };
}

function rowOf(words: string, sizes: number[], cells: Cell[]): string[] {
  return [
    `${words}: ${sizes.map((size) => figure(size)).join("; ")}`,
    ...cells.map(({ time, all }) => `${figure(time, " ms")}, ${figure(all, " ms")}`),
    ratio(cells[2]!.all / cells[1]!.all),
  ];
}

async function withTools(browser: Browser, tools: number): Promise<Cell[]> {
  await using visit = await Visit.open(browser, WORKBENCH, tools);
  await visit.chooseTool();
  await visit.call();
  const call = await medianCall(visit);
  const keystrokes = tools > 1 ? await visit.search() : await visit.type("access");
  return [visit.launchCost, meanOf(keystrokes), call];
}

export async function printSizes(browser: Browser): Promise<void> {
  const columns: Cell[][] = [];
  for (const tools of TOOLS) columns.push(await withTools(browser, tools));
  const rows = ["Command to the catalog", "A keystroke", "Run to its result"].map((words, row) =>
    rowOf(`${words}, by tools`, TOOLS, columns.map((cells) => cells[row]!))
  );
  await using visit = await Visit.open(browser, WORKBENCH, 1);
  await visit.chooseTool();
  await visit.call();
  const [byCalls, bySize]: [Cost[], Cost[]] = [[], []];
  for (const calls of CALLS) {
    await visit.fillHistory(calls);
    byCalls.push(await medianCall(visit));
  }
  for (const kb of KILOBYTES) bySize.push(await medianCall(visit, kb));
  printTable(
    "For mcplab alone, each cell has the time until it shows, and the CPU time of the page and the program.",
    ["Work and sizes", "Least", "Large", "Ten times that", "Growth of the CPU"],
    [
      ...rows,
      rowOf("Run to its result, by earlier calls", CALLS, byCalls),
      rowOf("Run to its result, by kB of JSON", KILOBYTES, bySize),
    ],
  );
}
