/** Puts load on a server, with one call or with the tests of a file. */
import { Failure } from "../failure.ts";
import type { LoadProgress, LoadReport } from "../verify/load/result.ts";
import { runLoad } from "../verify/load/run.ts";
import { hasTeardown } from "../verify/test/format.ts";
import { elicitFrom } from "./calls/elicitation.ts";
import type { Interaction } from "./interaction.ts";
import { type CallSubject, callWork } from "./load/call.ts";
import { type Opening, writeGuard } from "./load/opening.ts";
import { planOf, type PlanOptions } from "./load/plan.ts";
import { placed, type TestsSubject, testsWork } from "./load/tests.ts";
import { Scope } from "./scope.ts";
import { type ConnectOptions, Workspace } from "./workspace.ts";

export interface LoadOptions extends PlanOptions {
  /** The data file. */
  data?: string;
  /** Globs of the tools that may be called though they are not marked read-only. */
  allow?: string[];
  connect?: ConnectOptions;
  onProgress?(progress: LoadProgress): void;
  /** Gets the report before the sessions are closed, which a server that is behind may hold up. */
  onReport?(report: LoadReport): void;
}

const MOST_MESSAGES = 20;

/** What a server or a session has to say, it would say again for every request or session. */
function withoutRepeats(user: Interaction): Interaction {
  const once = (say: (text: string) => void): (text: string) => void => {
    const said = new Set<string>();
    return (text) => {
      if (said.size >= MOST_MESSAGES || said.has(text)) return;
      said.add(text);
      say(text);
    };
  };
  return {
    notice: once((text) => user.notice(text)),
    warn: once((text) => user.warn(text)),
    serverOutput: once((text) => user.serverOutput(text)),
    notification: () => {},
    openUrl: (url) => user.openUrl(url),
    prompts: user.prompts,
  };
}

/** Once the load has begun, whatever ends it gives the report so far. The sessions are its own. */
export async function load(
  outer: Workspace,
  subject: CallSubject | TestsSubject,
  options: LoadOptions = {},
): Promise<LoadReport> {
  const planned = planOf(options);
  outer.drains ||= "suite" in subject && hasTeardown(subject.suite);
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new Failure("interrupted", "Interrupted."));
  const interaction = withoutRepeats(outer.interaction);
  await using workspace = new Workspace({ ...outer.options, interaction, signal: stop.signal });
  outer.signal.addEventListener("abort", interrupt);
  workspace.resources.defer(() => outer.signal.removeEventListener("abort", interrupt));
  if (outer.signal.aborted) interrupt();
  // No person can answer the questions of a run.
  const unattended = workspace.resources.use(
    new Scope({ ...workspace.options, interaction: { ...interaction, prompts: undefined } }),
  );
  const opening: Opening = {
    workspace,
    plan: planned.plan,
    connect: {
      ...options.connect,
      elicit: elicitFrom(unattended, "the server", options.connect?.answers),
      onNotification: () => {},
    },
    data: options.data,
    checkTool: writeGuard(options.allow ?? []),
  };
  const explain = (error: unknown): unknown =>
    "suite" in subject ? placed(error, subject.suite, opening) : error;
  const work = await ("suite" in subject ? testsWork(subject, opening) : callWork(subject, opening))
    .catch((error) => Promise.reject(explain(error)));
  const { secrets } = workspace.trace;
  const report = await runLoad(work, { ...planned, secrets, stop, onProgress: options.onProgress });
  if (report.error) report.error = Failure.from(explain(stop.signal.reason)).toData();
  const safe = secrets.redactValue(report);
  options.onReport?.(safe);
  return safe;
}
