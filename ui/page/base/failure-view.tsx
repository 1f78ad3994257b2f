import type { ComponentChildren, VNode } from "preact";
import type { FailureData } from "../../../failure.ts";
import { escapeControls } from "../../../report/text.ts";

/** The same diagnosis as in the terminal: the cause, the evidence, and what to do. */
export function FailureView(
  { failure, children }: { failure: Omit<FailureData, "code">; children?: ComponentChildren },
): VNode {
  const { message, details = [], hint } = failure;
  return (
    <div class="remark error stack tight" role="alert">
      <p class="prose">{escapeControls(message)}</p>
      {details.length > 0 && <pre tabIndex={0}>{escapeControls(details.join("\n"))}</pre>}
      {hint && <p class="soft prose">{escapeControls(hint)}</p>}
      {children}
    </div>
  );
}
