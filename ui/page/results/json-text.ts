/** JSON values as text: whole, or short enough for one line. */
import { isObject } from "../../../protocol/json.ts";
import { escapeControls } from "../../../report/text.ts";
import { keysOf } from "./json-nodes.ts";

export function indentedJson(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? "";
}

/** The start of a value's JSON. Its cost does not depend on the size of the value. */
export function preview(value: unknown, width: number): string {
  let text = "";
  function add(item: unknown): void {
    if (!Array.isArray(item) && !isObject(item)) {
      text += JSON.stringify(typeof item === "string" ? item.slice(0, width) : item);
      return;
    }
    const isList = Array.isArray(item);
    text += isList ? "[" : "{";
    for (const [index, member] of (isList ? item : keysOf(item)).entries()) {
      if (text.length > width) return;
      if (index > 0) text += ", ";
      add(member);
      if (isList) continue;
      text += ": ";
      add(item[member]);
    }
    text += isList ? "]" : "}";
  }
  add(value);
  return escapeControls(text.length > width ? `${text.slice(0, width).toWellFormed()}…` : text);
}

/** Finds `query` as it was typed, in upper or lower case. */
export function patternFor(query: string): RegExp | undefined {
  return query ? new RegExp(RegExp.escape(query), "i") : undefined;
}
