import type { VNode } from "preact";

export function Markdown({ text }: { text: string }): VNode {
  return <p class="prose">{text}</p>;
}
