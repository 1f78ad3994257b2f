/** All that the page shows of one step. */
import { concernsProblem, isStderr, type Row } from "./row.ts";
import { rowAt, rowsOf, type StepDetails, type Steps } from "./steps.ts";

const MOST_STDERR_LINES = 1000;

/** The pieces of stderr that belong to a request that failed, or that came just before a crash. */
function stderrAround(steps: Steps, index: number, row: Row): number[] {
  const pieces: number[] = [];
  if (row.layer === "process" && row.title === "exit" && row.isError) {
    for (let at = index - 1, other; (other = rowAt(steps, at)); at--) {
      if (other.from !== row.from && other.to !== row.from) continue;
      if (isStderr(other)) pieces.push(...other.partOf === undefined ? [at] : []);
      else if (other.from === row.from || other.title === "start") break;
    }
    return pieces.reverse();
  }
  const start = row.kind === "reply" ? row.partner : index;
  const request = rowAt(steps, start);
  if (request?.layer !== "mcp" || request.kind !== "request") return [];
  if (!concernsProblem(request, rowAt(steps, request.partner))) return [];
  for (let at = start! + 1, other; (other = rowAt(steps, at)); at++) {
    if (other.from !== request.to) continue;
    if (other.layer === "process" && other.title === "exit") break;
    if (!isStderr(other) || other.partOf !== undefined) continue;
    // Of requests that are open at once, a piece names only the last.
    const isMeanwhile = request.partner === undefined
      ? other.during !== undefined && hasNoReply(steps, other.during)
      : at < request.partner;
    if (other.during === start || isMeanwhile) pieces.push(at);
  }
  return pieces;
}

function hasNoReply(steps: Steps, index: number): boolean {
  return rowAt(steps, index)?.partner === undefined;
}

export function detailsOf(steps: Steps, index: number): StepDetails | undefined {
  const row = rowAt(steps, index);
  if (!row) return undefined;
  const partner = rowAt(steps, row.partner);
  const exchange = row.layer !== "http"
    ? rowAt(steps, row.carrier)
    : row.kind === "request"
    ? row
    : partner;
  const pieces = isStderr(row) ? [index] : stderrAround(steps, index, row);
  return {
    step: { ...row, index },
    route: [...new Set([row.from, row.to])].map((lane) => steps.lanes[lane]!.name),
    hasPartner: partner !== undefined,
    payload: steps.payloadOf(row),
    http: [exchange, rowAt(steps, exchange?.partner)].flatMap((one) =>
      one ? steps.payloadOf(one) : []
    ),
    stderr: pieces.flatMap((piece) => rowsOf(steps, piece)).slice(-MOST_STDERR_LINES)
      .map((line) => (JSON.parse(steps.payloadOf(line)) as { text: string }).text),
  };
}
