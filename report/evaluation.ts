/** The table of tests against models, and what its differences mean. */
import type { Cell, Difference, Evaluation, EvaluationRow } from "../verify/test/evaluation.ts";
import type { Passes } from "../verify/test/significance.ts";
import type { TextStyle } from "./text-style.ts";
import { tableLines } from "./table.ts";
import { duration, oneLine, plural, withCommas, wrap } from "./text.ts";
import { columns } from "./view/columns.ts";

const LONGEST_NAME = 50;
const LONGEST_MODEL = 40;
const FIGURES = ["passed", "steps", "tokens", "time"];

export function passText({ passed, runs }: Passes): string {
  return `${passed}/${runs} (${Math.floor(100 * passed / runs)}%)`;
}

/** The pass rate, and the steps, tokens and time of a run. */
export function figuresOf(cell: Cell | null): string[] {
  if (!cell || cell.runs === 0) return [cell?.unjudged ? "not judged" : "-", "-", "-", "-"];
  const { steps, tokens, ms } = cell.mean;
  const count = tokens === undefined ? "-" : withCommas(Math.round(tokens));
  return [passText(cell), steps.toFixed(1), count, duration(ms)];
}

export function effortText(cell: Cell): string {
  const [, steps, tokens, time] = figuresOf(cell);
  return [`${steps} steps`, ...cell.mean.tokens ? [`${tokens} tokens`] : [], time].join(", ");
}

/** A test's name, with its file and its era where the rows differ in those. */
function rowNames(rows: Pick<EvaluationRow, "name" | "file" | "protocol">[]): string[] {
  const hasEras = new Set(rows.map(({ protocol }) => protocol)).size > 1;
  const named = Map.groupBy(rows, ({ name }) => name);
  return rows.map(({ name, file, protocol }) => {
    const isShared = named.get(name)!.some((other) => other.file !== file);
    const notes = [...isShared ? [file] : [], ...hasEras ? [protocol] : []];
    return oneLine(name, LONGEST_NAME) +
      (notes.length > 0 ? ` (${oneLine(notes.join(", "))})` : "");
  });
}

function namedRows({ rows, totals }: Evaluation): [string, (Cell | null)[]][] {
  const names = rowNames(rows);
  const all: [string, Cell[]][] = rows.length > 1 ? [["All tests", totals]] : [];
  return [...rows.map(({ cells }, at): [string, (Cell | null)[]] => [names[at]!, cells]), ...all];
}

/** With one column for each model. The first row is the header. */
export function evaluationRows(evaluation: Evaluation): string[][] {
  const text = (cell: Cell | null): string =>
    cell?.runs ? `${passText(cell)}, ${effortText(cell)}` : figuresOf(cell)[0]!;
  const rows = namedRows(evaluation).map(([name, cells]) => [name, ...cells.map(text)]);
  return [["Test", ...evaluation.models], ...rows];
}

export function otherName({ against, isBaseline }: Difference, model: string): string {
  const name = oneLine(against, LONGEST_MODEL);
  return !isBaseline ? name : against === model ? "the baseline" : `${name} in the baseline`;
}

function differenceText(difference: Difference, model: string): string {
  const { own, other, p, verdict } = difference;
  const [name, rival] = [oneLine(model, LONGEST_MODEL), otherName(difference, model)];
  const figures = `${passText(own)} against ${passText(other)}, ` +
    (p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`);
  return verdict === "within noise"
    ? `The difference between ${name} and ${rival} is within noise: ${figures}.`
    : `${name} is ${verdict} than ${rival}: ${figures}.`;
}

/** A sentence for each comparison of all tests, and for each single test that stands out. */
export function evaluationNotes({ models, rows, totals }: Evaluation): string[] {
  const names = rowNames(rows);
  const notes = models.flatMap((model, column) => {
    const { differences, unjudged } = totals[column]!;
    const outstanding = rows.length === 1
      ? []
      : rows.flatMap(({ cells }, row) =>
        (cells[column]?.differences ?? []).filter(({ verdict }) => verdict !== "within noise")
          .map((one) => `In "${names[row]}", ${differenceText(one, model)}`)
      );
    const left =
      `The table leaves out ${plural(unjudged, "run")} of ${oneLine(model, LONGEST_MODEL)}, ` +
      "in which the provider failed or a server could not be reached.";
    return [
      ...differences.map((one) => differenceText(one, model)),
      ...outstanding,
      ...unjudged > 0 ? [left] : [],
    ];
  });
  const isCompared = totals.some(({ differences }) => differences.length > 0);
  const method = "Pass rates are compared by Fisher's exact test, stratified by test, with " +
    "Holm's correction. Any other difference from the first model or a baseline is within noise.";
  return [
    ...notes,
    `Steps, tokens and time are the means of a run.${isCompared ? ` ${method}` : ""}`,
  ];
}

/** The models stand side by side, as many as fit. */
export function renderEvaluation(evaluation: Evaluation, style: TextStyle): string {
  const rows = namedRows(evaluation);
  const padded = (text: string, width: number): string => text + " ".repeat(width - columns(text));
  const block = (lines: string[]): string[] => {
    const width = Math.max(...lines.map(columns));
    return lines.map((line) => padded(line, width));
  };
  const plain = { ...style, paint: { ...style.paint, dim: (text: string) => text } };
  const names = block(["", "", ...rows.map(([name]) => name)]);
  const tables = [names];
  for (const [column, model] of evaluation.models.entries()) {
    const figures = rows.map(([, cells]) => figuresOf(cells[column] ?? null));
    const own = block([oneLine(model, LONGEST_MODEL), ...tableLines([FIGURES, ...figures], plain)]);
    const beside = (left: string[]): string[] => left.map((line, at) => `${line}    ${own[at]}`);
    const wider = beside(tables.at(-1)!);
    if (column === 0 || columns(wider[0]!) <= style.width) tables[tables.length - 1] = wider;
    else tables.push(beside(names));
  }
  const painted = tables.map((lines) => {
    const [models, header, ...body] = lines.map((line) => line.trimEnd());
    return [style.paint.bold(models!), style.paint.dim(header!), ...body].join("\n");
  });
  const notes = evaluationNotes(evaluation).map((note) => wrap(note, style.width));
  notes.push(style.paint.dim(notes.pop()!));
  return [...painted, notes.join("\n")].join("\n\n");
}
