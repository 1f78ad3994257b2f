/** A recording as a sequence diagram: what the terminal, Mermaid, JSON and the page all draw. */
import type { Step } from "../narrator.ts";
import { duration, plural } from "../text.ts";

export interface Lane {
  role: "user" | "model" | "client" | "server" | "app";
  name: string;
}

/** One arrow between two lanes, or one note on a lane. All text is on one line, with its control characters escaped. */
export interface Row {
  /** Its event's place in the recording, from 0. A question or an answer shares a model turn's. */
  event: number;
  at: number;
  layer: Step["layer"] | "user";
  kind: "request" | "reply" | "notification" | "note";
  /** Places in the list of lanes. They are equal for a note. */
  from: number;
  to: number;
  title: string;
  detail: string;
  id?: string;
  method?: string;
  isError?: true;
  /** The row of a request's reply, or of a reply's request. */
  partner?: number;
  /** The time between the two. */
  ms?: number;
  /** Why a request has no reply. "open" is a stream meant to last, "dropped" an ignored probe. */
  outcome?: "unanswered" | "cancelled" | "open" | "dropped";
  /** The row of the HTTP request that carried this message, or the request that it belongs to. */
  carrier?: number;
  /** HTTP that did no more than carry messages, or wait for them. It is drawn only on demand. */
  isRoutine?: true;
  /** The provider, on a row of a model's turn. */
  model?: string;
  /** For stderr: how many rows, from this one on, were written in one piece, if it is several. */
  lines?: number;
  /** For the later rows of such a piece: its first row. */
  partOf?: number;
  /** For stderr: the row of the request during which it was written, or of the crash that followed. */
  during?: number;
  /** In the workbench: the call, the chat turn or the server for which it happened. */
  owner?: string;
}

export interface Summary {
  events: number;
  ms: number;
  requests: number;
  toolCalls: number;
  modelTurns: number;
  tokens: number;
  errors: number;
  unanswered: number;
}

export interface Sequence {
  lanes: Lane[];
  rows: Row[];
  summary: Summary;
}

/** Which recording a page shows. */
export interface About {
  name: string;
  started?: string;
  /** What was wrong with the file, such as a cut-off end. */
  warnings: string[];
}

/** The request that is meant to stay open. */
export const LISTEN = "subscriptions/listen";

const OUTCOMES = {
  unanswered: "no reply",
  cancelled: "cancelled",
  open: "left open",
  dropped: "given up",
};

export function isProblem(row: Row): boolean {
  return row.isError === true || row.outcome === "unanswered";
}

/** A problem, or the request that an error answers. */
export function concernsProblem(row: Row, partner: Row | undefined): boolean {
  return isProblem(row) || row.kind === "request" && partner?.isError === true;
}

export function isStderr({ layer, title }: Row): boolean {
  return layer === "process" && title === "stderr";
}

/** How an exchange ended: a reply's delay, or why there was no reply. */
export function ending({ kind, ms, outcome }: Row): string {
  if (outcome) return OUTCOMES[outcome];
  return kind === "reply" && ms !== undefined ? duration(ms) : "";
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(3)}s`;
}

function nonZeroCounts(counts: Record<string, number>): string[] {
  return Object.entries(counts).filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
}

export function totals({ ms, requests, toolCalls, modelTurns, tokens }: Summary): string[] {
  return [
    duration(ms),
    ...nonZeroCounts({
      "MCP request": requests,
      "tool call": toolCalls,
      "model turn": modelTurns,
      "token": tokens,
    }),
  ];
}

export function problemCounts(
  { errors, unanswered }: Pick<Summary, "errors" | "unanswered">,
): string[] {
  return nonZeroCounts({ "error": errors, "unanswered request": unanswered });
}
