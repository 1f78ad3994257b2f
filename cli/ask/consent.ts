import type { ApprovalRequest, Consent } from "../../agent/approval.ts";
import { escapeControls, indent, oneLine } from "../../report/text.ts";
import { stderr } from "../output.ts";
import { INTERRUPTED, readLine } from "../line-reader.ts";

const REPLIES: [RegExp, Consent][] = [
  [/^(?:y|yes|o|once)$/i, "once"],
  [/^(?:a|always)$/i, "always"],
  [/^(?:n|no|)$/i, "no"],
];

/** Shows a call with its arguments in full, and asks on the terminal whether it may run. */
export async function askConsent(
  request: ApprovalRequest,
  onInterrupt: () => void,
): Promise<Consent> {
  const { tool: { info, server }, isRepeat, signal } = request;
  const { paint } = stderr.style;
  const risk = isRepeat ? "was called like this before, and may have had its effect" : "may write";
  const name = `${paint.bold(oneLine(info.name, 100))} of ${oneLine(server.label, 60)}`;
  stderr.line(`${paint.yellow("?")} ${name} ${risk}. The model wants to call it with`);
  stderr.line(indent(escapeControls(JSON.stringify(request.arguments, null, 2)), "    "));
  while (true) {
    const line = await readLine("  Run it? [y] once, [a] always, [N] no: ", { signal });
    if (line === INTERRUPTED && !signal.aborted) onInterrupt();
    if (typeof line !== "string") return "no";
    const [, consent] = REPLIES.find(([reply]) => reply.test(line)) ?? [];
    if (consent) return consent;
  }
}
