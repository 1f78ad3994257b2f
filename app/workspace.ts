import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { PreparedAnswers } from "../client/answers.ts";
import {
  type Elicit,
  elicitationHandler,
  type Root,
  rootsHandler,
  type Sample,
  samplingHandler,
} from "../client/handlers.ts";
import type { TokenFile } from "../client/oauth/token-file.ts";
import { Session, type SessionOptions } from "../client/session.ts";
import { Failure, usage } from "../failure.ts";
import { onceEach } from "../system/once-each.ts";
import { fileFailure } from "../system/text-file.ts";
import type { Target } from "../transport/target.ts";
import type { Fault } from "../transport/transport.ts";
import { tokenFile } from "./targets/authorization.ts";
import { elicitFrom } from "./calls/elicitation.ts";
import { plannedSampling, type SamplingPlan, samplingPlanFor } from "./models/sampling-plan.ts";
import { Scope } from "./scope.ts";
import type { ServerSpec } from "./targets/server-spec.ts";
import { type ResolvedTarget, type ResolveOptions, resolveTargets } from "./targets/targets.ts";

export interface ConnectOptions extends
  Pick<
    SessionOptions,
    | "protocol"
    | "timeoutMs"
    | "logLevel"
    | "signal"
    | "onNotification"
    | "onStderr"
    | "onRenewal"
    | "extensions"
  > {
  /** The folders to offer as roots. */
  roots?: string[];
  /** Answers to elicitations. Those that they do not cover go to the user. */
  answers?: PreparedAnswers;
  /** Takes the place of both `answers` and the user. */
  elicit?: Elicit;
  /** Offers sampling. */
  sampling?: SamplingPlan;
  /** Offers it too, and takes the place of `sampling`. */
  sample?: Sample;
  /** Messages name the server, since there are others. */
  isOneOfSeveral?: boolean;
}

const WARNINGS_PER_RULE = 5;
let moduleVersions = 0;

function rootAt(folder: string): Root {
  const path = resolve(folder);
  try {
    Deno.statSync(path);
  } catch (error) {
    throw fileFailure("offer", folder, error);
  }
  return { uri: pathToFileURL(path).href, name: basename(path) };
}

function faultWarner(warn: (text: string) => void): (fault: Fault) => void {
  const warned = new Map<Fault["rule"], Set<string>>();
  return ({ rule, message }) => {
    const earlier = warned.getOrInsertComputed(rule, () => new Set());
    if (earlier.has(message) || earlier.size > WARNINGS_PER_RULE) return;
    const isOneTooMany = earlier.add(message).size > WARNINGS_PER_RULE;
    warn(isOneTooMany ? "There are more faults of this kind. mcplab check lists them." : message);
  };
}

/** A workbench opens sessions for as long as it runs, so one that has ended is let go. */
function closerOf(opening: Promise<Session>): () => Promise<void> | undefined {
  let held: Promise<Session> | undefined = opening;
  const close = (): Promise<void> | undefined => held?.then((session) => session.close(), () => {});
  held.then(({ whenEnded }) => whenEnded).then(close).catch(() => {}).then(() => held = undefined);
  return close;
}

/** Reaches servers for one user. Disposing of it closes all that it has opened. */
export class Workspace extends Scope {
  get tokens(): TokenFile {
    return tokenFile(this);
  }

  /** A workspace that is closed by itself, and in which modules start anew. */
  child(signal: AbortSignal = this.signal): Workspace {
    return new Workspace({ ...this.options, signal, moduleVersion: moduleVersions++ });
  }

  async resolve(spec: ServerSpec, options?: ResolveOptions): Promise<ResolvedTarget> {
    return (await resolveTargets(this, [spec], options))[0]!;
  }

  async connect(spec: ServerSpec, options?: ConnectOptions): Promise<Session> {
    return await this.open(await this.resolve(spec, options), options);
  }

  open(target: Target, options?: ConnectOptions): Promise<Session> {
    const opening = Session.open(target, this.sessionOptions(target, options));
    this.resources.defer(closerOf(opening));
    return opening;
  }

  /** Opens all at once. The first that fails ends the others, and is named. */
  openAll(targets: Target[], options: ConnectOptions = {}): Promise<Session[]> {
    const givenUp = new AbortController();
    const signal = AbortSignal.any([options.signal ?? this.signal, givenUp.signal]);
    const isOneOfSeveral = targets.length > 1;
    return Promise.all(
      targets.map((target) =>
        this.open(target, { ...options, signal, isOneOfSeveral }).catch((error) => {
          givenUp.abort();
          const isNamed = isOneOfSeveral && error instanceof Failure;
          throw isNamed
            ? new Failure(error.code, `${target.label}: ${error.message}`, error)
            : error;
        })
      ),
    );
  }

  sessionOptions(target: Target, options: ConnectOptions = {}): SessionOptions {
    const { label, kind } = target;
    const { trace, interaction } = this;
    const { protocol, timeoutMs, logLevel, signal = this.signal, roots = [], answers } = options;
    if (kind === "session" && roots.length > 0) {
      throw usage(
        "A session keeps the roots that it was opened with.",
        "Give --root to mcplab session open, and leave it out here.",
      );
    }
    const server = options.isOneOfSeveral ? label : undefined;
    const sampling = samplingPlanFor(target, options.sampling);
    const onNotification: NonNullable<SessionOptions["onNotification"]> = options.onNotification ??
      ((method, params) =>
        interaction.notification(method, trace.secrets.redactValue(params), server));
    return {
      trace,
      protocol,
      extensions: options.extensions,
      timeoutMs,
      logLevel,
      signal,
      onStderr: options.onStderr,
      onRenewal: options.onRenewal,
      handlers: [
        elicitationHandler(options.elicit ?? elicitFrom(this, label, answers)),
        ...roots.length > 0 ? [rootsHandler(roots.map(rootAt))] : [],
        ...options.sample
          ? [samplingHandler(options.sample)]
          : sampling
          ? [plannedSampling(this, label, sampling)]
          : [],
      ],
      onAdvice: onceEach(this.warn),
      onFault: faultWarner((text) => this.warn(server ? `${server}: ${text}` : text)),
      onTask: (task) => onNotification("notifications/tasks", task),
      onNotification,
    };
  }
}
