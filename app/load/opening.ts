/** What a call and a test file both need before the load begins. */
import { matching, type OfferedTool } from "../../agent/toolbox.ts";
import { isReadOnly, type ToolInfo } from "../../client/catalog.ts";
import { usage } from "../../failure.ts";
import { shellWord } from "../../report/text.ts";
import type { LoadPlan } from "../../verify/load/result.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

export interface Opening {
  /** Its signal ends the run. */
  workspace: Workspace;
  plan: LoadPlan;
  connect: ConnectOptions & Required<Pick<ConnectOptions, "elicit">>;
  data?: string;
  checkTool(tool: Pick<OfferedTool, "info" | "server">): void;
}

const OPENED_AT_ONCE = 8;

/** Refuses a tool that may write, unless one of the globs allows it. */
export function writeGuard(allow: string[]): Opening["checkTool"] {
  const isAllowed = matching(allow);
  const passed = new WeakSet<ToolInfo>();
  return ({ info, server }) => {
    if (isReadOnly(info) || passed.has(info)) return;
    if (!isAllowed({ info, server, spec: info })) {
      throw usage(
        `${info.name} is not marked read-only, and a load run would call it many times.`,
        `If the server's data may change, add --allow ${shellWord(info.name)}.`,
      );
    }
    passed.add(info);
  };
}

/** A few at a time, since each may start a process. */
export async function openMore<Item>(count: number, open: () => Promise<Item>): Promise<Item[]> {
  const opened: Item[] = [];
  while (opened.length < count) {
    const length = Math.min(OPENED_AT_ONCE, count - opened.length);
    opened.push(...await Promise.all(Array.from({ length }, open)));
  }
  return opened;
}
