/** The steps of a page's diagram, and what a page can ask about them. */
import type { TraceEvent } from "../../trace/event.ts";
import type { Lane, Row } from "./row.ts";

/** The rows of a recording, or those that a live timeline still holds. */
export interface Steps {
  readonly lanes: readonly Lane[];
  readonly rows: readonly Row[];
  /** The number of `rows[0]`. */
  readonly first: number;
  /** Changes whenever the rows do. */
  readonly version: number;
  payloadOf(row: Row): string;
}

export const LARGEST_WINDOW = 1000;
export const LONGEST_SEARCH = 1000;

export const LAYERS = ["model", "mcp", "app", "process", "note", "http"] as const;
export type Layer = typeof LAYERS[number];

export interface Filter {
  search: string;
  hiddenLayers: Layer[];
  lane?: number;
  method?: string;
  onlyProblems: boolean;
  /** A step that is shown although the rest hides it. */
  also?: number;
}

export const NO_FILTER: Filter = { search: "", hiddenLayers: ["http"], onlyProblems: false };

/** `index` is a step's number, and `place` counts the steps that a filter shows. */
export interface Position {
  index: number;
  place: number;
}

export interface NumberedRow extends Row {
  index: number;
}

export interface ShownStep extends NumberedRow {
  /** The lanes that work on a request just before this step, and just after it. */
  busy: [before: number[], after: number[]];
  /** Where it lies in the overview, from 0 to 1. */
  share: number;
  /** It is a request whose reply is an error. */
  hasFailed?: true;
}

/** Stretches of the overview, in thousandths of its width. */
export type Track = [start: number, length: number][];

/** What is true of all the steps, whatever the filter. */
export interface Survey {
  steps: number;
  errors: number;
  unanswered: number;
  /** Those in use, from left to right. */
  lanes: (Lane & { lane: number })[];
  layers: Layer[];
  methods: string[];
  tracks: Record<"error" | "model" | "mcp", Track>;
}

export interface WindowRequest {
  filter: Filter;
  /** The first place that is wanted. Without it, the last steps are given. */
  place?: number;
  count: number;
  /** Where a step stood before. The window moves with it if earlier steps came or went. */
  anchor?: Position;
}

export interface StepWindow {
  survey: Survey;
  /** How many steps the filter shows, and how many of those match it. */
  total: number;
  matches: number;
  /** By how many places the anchor has moved. */
  shift: number;
  place: number;
  steps: ShownStep[];
}

export type Target =
  | { to: "index"; index: number }
  | { to: "neighbour"; from?: number; by: number }
  | { to: "problem"; from?: number; by: number }
  | { to: "share"; share: number }
  | { to: "owner"; owner: string };

export interface FoundStep {
  step: NumberedRow;
  /** Its place, or else the one that it would have. */
  place: number;
  isHidden: boolean;
}

export interface StepDetails {
  step: NumberedRow;
  /** The names of its lanes. */
  route: string[];
  hasPartner: boolean;
  payload: string;
  /** The payloads of its HTTP request and response. */
  http: string[];
  /** For a piece of stderr its lines, and for a failure what the server wrote meanwhile. */
  stderr: string[];
}

/** What the page shows of an event in full, and searches. A message stands as it was sent. */
export function payloadOf(event: TraceEvent): string {
  if (event.type === "message") return event.text ?? JSON.stringify(event.message ?? null);
  const { at: _at, type: _type, ...fields } = event;
  return JSON.stringify(fields);
}

export function rowAt({ rows, first }: Steps, index: number | undefined): Row | undefined {
  return index === undefined || index < first ? undefined : rows[index - first];
}

/** The rows that one step stands for: several for a piece of stderr, and otherwise its own. */
export function rowsOf({ rows, first }: Steps, index: number): Row[] {
  const start = index - first;
  return rows.slice(start, start + (rows[start]!.lines ?? 1));
}

/** HTTP that matters by itself goes with the messages. */
export function layerOf({ layer, isRoutine }: Row): Layer {
  return layer === "user" ? "model" : layer === "http" && !isRoutine ? "mcp" : layer;
}

/** The first of `length` places that has been reached, or else `length`. */
export function firstReached(length: number, isReached: (place: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
