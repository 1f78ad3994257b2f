/** What has happened in a shell, kept in memory so that it can be saved as a test. */
import { usage } from "../../failure.ts";
import { checkWritable, replaceFile } from "../../system/new-file.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { eventJson, headerJson } from "../../trace/recorder.ts";
import type { Scope } from "../scope.ts";
import type { TestOptions } from "../tests/options.ts";

const MAX_LOG_MB = 128;

export class CallLog {
  readonly #scope: Scope;
  readonly #began = new Date();
  /** Absent beyond the limit. */
  #events: TraceEvent[] | undefined = [];
  #size = 0;

  constructor(scope: Scope) {
    this.#scope = scope;
    scope.resources.defer(scope.trace.subscribe((event) => {
      this.#size += eventJson(event).length;
      if (this.#size > MAX_LOG_MB * 2 ** 20) this.#events = undefined;
      this.#events?.push(event);
    }));
  }

  /** A test starts its server once, so it cannot repeat calls from before a restart. */
  clear(): void {
    [this.#events, this.#size] = [[], 0];
  }

  /** Gives the files that it wrote. A real model's turns need a recording beside the test. */
  async save(path: string, overwrite: boolean, options: TestOptions): Promise<string[]> {
    const events = this.#events?.slice();
    if (!events) {
      throw usage(
        `The calls so far are larger than the limit of ${MAX_LOG_MB} MB.`,
        "Start the shell with --record FILE, and then use mcplab test --from FILE.",
      );
    }
    checkWritable(path, { overwrite });
    const hasModel = events.some((one) => one.type === "model-request" && one.provider !== "mock");
    const recording = hasModel ? `${path.replace(/(?:\.mcp)?\.ya?ml$/, "")}.jsonl` : undefined;
    const { draftTests } = await import("../tests/from.ts");
    const run = { events, began: this.#began.getTime(), recording };
    const { yaml, warnings } = await draftTests(this.#scope, run, path, options);
    if (recording) {
      const lines = [headerJson(this.#began.toISOString()), ...events.map(eventJson)];
      replaceFile(recording, lines.map((line) => `${line}\n`), { overwrite, mode: 0o600 });
    }
    replaceFile(path, yaml, { overwrite });
    warnings.forEach((warning) => this.#scope.warn(warning));
    return recording ? [path, recording] : [path];
  }
}
