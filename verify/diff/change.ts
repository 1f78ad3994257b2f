import { diffArrays } from "diff";
import { revealed } from "../../schema/hidden-text.ts";

/** The gravest first. */
export const CHANGE_SEVERITIES = ["breaking", "notable", "safe"] as const;
export type ChangeSeverity = typeof CHANGE_SEVERITIES[number];

export interface Change {
  severity: ChangeSeverity;
  /** The item, and the place in it: `tool search input.filter.tags[]`. */
  subject: string;
  message: string;
  /** The message without what is particular to this place, where there is such a thing. */
  fact?: string;
  /** The listed item that it is in. The subject starts with these two. */
  item?: { noun: string; name: string };
  /** What decides its place among the changes of its severity. */
  kind?: "hidden-text" | "listing" | "key" | "undecided" | "wording";
}

export type Verdict = Omit<Change, "subject">;

/** Beyond this, the two texts are shown whole: the cost grows with its square. */
const MAX_CHANGED_WORDS = 300;
const CONTEXT_WORDS = 6;

function wordsOf(text: string): string[] {
  return revealed(text).text.match(/\S+/g) ?? [];
}

/** A model reads these words, so a change is notable. It is marked `[-old-] {+new+}`. */
export function wordChange(what: string, before: string, after: string): Verdict {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  if (old.join(" ") === now.join(" ")) {
    return { severity: "safe", message: `The ${what} changed in white space only.` };
  }
  const runs = diffArrays(old, now, { maxEditLength: MAX_CHANGED_WORDS }) ??
    [{ value: old, removed: true, added: false }, { value: now, removed: false, added: true }];
  const kept = runs.filter(({ value }) => value.length > 0);
  const marked = kept.map(({ value, added, removed }) => {
    if (added || removed) return added ? `{+${value.join(" ")}+}` : `[-${value.join(" ")}-]`;
    if (value.length <= 3 * CONTEXT_WORDS) return value.join(" ");
    return [...value.slice(0, CONTEXT_WORDS), "…", ...value.slice(-CONTEXT_WORDS)].join(" ");
  });
  const edits = marked.filter((_, index) => kept[index]!.added || kept[index]!.removed);
  return {
    severity: "notable",
    message: `The ${what} changed: ${marked.join(" ")}`,
    fact: `The ${what} changed: ${edits.join(" ")}`,
    kind: revealed(after).hidden.length > 0 ? "hidden-text" : "wording",
  };
}

/** Each side is a text, or missing. */
export function transition(name: string, before?: string, after?: string): string {
  if (before === undefined) return `${name} was added${after === "set" ? "" : `: ${after}`}.`;
  if (after === undefined) {
    return `${name} was removed${before === "set" ? "" : ` (it was ${before})`}.`;
  }
  return before === after ? `${name} changed.` : `${name} changed from ${before} to ${after}.`;
}
