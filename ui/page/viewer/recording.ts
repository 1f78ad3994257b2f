/** The recording, read from the page's own data blocks. */
import type { About, Row, Sequence } from "../../../report/view/row.ts";
import { StepIndex } from "../../../report/view/step-index.ts";
import { linesIn } from "../base/page-data.ts";
import type { StepSource } from "../timeline/source.ts";

export const run: About & Omit<Sequence, "rows"> = JSON.parse(linesIn("run")[0]!);
const rows: Row[] = linesIn("rows").map((line) => JSON.parse(line));
/** Each event's JSON. It stays text, so no digit is lost and a huge one costs nothing until shown. */
const payloads = linesIn("payloads");

export const source: StepSource = new StepIndex({
  lanes: run.lanes,
  rows,
  first: 0,
  version: 0,
  payloadOf: ({ event }) => payloads[event]!,
});
