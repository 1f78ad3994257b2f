/** One page that holds a whole recording. */
import { selfContainedPage } from "../page.ts";
import type { About, Sequence } from "./row.ts";

/** The page, in pieces. `payloads` has one entry for each event, and `files` are the built viewer. */
export function pagePieces(
  { rows, ...sequence }: Sequence,
  payloads: string[],
  about: About,
  files: Record<string, string>,
): Generator<string> {
  return selfContainedPage("view", files, {
    run: [JSON.stringify({ ...about, ...sequence })],
    rows: rows.values().map((row) => JSON.stringify(row)),
    payloads,
  });
}
