/** The calls, errors and latency of each tool in a recording. */
import { asText } from "../../protocol/json.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { RequestPairer, type TracedRequest } from "../../trace/requests.ts";
import type { TextStyle } from "../text-style.ts";
import { tableLines } from "../table.ts";
import { duration, oneLine } from "../text.ts";
import { clip, columns } from "./columns.ts";

export interface ToolFigures {
  server: string;
  tool: string;
  calls: number;
  /** Tool errors and JSON-RPC errors. */
  errors: number;
  unanswered: number;
  /** Of the calls that were answered, from the first request to the last reply. */
  latencyMs: { p50: number; p90: number; p99: number; max: number } | null;
}

type Counts = Omit<ToolFigures, "latencyMs"> & { times: number[] };

const FEWEST_TO_SWEEP = 64;
const SHORTEST_NAME = 12;

function latencyOf(times: number[]): ToolFigures["latencyMs"] {
  const sorted = Float64Array.from(times).sort();
  const at = (percent: number): number =>
    Math.round(sorted[Math.ceil(sorted.length * percent / 100) - 1]! * 100) / 100;
  return times.length > 0 ? { p50: at(50), p90: at(90), p99: at(99), max: at(100) } : null;
}

export class ToolCounts {
  readonly #pairer = new RequestPairer();
  readonly #tools = new Map<string, Counts>();
  #calls: TracedRequest[] = [];
  #sweepAt = FEWEST_TO_SWEEP;

  add(event: TraceEvent): void {
    const begun = this.#pairer.add(event);
    if (begun?.method !== "tools/call" || this.#calls.push(begun) < this.#sweepAt) return;
    // Answered calls are let go, since they hold their results.
    for (const call of this.#calls) if (call.repliedAt !== undefined) this.#count(call);
    this.#calls = this.#calls.filter(({ repliedAt }) => repliedAt === undefined);
    this.#sweepAt = FEWEST_TO_SWEEP + 2 * this.#calls.length;
  }

  /** The most called first. */
  finish(): ToolFigures[] {
    for (const call of this.#calls.splice(0)) this.#count(call);
    return [...this.#tools.values()]
      .map(({ times, ...counts }) => ({ ...counts, latencyMs: latencyOf(times) }))
      .sort((a, b) => b.calls - a.calls);
  }

  #count({ server, params, result, error, wasTurnedAway, at, repliedAt }: TracedRequest): void {
    // Such a request did not run, and is sent again.
    if (wasTurnedAway) return;
    const tool = asText(params.name);
    const counts = this.#tools.getOrInsertComputed(
      JSON.stringify([server, tool]),
      () => ({ server, tool, calls: 0, errors: 0, unanswered: 0, times: [] }),
    );
    counts.calls++;
    if (error || result?.isError === true) counts.errors++;
    if (repliedAt === undefined) counts.unanswered++;
    else counts.times.push(repliedAt - at);
  }
}

/** A narrow terminal gets fewer percentiles, and then shorter names. */
export function toolLines(tools: ToolFigures[], style: TextStyle): string[] {
  if (tools.length === 0) return [];
  const hasSeveral = new Set(tools.map(({ server }) => server)).size > 1;
  const hasUnanswered = tools.some(({ unanswered }) => unanswered > 0);
  const times = style.width >= 80 ? ["p50", "p90", "p99", "max"] as const : ["p50"] as const;
  const figures = [
    ["Calls", "Errors", ...hasUnanswered ? ["No reply"] : [], ...times],
    ...tools.map(({ calls, errors, unanswered, latencyMs }) => [
      ...[calls, errors, ...hasUnanswered ? [unanswered] : []].map(String),
      ...times.map((name) => latencyMs ? duration(latencyMs[name]) : "-"),
    ]),
  ];
  const used = columns(tableLines(figures.map((cells) => ["", ...cells]), style).at(-1)!);
  const names = tools.map(({ server, tool }) =>
    clip(
      oneLine(hasSeveral ? `${server}: ${tool}` : tool),
      Math.max(SHORTEST_NAME, style.width - used),
    )
  );
  return [
    "",
    ...tableLines(["Tool", ...names].map((name, row) => [name, ...figures[row]!]), style),
  ];
}
