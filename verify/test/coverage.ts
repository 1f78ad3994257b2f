/** Which of the servers' tools the tests have called. */
import type { Session } from "../../client/session.ts";
import { qualifiedName } from "../../protocol/names.ts";

export interface Coverage {
  tools: { total: number; covered: number; missing: string[] };
}

/** Rounded down, so that 100 means all. A run that saw no tool has covered nothing. */
export function percentCovered({ tools: { total, covered } }: Coverage): number {
  return total === 0 ? 0 : Math.floor(1000 * covered / total) / 10;
}

export function isCoveredEnough({ tools: { total, covered } }: Coverage, percent: number): boolean {
  return 100 * covered >= percent * Math.max(1, total) - 1e-9;
}

export class ToolCoverage {
  /** By the name that a server gives itself, which is the same however a file reaches it. */
  readonly #servers = new Map<string, Map<string, boolean>>();

  async list(sessions: Session[], signal: AbortSignal): Promise<void> {
    for (const session of sessions) {
      const isCalled = this.#toolsOf(session);
      for (const { name } of await session.listTools({ signal })) isCalled.getOrInsert(name, false);
    }
  }

  readonly add = (session: Session, tool: string): void => {
    this.#toolsOf(session).set(tool, true);
  };

  result(): Coverage {
    const tools = [...this.#servers].flatMap(([server, isCalled]) =>
      [...isCalled].map(([name, isCovered]) => ({
        name: this.#servers.size > 1 ? qualifiedName(server, name) : name,
        isCovered,
      }))
    );
    const missing = tools.filter(({ isCovered }) => !isCovered).map(({ name }) => name);
    return { tools: { total: tools.length, covered: tools.length - missing.length, missing } };
  }

  #toolsOf({ server, label }: Session): Map<string, boolean> {
    return this.#servers.getOrInsertComputed(server.name || label, () => new Map());
  }
}
