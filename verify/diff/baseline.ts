/** Faults of the old catalog. A change against it may be a repair, and no break. */
import { isObject } from "../../protocol/json.ts";
import type { Change } from "./change.ts";
import type { Snapshot } from "./snapshot.ts";

export interface BaselineFault {
  subject: string;
  message: string;
}

/** The errors that `check` would give the old versions of the tools that changed. */
export async function baselineFaults(old: Snapshot, changes: Change[]): Promise<BaselineFault[]> {
  const ofTools = changes.filter(({ item }) => item?.noun === "tool");
  if (old.tools?.length === 0 && ofTools.length > 0) {
    return [{ subject: "server", message: "It lists no tools." }];
  }
  const changed = new Set(ofTools.map(({ item }) => item!.name));
  const tools = (old.tools ?? []).filter(({ name }) => changed.has(name));
  if (tools.length === 0) return [];
  const { toolFindings } = await import("../check/design-rules.ts");
  const untyped = tools
    .filter(({ inputSchema }) => !isObject(inputSchema) || inputSchema.type !== "object")
    .map(({ name }) => ({
      subject: `tool ${name} inputSchema`,
      message: 'Its type is not "object".',
    }));
  const errors = (await toolFindings(tools)).flat().filter(({ severity }) => severity === "error");
  return [...untyped, ...errors.map(({ subject, message }) => ({ subject, message }))];
}
