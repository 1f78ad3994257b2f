/** A server's question as prompts on the terminal. */
import * as clack from "@clack/prompts";
import type { ElicitResult } from "@modelcontextprotocol/client";
import process from "node:process";
import { accepted, formOf, webUrl } from "../client/answers.ts";
import type { Elicitation } from "../client/handlers.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { escapeControls, oneLine } from "../report/text.ts";
import { violationsOf } from "../schema/ajv.ts";
import { coerce } from "../schema/coerce.ts";
import { loadPatternEngine } from "../schema/pattern.ts";
import { shapeOf } from "../schema/shape.ts";
import { openInBrowser } from "./browser.ts";

type PromptOptions = { output: typeof process.stderr; signal: AbortSignal };
type Choice = { value: unknown; label: string };

function choicesOf(field: unknown): Choice[] | undefined {
  const { values, titles } = shapeOf(field);
  return values?.map((value) => ({ value, label: oneLine(String(titles?.get(value) ?? value)) }));
}

/** The formats that a form may ask for. Servers refuse an answer that breaks one, and all is lost. */
const FORMATS = new Map<unknown, [RegExp, string]>([
  ["email", [/^[^\s@]+@[^\s@]+$/, "ada@example.com"]],
  ["uri", [/^[a-z][a-z\d+.-]*:\S+$/i, "https://example.com"]],
  ["date", [/^\d{4}-\d\d-\d\d$/, "2026-07-28"]],
  ["date-time", [/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/i, "2026-07-28T09:30:00Z"]],
]);

function problemWith(value: unknown, field: JsonObject): string | undefined {
  const [pattern, example] = FORMATS.get(field.format) ?? [];
  if (pattern && !pattern.test(String(value))) return `Write it like ${example}.`;
  const [violation] = violationsOf(field, value);
  return violation && oneLine(`It ${violation.message}.`);
}

/** `undefined` leaves the field out, and clack's own symbol cancels. */
async function askField(
  name: string,
  field: JsonObject,
  isRequired: boolean,
  options: PromptOptions,
): Promise<unknown> {
  const shape = shapeOf(field);
  const message = oneLine([shape.title ?? name, shape.description].filter(Boolean).join(": ")) +
    (isRequired ? "" : " (optional)");
  const common = { ...options, message };
  const several = choicesOf(shape.items);
  if (several) {
    for (let initialValues: unknown[] = [shape.default ?? []].flat();;) {
      const picked = await clack.multiselect({
        ...common,
        options: several,
        initialValues,
        required: false,
      });
      if (!Array.isArray(picked)) return picked;
      if (picked.length === 0 && !isRequired) return undefined;
      const problem = problemWith(picked, field);
      if (!problem) return picked;
      clack.log.warn(problem, options);
      initialValues = picked;
    }
  }
  const choices = shape.types.includes("boolean")
    ? [{ value: true, label: "Yes" }, { value: false, label: "No" }]
    : choicesOf(field);
  if (choices) {
    // It comes first, so that Enter sends nothing that nobody chose.
    const skip = isRequired ? [] : [{ value: undefined, label: "Leave it out" }];
    return await clack.select<unknown>({
      ...common,
      options: [...skip, ...choices],
      initialValue: shape.default,
    });
  }
  const typed = await clack.text({
    ...common,
    initialValue: shape.default === undefined ? undefined : oneLine(String(shape.default)),
    validate: (text) => {
      if (!text) return isRequired ? "This one is required." : undefined;
      return problemWith(coerce(text, shape), field);
    },
  });
  return typeof typed === "string" && typed !== "" ? coerce(typed, shape) : typed || undefined;
}

export async function askPerson(
  server: string,
  question: Elicitation,
  given: JsonObject,
  signal: AbortSignal,
): Promise<ElicitResult> {
  if (signal.aborted) return { action: "cancel" };
  const options = { output: process.stderr, signal };
  const address = question.mode === "url" ? webUrl(question.url).href : undefined;
  const willing = await clack.confirm({
    ...options,
    message: escapeControls(
      [`${server} asks: ${question.message}`, ...address ? [address] : []].join("\n"),
    ),
    active: address ? "Open it" : "Answer",
    inactive: "Decline",
  });
  if (willing !== true) return { action: willing === false ? "decline" : "cancel" };
  if (address) {
    if (!openInBrowser(address)) {
      clack.log.warn("No browser could be started. Open the address yourself.", options);
    }
    const done = await clack.confirm({
      ...options,
      message: "Have you finished there?",
      active: "Go on",
      inactive: "Cancel",
    });
    return { action: done === true ? "accept" : "cancel" };
  }
  const { properties, required } = shapeOf(formOf(question));
  await loadPatternEngine(formOf(question));
  const values = new Map(Object.entries(given));
  for (const [name, field] of properties) {
    if (values.has(name) || !isObject(field)) continue;
    const value = await askField(name, field, required.includes(name), options);
    if (clack.isCancel(value)) return { action: "cancel" };
    if (value === undefined) continue;
    values.set(name, value);
    violationsOf(field, value, (what) => clack.log.warn(oneLine(`Not checked: ${what}.`), options));
  }
  return accepted(Object.fromEntries(values));
}
