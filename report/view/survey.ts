/** One pass over all the steps, for what the page shows around the diagram. */
import { isProblem } from "./row.ts";
import {
  firstReached,
  type Layer,
  layerOf,
  LAYERS,
  type Steps,
  type Survey,
  type Track,
} from "./steps.ts";
import { endOfWork, TimeScale } from "./time-scale.ts";

export const OVERVIEW_COLUMNS = 1000;
export const THINNEST_MARK = 3;
const MOST_METHODS = 200;

export interface Surveyed {
  survey: Survey;
  scale: TimeScale;
  /** The lanes that work on a request just before this step. */
  busyBefore(index: number): number[];
}

/** Columns, not rows, are drawn, so the picture is as cheap for any length of run. */
function trackOf(columns: Uint8Array): Track {
  return [...columns.join("").matchAll(/1+/g)].map((ones) => [ones.index, ones[0].length]);
}

export function surveyOf({ rows, first, lanes }: Steps): Surveyed {
  const scale = new TimeScale(rows);
  const [error, model, mcp] = [0, 1, 2].map(() => new Uint8Array(OVERVIEW_COLUMNS));
  const cover = (columns: Uint8Array, start: number, end: number): void => {
    const left = Math.min(OVERVIEW_COLUMNS - THINNEST_MARK, scale.share(start) * OVERVIEW_COLUMNS);
    columns.fill(1, left, Math.max(left + THINNEST_MARK, scale.share(end) * OVERVIEW_COLUMNS));
  };
  const [layers, methods] = [new Set<Layer>(), new Set<string>()];
  const isUsed = lanes.map(({ role }) => role === "client");
  /** For each lane, the rows at which it begins and ends to be busy, in turn. */
  const busy = lanes.map((): number[] => []);
  const counts = { steps: 0, errors: 0, unanswered: 0 };
  rows.forEach((row, place) => {
    if (row.partOf !== undefined) return;
    counts.steps++;
    if (row.isError) counts.errors++;
    if (row.outcome === "unanswered") counts.unanswered++;
    if (isProblem(row)) cover(error!, row.at, row.at);
    isUsed[row.from] = isUsed[row.to] = true;
    layers.add(layerOf(row));
    if (row.method && methods.size < MOST_METHODS) methods.add(row.method);
    if (row.kind !== "request" || row.layer === "http") return;
    if (row.layer !== "user") cover(row.layer === "model" ? model! : mcp!, row.at, endOfWork(row));
    if (row.partner === undefined) return;
    const edges = busy[row.to]!;
    if (first + place < (edges.at(-1) ?? 0)) edges.push(Math.max(edges.pop()!, row.partner));
    else edges.push(first + place, row.partner);
  });
  return {
    scale,
    busyBefore: (index) =>
      busy.flatMap((edges, lane) =>
        firstReached(edges.length, (edge) => edges[edge]! >= index) % 2 ? lane : []
      ),
    survey: {
      ...counts,
      lanes: lanes.flatMap((one, lane) => isUsed[lane] ? { ...one, lane } : []),
      layers: LAYERS.filter((layer) => layers.has(layer)),
      methods: [...methods].sort(),
      tracks: { error: trackOf(error!), model: trackOf(model!), mcp: trackOf(mcp!) },
    },
  };
}
