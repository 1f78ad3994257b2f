import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { PlainText } from "./plain-text.tsx";

/** A longer text is shown as plain text. */
export const MAX_MARKDOWN_LENGTH = 200_000;

const library = signal<typeof import("./markdown-nodes.tsx") | undefined>(undefined);
let loading: Promise<unknown> | undefined;

/** The plain text shows until the parser has loaded, and stays if it cannot be loaded. */
export function Markdown({ text }: { text: string }): VNode {
  loading ??= import("./markdown-nodes.tsx").then((module) => library.value = module, () => {});
  const loaded = library.value;
  const renderer = useMemo(() => loaded && new loaded.MarkdownRenderer(), [loaded]);
  const nodes = useMemo(
    () => text.length > MAX_MARKDOWN_LENGTH ? undefined : renderer?.render(text),
    [renderer, text],
  );
  return nodes ? <div class="markdown">{nodes}</div> : <PlainText text={text} />;
}
