/** What has happened in a shell, kept in memory so that it can be saved as a test. */
import { usage } from "../../failure.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { eventJson } from "../../trace/recorder.ts";
import type { TestOptions } from "../tests/options.ts";
import type { Workspace } from "../workspace.ts";

const MAX_LOG_MB = 128;

export class CallLog {
  readonly #workspace: Workspace;
  readonly #began = new Date();
  /** Absent beyond the limit. */
  #events: TraceEvent[] | undefined = [];
  #size = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    workspace.resources.defer(workspace.trace.subscribe((event) => {
      this.#size += eventJson(event).length;
      if (this.#size > MAX_LOG_MB * 2 ** 20) this.#events = undefined;
      this.#events?.push(event);
    }));
  }

  /** A test starts its server once, so it cannot repeat calls from before a restart. */
  clear(): void {
    [this.#events, this.#size] = [[], 0];
  }

  /** Gives the files that it wrote. Without `overwrite`, a file that exists is added to. */
  async save(path: string, overwrite: boolean, options: TestOptions): Promise<string[]> {
    const events = this.#events?.slice();
    if (!events) {
      throw usage(
        `The calls so far are larger than the limit of ${MAX_LOG_MB} MB.`,
        "Start the shell with --record FILE, and then use mcplab test --from FILE.",
      );
    }
    const { checkSave, draftFor, saveTests } = await import("../tests/save.ts");
    const run = { events, began: this.#began.getTime() };
    const { yaml, warnings } = await draftFor(this.#workspace, run, path, options, overwrite);
    warnings.push(...checkSave(this.#workspace, path, yaml, overwrite).warnings);
    const written = saveTests(this.#workspace, path, yaml, { run, overwrite });
    warnings.forEach((warning) => this.#workspace.warn(warning));
    return written;
  }
}
