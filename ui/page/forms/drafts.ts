/** Keeps what was typed across a reload, in the tab's own storage and without secrets. */
import { isObject, type JsonObject, tryParseJson } from "../../../protocol/json.ts";
import { shapeOf } from "../../../schema/shape.ts";
import { mapSubschemas } from "../../../schema/walk.ts";
import { suggestsSecret } from "../../../trace/secret-names.ts";
import { Cell, type Content, UNSET, valueOf } from "./cell.ts";

interface Draft {
  key: string;
  hasOwnKey: boolean;
  content: Exclude<Content, { cells: Cell[] }> | { type: "array" | "object"; cells: Draft[] };
}

/** The names, at any depth, of the properties that the schema marks as secret. */
export function markedSecrets(root: JsonObject): string[] {
  const names: string[] = [];
  const isMarked = (schema: unknown, depth: number): boolean => {
    const { format, writeOnly, items, extra } = shapeOf(schema, root);
    return format === "password" || writeOnly === true ||
      depth > 0 && [items, extra].some((inner) => inner && isMarked(inner, depth - 1));
  };
  function visit(schema: unknown, [keyword, name]: string[]): void {
    if (keyword === "properties" && isMarked(schema, 2)) names.push(name!);
    if (isObject(schema)) mapSubschemas(schema, visit);
  }
  visit(root, []);
  return names;
}

export function draftOf(root: Cell, marked: ReadonlySet<string>): Draft {
  const isSecret = (name: string): boolean => marked.has(name) || suggestsSecret(name);
  /** As in a list of headers, where one key holds the name and another the value. */
  const namesSecret = (cell: Cell): boolean =>
    /^(?:name|key)$/i.test(cell.key.value) && isSecret(String(valueOf(cell)));

  function kept(cell: Cell): Draft["content"] {
    const content = cell.content.value;
    if (content.type === "json") {
      const value = tryParseJson(content.text);
      if (value !== undefined) return kept(new Cell(undefined, "", value));
      // Text that is not JSON has no keys to go by, so any word of it may be one.
      const hasSecret = content.text.split(/[^\w-]+/).some(isSecret) ||
        [...marked].some((name) => content.text.includes(name));
      return hasSecret ? { type: "unset" } : content;
    }
    if (!("cells" in content)) return content;
    const isPair = content.cells.some(namesSecret);
    const cells = content.type === "array" ? content.cells : content.cells.filter((one) => {
      const key = one.key.value;
      return (one.hasOwnKey || one.content.value !== UNSET) && !isSecret(key) &&
        !(isPair && /^value$/i.test(key));
    });
    return { type: content.type, cells: cells.map(draft) };
  }
  function draft(cell: Cell): Draft {
    return { key: cell.key.value, hasOwnKey: cell.hasOwnKey, content: kept(cell) };
  }
  return draft(root);
}

export function restore(cell: Cell, { key, hasOwnKey, content }: Draft): Cell {
  cell.key.value = key;
  cell.hasOwnKey = hasOwnKey;
  cell.content.value = "cells" in content
    ? { type: content.type, cells: content.cells.map((one) => restore(new Cell(cell), one)) }
    : content;
  return cell;
}

const SAVE_MS = 400;
const waiting = new Map<string, () => Draft>();

function save(): void {
  for (const [key, draft] of waiting) {
    try {
      // If the new draft does not fit, an older one must not come back in its place.
      sessionStorage.removeItem(`mcplab.form.${key}`);
      sessionStorage.setItem(`mcplab.form.${key}`, JSON.stringify(draft()));
    } catch { /* What was typed holds until the next load. */ }
  }
  waiting.clear();
}
addEventListener("pagehide", save);

export function saveSoon(key: string, draft: () => Draft): void {
  if (waiting.size === 0) setTimeout(save, SAVE_MS);
  waiting.set(key, draft);
}

export function savedDraft(key: string): Draft | undefined {
  try {
    const draft: Draft | null = JSON.parse(sessionStorage.getItem(`mcplab.form.${key}`) ?? "null");
    return draft?.content.type === "unset" ? undefined : draft ?? undefined;
  } catch {
    return undefined;
  }
}
