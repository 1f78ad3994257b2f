import type { VNode } from "preact";
import { escapeControls, plural } from "../../../report/text.ts";
import type { Finding } from "../../../verify/finding.ts";

const MOST_SHOWN = 50;

/** What `mcplab check` finds in a definition. */
export function Findings({ findings }: { findings: Finding[] }): VNode | null {
  if (findings.length === 0) return null;
  const counts = [...Map.groupBy(findings, ({ severity }) => severity)];
  return (
    <details class="fold">
      <summary>
        Findings of check
        {counts.map(([severity, { length }]) => (
          <span key={severity} class={`badge ${severity}`}>{plural(length, severity)}</span>
        ))}
      </summary>
      <ul class="plain stack">
        {findings.slice(0, MOST_SHOWN).map(({ rule, severity, subject, message, fix }, index) => (
          <li key={index} class={`finding prose ${severity}`}>
            <p>
              <code class="toned">{rule}</code> <code class="soft">{escapeControls(subject)}</code>
            </p>
            <p>{escapeControls(message)}</p>
            <p class="soft">{fix}</p>
          </li>
        ))}
        {findings.length > MOST_SHOWN && (
          <li class="soft">mcplab check lists the other {findings.length - MOST_SHOWN}.</li>
        )}
      </ul>
    </details>
  );
}
