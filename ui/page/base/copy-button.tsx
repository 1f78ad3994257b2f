import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const SHOWN_MS = 1500;

/** `text` runs only at a click, since it may be long. */
export function CopyButton(
  { text, label = "Copy" }: { text(): string | Promise<string>; label?: string },
): VNode {
  const [outcome, setOutcome] = useState<"Copied" | "Not copied">();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(await text());
      setOutcome("Copied");
    } catch {
      setOutcome("Not copied");
    }
    setTimeout(() => setOutcome(undefined), SHOWN_MS);
  }
  return (
    <button type="button" class="quiet small" onClick={copy} aria-live="polite">
      <Icon name={outcome === "Copied" ? "check" : "copy"} />
      {outcome ?? label}
    </button>
  );
}
