import type { TrustQuestion } from "../app/interaction.ts";
import { Failure } from "../failure.ts";
import { escapeControls } from "../report/text.ts";
import { INTERRUPTED, readLine } from "./line-reader.ts";
import { stderr } from "./output.ts";

/** Nothing is shortened, since what is cut off may be what matters. */
function whole(text: string): string {
  return escapeControls(text.replace(/\s+/g, " "));
}

/** Asks on the terminal whether a project's file may do what `details` say. */
export async function askForTrust(
  { subject, details }: TrustQuestion,
  signal: AbortSignal,
): Promise<boolean> {
  stderr.line(`${stderr.style.paint.yellow("?")} ${whole(subject)} needs your consent.`);
  for (const detail of details) stderr.line(`    ${whole(detail)}`);
  const line = await readLine("  Allow this until it changes? [y/N] ", { signal });
  if (line === INTERRUPTED) throw new Failure("interrupted", "Interrupted.");
  return /^\s*y(?:es)?\s*$/i.test(line ?? "");
}
