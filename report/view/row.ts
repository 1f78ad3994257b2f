/** A recording as a sequence diagram: what the terminal, Mermaid, JSON and the page all draw. */
import type { Step } from "../narrator.ts";
import { duration, plural } from "../text.ts";

export interface Lane {
  role: "user" | "model" | "client" | "server";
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
export function concernsProblem(row: Row, rows: Row[]): boolean {
  return isProblem(row) || row.kind === "request" && rows[row.partner ?? -1]?.isError === true;
}

/** How an exchange ended: a reply's delay, or why there was no reply. */
export function ending({ kind, ms, outcome }: Row): string {
  if (outcome) return OUTCOMES[outcome];
  return kind === "reply" && ms !== undefined ? duration(ms) : "";
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(3)}s`;
}

function counted(counts: Record<string, number>): string[] {
  return Object.entries(counts).filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
}

export function totals({ ms, requests, toolCalls, modelTurns, tokens }: Summary): string[] {
  return [
    duration(ms),
    ...counted({
      "MCP request": requests,
      "tool call": toolCalls,
      "model turn": modelTurns,
      "token": tokens,
    }),
  ];
}

export function troubles({ errors, unanswered }: Summary): string[] {
  return counted({ "error": errors, "unanswered request": unanswered });
}
