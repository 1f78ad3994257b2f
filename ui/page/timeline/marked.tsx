import type { VNode } from "preact";

/** Beyond this many matches in one text, the rest is not marked. */
const MOST_MARKS = 500;

/** `text` with the matches of `pattern` marked. */
export function Marked({ text, pattern }: { text: string; pattern: RegExp | undefined }): VNode {
  const parts = pattern ? text.split(pattern) : [text];
  const rest = parts.splice(2 * MOST_MARKS).join("");
  return <>{parts.map((part, at) => at % 2 ? <mark key={at}>{part}</mark> : part)}{rest}</>;
}
