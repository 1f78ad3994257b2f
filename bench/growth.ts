/** How time and memory grow: on the least input, a large one, and one ten times as large. */
import { conversations, recordings, results, tools } from "./growth/commands.ts";
import { catalogs, suites } from "./growth/verify.ts";
import { interleaved, QUICK, type Trials } from "./measure.ts";
import { figure, printTable } from "./table.ts";

const ROUNDS = 3;

async function rowsFor(largest: number, unit: string, prepare: Trials): Promise<string[][]> {
  const sizes = QUICK ? [1, largest / 100, largest / 10] : [1, largest / 10, largest];
  await using running = new AsyncDisposableStack();
  const columns = [];
  for (const size of sizes) columns.push(await prepare(size, running));
  const rows = [];
  for (const name of Object.keys(columns[0]!)) {
    const trials = columns.map((trials, n) => [`${name} on ${sizes[n]} ${unit}`, trials[name]!]);
    const samples = Object.values(
      await interleaved(Object.fromEntries(trials), { rounds: ROUNDS, warmUps: 0 }),
    );
    const times = samples.map(({ value }) => figure(value, " ms"));
    rows.push([name, figure(sizes[2]!, ` ${unit}`), ...times, figure(samples[2]!.mb, " MB")]);
  }
  return rows;
}

export default async function growth(): Promise<void> {
  printTable(
    "Each command runs on the least input, on a tenth of a large input, and on all of it.",
    ["Command", "Large input", "Least", "A tenth", "All", "Memory"],
    [
      ...await rowsFor(5000, "tools", tools),
      ...await rowsFor(10_000, "tools", catalogs),
      ...await rowsFor(10_000, "steps", suites),
      ...await rowsFor(20_000, "kB of result", results),
      ...await rowsFor(100_000, "kB recorded", recordings),
      ...await rowsFor(200, "model turns", conversations),
    ],
  );
}
