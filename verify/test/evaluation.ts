/** The tests that ask a model, against the models, and how the results differ. */
import type { Usage } from "../../trace/conversation.ts";
import { exactTest, holm, type Passes } from "./significance.ts";

const SIGNIFICANCE = 0.05;

/** What is needed of a result, now or earlier. */
export interface Measured {
  name: string;
  file: string;
  protocol: string;
  runs: number;
  passedRuns: number;
  unjudgedRuns?: number;
  model?: string;
  steps?: number;
  askMs?: number;
  usage?: Usage;
}

export interface Difference {
  /** A model of this run, or of the baseline. */
  against: string;
  isBaseline: boolean;
  /** Over the tests that both have run. */
  own: Passes;
  other: Passes;
  /** Corrected for the number of comparisons. */
  p: number;
  verdict: "better" | "worse" | "within noise";
}

/** `runs` leaves out those in which the provider failed or a server could not be reached. */
export interface Cell extends Passes {
  unjudged: number;
  /** The means of a run. Tokens are absent if the model reports none. */
  mean: { steps: number; tokens?: number; ms: number };
  differences: Difference[];
}

export interface EvaluationRow {
  name: string;
  file: string;
  protocol: string;
  /** One for each model, or null where it did not run. `test` is the index of its result. */
  cells: (Cell & { test: number } | null)[];
}

export interface Evaluation {
  models: string[];
  rows: EvaluationRow[];
  /** One for each model. */
  totals: Cell[];
}

const sum = <Item>(items: Item[], of: (item: Item) => number | undefined): number =>
  items.reduce((total, item) => total + (of(item) ?? 0), 0);

function passesOf({ runs, passedRuns, unjudgedRuns = 0 }: Measured): Passes {
  return { runs: runs - unjudgedRuns, passed: passedRuns };
}

function total(list: Passes[]): Passes {
  return { runs: sum(list, ({ runs }) => runs), passed: sum(list, ({ passed }) => passed) };
}

function cellOf(results: Measured[]): Cell {
  const passes = total(results.map(passesOf));
  const mean = (of: (result: Measured) => number | undefined): number =>
    passes.runs && Math.round(10 * sum(results, of) / passes.runs) / 10;
  const tokens = mean(({ usage }) => usage && usage.inputTokens + usage.outputTokens);
  return {
    ...passes,
    unjudged: sum(results, ({ unjudgedRuns }) => unjudgedRuns),
    mean: {
      steps: mean(({ steps }) => steps),
      ...tokens > 0 && { tokens },
      ms: mean(({ askMs }) => askMs),
    },
    differences: [],
  };
}

/** By model, and then by test. Tests that share a name are told apart by their order. */
function byModel<Result extends Measured>(
  results: Result[],
): Map<string | undefined, Map<string, Result>> {
  const keyed = (own: Result[]): Map<string, Result> => {
    const same = Map.groupBy(
      own,
      ({ file, protocol, name }) =>
        JSON.stringify([file.replaceAll("\\", "/").replace(/^(?:\.\/)+/, ""), protocol, name]),
    );
    return new Map([...same].flatMap(([key, twins]) => twins.map((one, at) => [key + at, one])));
  };
  return new Map(
    [...Map.groupBy(results, ({ model }) => model)].map(([model, own]) => [model, keyed(own)]),
  );
}

/** Each model is compared with the first, and with its own results in `baseline`. */
export function evaluate(tests: Measured[], baseline: Measured[] = []): Evaluation {
  const asked = tests.map((result, test) => ({ ...result, test })).filter(({ model }) => model);
  const columns = [...byModel(asked)].map(([model, results]) => ({
    model: model!,
    results,
    cells: new Map([...results].map(([key, one]) => [key, { ...cellOf([one]), test: one.test }])),
    total: cellOf([...results.values()]),
  }));
  const earlier = byModel(baseline);
  // Results of release 0.1.0 name no model.
  if (earlier.size > 1) earlier.delete(undefined);
  const [ofTests, ofTotals]: [Difference[], Difference[]] = [[], []];

  function compare(
    { results, cells, total: all }: typeof columns[number],
    others: Map<string, Measured>,
    about: Pick<Difference, "against" | "isBaseline">,
  ): void {
    const note = (cell: Cell, family: Difference[], pairs: [Passes, Passes][]): void => {
      const [own, other] = [total(pairs.map(([a]) => a)), total(pairs.map(([, b]) => b))];
      const surplus = sum(
        pairs,
        ([a, b]) => a.passed - a.runs * (a.passed + b.passed) / (a.runs + b.runs),
      );
      const verdict = surplus > 0 ? "better" : "worse";
      family.push({ ...about, own, other, p: exactTest(pairs), verdict });
      cell.differences.push(family.at(-1)!);
    };
    const pairs = [...results].flatMap(([key, result]): [Passes, Passes][] => {
      const [own, other] = [passesOf(result), others.has(key) && passesOf(others.get(key)!)];
      if (!other || own.runs === 0 || other.runs === 0) return [];
      note(cells.get(key)!, ofTests, [[own, other]]);
      return [[own, other]];
    });
    if (pairs.length > 0) note(all, ofTotals, pairs);
  }

  for (const column of columns) {
    const first = columns[0]!;
    if (column !== first) {
      compare(column, first.results, { against: first.model, isBaseline: false });
    }
    // With one model on each side, the change of model is what is being measured.
    const model = columns.length === 1 && earlier.size === 1
      ? [...earlier.keys()][0]
      : column.model;
    const before = earlier.get(model);
    if (before) compare(column, before, { against: model ?? column.model, isBaseline: true });
  }
  for (const family of [ofTests, ofTotals]) {
    holm(family.map(({ p }) => p)).forEach((p, index) => {
      Object.assign(family[index]!, { p }, p >= SIGNIFICANCE && { verdict: "within noise" });
    });
  }
  const ordered = columns.flatMap(({ results }) => [...results]).sort(([, a], [, b]) =>
    a.test - b.test
  );
  return {
    models: columns.map(({ model }) => model),
    rows: [...new Map(ordered)].map(([key, { name, file, protocol }]) => ({
      name,
      file,
      protocol,
      cells: columns.map(({ cells }) => cells.get(key) ?? null),
    })),
    totals: columns.map(({ total }) => total),
  };
}
