/** Says where what a model is shown now first departs from what it was shown in a recording. */
import { canonicalJson, isObject, jsonIn } from "../../protocol/json.ts";
import type { Message, ToolSpec } from "../../trace/conversation.ts";
import { fitsRedacted } from "../../trace/redacted-match.ts";

export interface Difference {
  /** A sentence without its full stop. */
  what: string;
  details: string[];
}

const BEFORE = 40;
const SHOWN = 200;

function sideBySide(recorded: unknown, now: unknown): string[] {
  const [old = "(absent)", fresh = "(absent)"] = [recorded, now].map((value) =>
    JSON.stringify(value) as string | undefined
  );
  let same = 0;
  while (same < old.length && old[same] === fresh[same]) same++;
  const start = Math.max(old.length, fresh.length) > SHOWN ? Math.max(0, same - BEFORE) : 0;
  const excerpt = (text: string): string =>
    (start > 0 ? "…" : "") + text.slice(start, start + SHOWN) +
    (text.length > start + SHOWN ? "…" : "");
  return [`recorded: ${excerpt(old)}`, `now:      ${excerpt(fresh)}`];
}

function within(recorded: unknown, now: unknown, path: string): [string, string[]] | undefined {
  const areLists = Array.isArray(recorded) && Array.isArray(now);
  if (!areLists && !(isObject(recorded) && isObject(now))) {
    return JSON.stringify(recorded) === JSON.stringify(now)
      ? undefined
      : [path, sideBySide(recorded, now)];
  }
  const [old, fresh] = [recorded, now].map((value) => new Map(Object.entries(value!)));
  for (const key of new Set([...old!.keys(), ...fresh!.keys()])) {
    const step = areLists ? `[${key}]` : path === "" ? key : `.${key}`;
    const found = within(old!.get(key), fresh!.get(key), path + step);
    if (found) return found;
  }
}

function between(subject: string, recorded: unknown, now: unknown): Difference | undefined {
  const [path, details] = within(recorded, now, "") ?? [];
  return details && { what: `${subject} differs${path ? ` at ${path}` : ""}`, details };
}

/** JSON counts by its value, so that the order of its keys does not matter. */
function valueOf(text: string): unknown {
  return jsonIn(text) ?? text;
}

/** What a message tells a model. */
export function contentOf(message: Message): unknown[] {
  if (message.role === "user") return ["user", message.text];
  if (message.role === "assistant") return ["assistant", message.text, message.calls];
  const { name, text, isError, images } = message;
  return ["tool", name, valueOf(text), isError, images];
}

/** Equal for two messages exactly if they tell a model the same. */
export function messageKey(message: Message): string {
  return canonicalJson(contentOf(message));
}

export function messageDifference(recorded: Message, now: Message): Difference {
  if (recorded.role !== "tool" || now.role !== "tool") {
    const subject = recorded.role === "user" && now.role === "user" ? "question" : "conversation";
    return { what: `the ${subject} differs`, details: sideBySide(recorded.text, now.text) };
  }
  const subject = `the result of ${now.name}`;
  const rest = ({ isError, images }: typeof now): unknown => ({ isError, images });
  return between(subject, valueOf(recorded.text), valueOf(now.text)) ??
    between(subject, rest(recorded), rest(now)) ??
    { what: `${subject} differs`, details: sideBySide(recorded.name, now.name) };
}

/** The order of tools does not count. */
export function toolsDifference(
  recorded: readonly ToolSpec[],
  now: readonly ToolSpec[],
): Difference | undefined {
  const offered = new Map(now.map((tool) => [tool.name, tool]));
  for (const tool of recorded) {
    const found = fitsRedacted(tool, offered.get(tool.name))
      ? undefined
      : offered.has(tool.name)
      ? between(`the tool ${tool.name}`, tool, offered.get(tool.name))
      : { what: `the tool ${tool.name} is no longer offered`, details: [] };
    if (found) return found;
    offered.delete(tool.name);
  }
  const [added] = offered.keys();
  return added === undefined ? undefined : { what: `the tool ${added} is new`, details: [] };
}
