/** The workbench's load run. It has its own sessions and trace, so the timeline gets none of it. */
import { pageFiles } from "mcplab/page-files";
import { z } from "zod";
import { argumentViolations } from "../../app/calls/items.ts";
import type { load, LoadOptions } from "../../app/load.ts";
import { Workspace } from "../../app/workspace.ts";
import { entriesOf } from "../../client/catalog.ts";
import { Failure, usage } from "../../failure.ts";
import type { Violation } from "../../schema/violation.ts";
import { Trace } from "../../trace/trace.ts";
import type { LoadView } from "../state.ts";
import { action, found, jsonObject } from "./action.ts";
import type { Context } from "./context.ts";
import type { Servers } from "./servers.ts";
import type { Tests } from "./tests.ts";

const positive = z.number().positive().optional();
const whole = z.int().positive().optional();
const atLeastZero = z.number().min(0).optional();
const OPTIONS = z.object({
  concurrency: whole,
  sessions: whole,
  rate: positive,
  duration: positive,
  warmup: atLeastZero,
  ramp: z.boolean().optional(),
  maxP99: positive,
  maxErrors: atLeastZero,
  allow: z.array(z.string()),
});

type Subject = Parameters<typeof load>[1];

export class Load {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #tests: Tests;
  #view: LoadView | undefined;
  #stop = new AbortController();
  #ended: Promise<void> = Promise.resolve();

  readonly actions = {
    loadTool: action(
      { serverId: z.string(), name: z.string(), arguments: jsonObject, options: OPTIONS },
      async ({ serverId, name, arguments: whole, options }): Promise<Violation[]> => {
        const { tools } = this.#servers.catalogOf(serverId);
        const entry = found(entriesOf({ tools }).find((one) => one.name === name), "tool");
        const violations = await argumentViolations(entry, whole);
        if (violations.length > 0) return violations;
        const { managed, options: connect } = this.#servers.get(serverId);
        const target = found(managed.target, "server");
        this.#begin(name, { target, tool: name, given: { whole } }, { ...options, connect });
        return [];
      },
    ),
    loadTests: action(
      { path: z.string(), runs: z.array(z.string()), options: OPTIONS },
      async ({ options, ...file }) => {
        const files = await this.#tests.files();
        files.folder.read();
        this.#begin(file.path, { suite: files.asShown(file) }, options);
      },
    ),
    stopLoad: action({}, () => this.#stop.abort()),
    loadPage: action({}, async () => {
      const { loadPage } = await import("../../report/load.ts");
      const report = found(this.#view?.report, "report");
      return new Response([...loadPage(report, await pageFiles("load"))].join(""));
    }),
  };

  constructor(context: Context, servers: Servers, tests: Tests) {
    [this.#context, this.#servers, this.#tests] = [context, servers, tests];
    context.workspace.resources.defer(() => (this.#stop.abort(), this.#ended));
  }

  #begin(name: string, subject: Subject, options: LoadOptions): void {
    if (this.#view?.isRunning) throw usage("A load run is under way.", "Wait for it, or stop it.");
    const context = this.#context;
    const view: LoadView = this.#view = { id: "load", subject: name, isRunning: true, remarks: [] };
    const update = (fields: Partial<LoadView>): void =>
      context.store.set("load", Object.assign(view, fields));
    const remark = (text: string): void => update({ remarks: [...view.remarks, text] });
    const { signal } = this.#stop = new AbortController();
    const { options: own } = context.workspaceFor("load", { notice: remark, warn: remark }, signal);
    const workspace = new Workspace({ ...own, trace: new Trace(context.workspace.trace.secrets) });
    update({});
    this.#ended = import("../../app/load.ts").then(({ load }) =>
      load(workspace, subject, {
        ...options,
        onProgress: (progress) => update({ progress }),
        onReport: (report) => update({ report, progress: undefined }),
      })
    ).then(
      () => update({ isRunning: false }),
      (error) => {
        const failure = signal.aborted ? undefined : context.failureData(Failure.from(error));
        update({ isRunning: false, failure });
      },
    );
  }
}
