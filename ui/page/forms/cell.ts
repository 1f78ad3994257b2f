/** What has been entered, as a tree that knows no schema. So it outlasts a change of the schema. */
import { batch, signal } from "@preact/signals";
import { messageOf } from "../../../failure.ts";
import { isObject, parseJson } from "../../../protocol/json.ts";
import { coerce } from "../../../schema/coerce.ts";
import { shapeOf } from "../../../schema/shape.ts";

/** Numbers and JSON stay as they were typed until they are read. */
export type Content =
  | { type: "unset" | "null" }
  | { type: "boolean"; value: boolean }
  | { type: "string" | "number" | "json"; text: string }
  | { type: "array" | "object"; cells: Cell[] };

export type OnProblem = (cell: Cell, message: string) => void;

export const UNSET: Content = { type: "unset" };
const NUMERIC = shapeOf({ type: "number" });
let count = 0;

/** One place in the value. Each has its own signals, so that a keystroke draws one field. */
export class Cell {
  readonly id = `field-${++count}`;
  readonly content = signal<Content>(UNSET);
  readonly key = signal("");
  readonly problems = signal<string[]>([]);
  /** The user wrote its key. It keeps its row even while that key is one that the schema lists. */
  hasOwnKey = false;
  /** How many fields show it. A form that moves on the page is in both places for a moment. */
  fields = 0;
  wantsFocus = false;
  /** Is told of each edit at or below it. */
  onEdit?: () => void;

  constructor(readonly parent?: Cell, key = "", value?: unknown) {
    this.key.value = key;
    this.content.value = contentOf(value, this);
  }

  /** Whether it has a field on the screen, where a problem can be shown. */
  get isDrawn(): boolean {
    return this.fields > 0;
  }

  get cells(): Cell[] {
    const content = this.content.value;
    return "cells" in content ? content.cells : [];
  }

  set(content: Content): void {
    batch(() => {
      this.content.value = content;
      this.#edited();
    });
  }

  setValue(value: unknown): void {
    this.set(contentOf(value, this));
  }

  rename(key: string): void {
    this.hasOwnKey = true;
    this.key.value = key;
    this.#edited();
  }

  /** A cell for each of `keys`, and then the others. A cell that is unset adds nothing to the value. */
  members(keys: string[]): { listed: Cell[]; others: Cell[] } {
    const { cells } = this;
    const byKey = new Map(
      cells.filter((cell) => !cell.hasOwnKey).map((cell) => [cell.key.peek(), cell]),
    );
    const listed = keys.map((key) => byKey.get(key) ?? cells[cells.push(new Cell(this, key)) - 1]!);
    const isListed = new Set(listed);
    const others = cells.filter((cell) =>
      !isListed.has(cell) && (cell.hasOwnKey || cell.content.peek().type !== "unset")
    );
    return { listed, others };
  }

  #edited(): void {
    if (this.problems.peek().length > 0) this.problems.value = [];
    this.onEdit?.();
    if (this.parent) this.parent.#edited();
  }
}

export function contentOf(value: unknown, owner: Cell): Content {
  if (value === undefined) return UNSET;
  if (value === null) return { type: "null" };
  if (typeof value === "boolean") return { type: "boolean", value };
  if (typeof value === "string") return { type: "string", text: value };
  if (Array.isArray(value)) {
    return { type: "array", cells: value.map((item) => new Cell(owner, "", item)) };
  }
  if (!isObject(value)) return { type: "number", text: JSON.stringify(value) };
  const cells = Object.entries(value).map(([key, item]) => new Cell(owner, key, item));
  return { type: "object", cells };
}

export function numberIn(text: string): unknown {
  const value = coerce(text, NUMERIC);
  return typeof value === "string" ? undefined : value;
}

function itemsOf(cells: Cell[], onProblem: OnProblem): unknown[] {
  return cells.map((cell) => {
    if (isBlank(cell)) onProblem(cell, "needs a value");
    return valueOf(cell, onProblem);
  });
}

function entriesOf(cells: Cell[], onProblem: OnProblem): [string, unknown][] {
  const entries = new Map<string, unknown>();
  for (const cell of cells) {
    const key = cell.key.value;
    if (!isBlank(cell)) {
      if (entries.has(key)) onProblem(cell, "is given twice");
      entries.set(key, valueOf(cell, onProblem));
    } else if (cell.hasOwnKey) onProblem(cell, "needs a value");
  }
  return [...entries];
}

export function isBlank(cell: Cell): boolean {
  const content = cell.content.value;
  return content.type === "unset" ||
    (content.type === "json" || content.type === "number") && content.text.trim() === "";
}

/** It is `undefined` for a blank cell, and incomplete if `onProblem` was called. */
export function valueOf(cell: Cell, onProblem: OnProblem = () => {}): unknown {
  const content = cell.content.value;
  if (isBlank(cell)) return undefined;
  switch (content.type) {
    case "boolean":
      return content.value;
    case "string":
      return content.text;
    case "number":
      return numberIn(content.text) ?? onProblem(cell, "is not a number");
    case "json":
      try {
        return parseJson(content.text);
      } catch (error) {
        const isText = /^\s*[^\s"[{]/.test(content.text);
        const cause = isText ? "text needs double quotes" : messageOf(error);
        return onProblem(cell, `is not JSON: ${cause}`);
      }
    case "array":
      return itemsOf(content.cells, onProblem);
    case "object":
      return Object.fromEntries(entriesOf(content.cells, onProblem));
    default:
      return null;
  }
}

export function jsonTextOf(cell: Cell): string {
  const content = cell.content.value;
  return content.type === "json" ? content.text : JSON.stringify(valueOf(cell), null, 2) ?? "";
}
