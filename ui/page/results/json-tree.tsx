import type { VNode } from "preact";

export function JsonTree({ value }: { value: unknown }): VNode {
  return <pre class="box">{JSON.stringify(value, null, 2)}</pre>;
}
