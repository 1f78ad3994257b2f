/** What `inspect NAME` and `call TOOL --help` show of one item. */
import { findItem } from "../app/calls/calls.ts";
import { exampleCall } from "../app/calls/example-call.ts";
import type { Listings, ToolInfo } from "../client/catalog.ts";
import { renderItem } from "../report/catalog.ts";
import type { Invocation } from "./invocation.ts";
import { printJson, stdout } from "./output.ts";
import type { TargetFlags } from "./target-flags.ts";
import { serverSpecs } from "./targets.ts";

/** Without `schemas`, they are shown if they are short. */
export async function showItem(
  invocation: Invocation,
  flags: TargetFlags,
  listings: Partial<Listings>,
  name: string,
  schemas?: boolean,
): Promise<void> {
  const { kind, item } = findItem(listings, name);
  if (flags.json) return printJson(item);
  const example = kind === "tools"
    ? await exampleCall(invocation.workspace, item as ToolInfo, serverSpecs(invocation, flags)[0]!)
    : undefined;
  stdout.line(renderItem(kind, item, stdout.style, { example, schemas }));
}
