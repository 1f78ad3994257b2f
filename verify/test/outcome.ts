/** What a step gave, held against its `expect` and drawn on by its `save`. */
import { inputSchemaOf, outputSchemaOf, type ToolInfo } from "../../client/catalog.ts";
import { textOf } from "../../client/content.ts";
import { type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { readUnquoted } from "./unquoted.ts";
import type { Step } from "./format.ts";
import { mismatches } from "./match.ts";
import { fill, fillText, type Scope, valueAt } from "./references.ts";
import { search } from "./regex.ts";
import { type Path, StepFailure } from "./result.ts";

/** By the keys of `expect`. */
export type Facts = JsonObject & {
  text?: string;
  result?: unknown;
  /** The schemas of those facts that have one. */
  schemas?: Record<string, JsonObject | undefined>;
};

const ALWAYS_TEXT = new Set(["text", "answer", "questions"]);
const OTHERS_SHOWN = 5;

export function factsOf(result: JsonObject, tool?: ToolInfo): Facts {
  const text = textOf(result);
  const { content, contents, messages } = result;
  return {
    text,
    // Many servers have no structured result, but JSON as their text.
    result: result.structuredContent ?? tryParseJson(text),
    isError: result.isError === true,
    content,
    contents,
    messages,
    schemas: tool && { with: inputSchemaOf(tool), result: outputSchemaOf(tool) },
  };
}

function noResult(at: Path, { text }: Facts): StepFailure {
  return new StepFailure(at, "There is no structured result, and the text is not JSON.", {
    actual: text,
    hint: at.includes("save") ? "Save $text, or a part of it with $matches." : "Expect its text.",
  });
}

/** `patterns` has its references filled in. */
export function mismatchesIn(patterns: JsonObject, facts: Facts, outer: Path): StepFailure[] {
  return Object.entries(patterns).flatMap(([name, pattern]) => {
    const at = [...outer, name];
    if (name === "result" && facts.result === undefined) return [noResult(at, facts)];
    const spot = { at, name, isText: ALWAYS_TEXT.has(name), schema: facts.schemas?.[name] };
    return mismatches(pattern, facts[name] ?? null, spot);
  });
}

/** Throws the first miss, and names the next few with it. */
export function check(expect: JsonObject, facts: Facts, scope: Scope, at: Path): void {
  const [first, ...others] = mismatchesIn(fill(expect, scope, at, true) as JsonObject, facts, at);
  if (!first) return;
  const details = others.slice(0, OTHERS_SHOWN).map(({ message }) => `Also, ${message}`);
  if (others.length > OTHERS_SHOWN) details.push(`And ${others.length - OTHERS_SHOWN} more.`);
  throw new StepFailure(first.at, first.message, { ...first.evidence, details });
}

export function valuesToSave(
  { save = {} }: Pick<Step, "save">,
  facts: Facts,
  scope: Scope,
  outer: Path,
): [string, unknown][] {
  const { text = "", result } = facts;
  return Object.entries(save).map(([name, source]) => {
    const at = [...outer, "save", name];
    if (source === "$text") return [name, text];
    if (typeof source !== "string") {
      const found = search(fillText(source.$matches, scope, at, RegExp.escape), text, at);
      if (found) return [name, readUnquoted(found[1] ?? found[0], true)];
      throw new StepFailure(at, "text does not match.", { expected: source, actual: text });
    }
    if (result === undefined) throw noResult(at, facts);
    const path = fillText(source, scope, at);
    const value = valueAt(result, path);
    if (value !== undefined) return [name, value];
    throw new StepFailure(at, `The result has no ${path} to save.`, {
      actual: result,
      hint: "A path begins inside the result, as in devices.0.device_id.",
    });
  });
}
