/**
 * Starts the process that holds a session. Until the session is open, that process reaches the user
 * through the command that started it, in JSON lines on its stdin and stdout.
 */
import { Failure, type FailureData } from "../../failure.ts";
import { parseJson } from "../../protocol/json.ts";
import { LineSplitter } from "../../system/lines.ts";
import { abortable } from "../../system/timers.ts";
import type { UntimedEvent } from "../../trace/event.ts";
import type { Interaction, Prompts } from "../interaction.ts";
import type { Scope, ScopeOptions } from "../scope.ts";
import { type ClientStreams, readLines } from "../serving/streams.ts";
import { Workspace } from "../workspace.ts";
import { Holder, type SessionPlan, type SessionStatus } from "./holder.ts";

type Opening = { plan: SessionPlan; canPrompt: boolean; isTraced: boolean };
type Answer = { id: number; value?: unknown; failure?: FailureData };
type Report =
  | { show: "notice" | "warn" | "serverOutput" | "openUrl"; text: string }
  | { id: number; prompt: keyof Prompts; args: unknown[] }
  | { event: UntimedEvent }
  | { status: SessionStatus }
  | { failure: FailureData };

/** Stands for a prompt's signal, which cannot be sent. */
const SIGNAL = { isSignal: true };

/** `command` starts a process that calls `holdSession`. The plan, which may hold secrets, is no argument. */
export async function launchHolder(
  scope: Scope,
  command: string[],
  plan: SessionPlan,
): Promise<SessionStatus> {
  const { interaction, trace, signal, settings } = scope;
  const { MCPLAB_SESSION: _default, ...env } = settings.shell as Record<string, string>;
  const child = new Deno.Command(command[0]!, {
    args: command.slice(1),
    env,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
    detached: true,
  }).spawn();
  const stdin = child.stdin.getWriter();
  const send = (value: Opening | Answer): unknown =>
    stdin.write(new TextEncoder().encode(`${JSON.stringify(value)}\n`)).catch(() => {});
  const hangUp = (): unknown => stdin.close().catch(() => {});
  const prompt = ({ id, prompt, args }: Extract<Report, { id: number }>): unknown =>
    Promise.resolve(
      Reflect.apply(
        interaction.prompts![prompt],
        interaction.prompts,
        args.map((one) => JSON.stringify(one) === JSON.stringify(SIGNAL) ? signal : one),
      ),
    )
      .then(
        (value) => send({ id, value }),
        (error) => send({ id, failure: Failure.from(error).toData() }),
      );
  signal.addEventListener("abort", hangUp);
  send({ plan, canPrompt: interaction.prompts !== undefined, isTraced: trace.active });
  const lines = new LineSplitter();
  let failure: FailureData | undefined;
  for await (const chunk of child.stdout) {
    for (const report of lines.push(chunk).map((line) => parseJson(line) as Report)) {
      if ("show" in report) interaction[report.show](report.text);
      else if ("event" in report) trace.emit(report.event);
      else if ("prompt" in report) prompt(report);
      else if ("failure" in report) failure = report.failure;
      else {
        child.unref();
        hangUp();
        return report.status;
      }
    }
  }
  const { code } = await child.status;
  throw failure
    ? Failure.fromData(failure)
    : new Failure("unreachable", `The session's process ended with status ${code}.`);
}

/** The whole life of a holder. */
export async function holdSession(
  streams: ClientStreams,
  options: Omit<ScopeOptions, "interaction">,
): Promise<void> {
  const opening = Promise.withResolvers<Opening>();
  const answers = new Map<number, (answer: Answer) => void>();
  const abandoned = new AbortController();
  let isOpen = false;
  readLines(streams, (line) => {
    const value = line && parseJson(line) as Opening | Answer;
    if (!value) return;
    if ("plan" in value) opening.resolve(value);
    else answers.get(value.id)?.(value);
  }).then(() => {
    if (isOpen) return;
    abandoned.abort();
    opening.reject(new Failure("usage", "No session was described."));
  });
  const { plan, canPrompt, isTraced } = await opening.promise;
  const report = (line: Report): void => streams.write(`${JSON.stringify(line)}\n`);
  const prompts = new Proxy({} as Prompts, {
    get: (_, prompt: keyof Prompts) => async (...given: unknown[]) => {
      const id = answers.size;
      const answer = new Promise<Answer>((resolve) => answers.set(id, resolve));
      report({ id, prompt, args: given.map((one) => one instanceof AbortSignal ? SIGNAL : one) });
      const { value, failure } = await abortable(answer, abandoned.signal);
      if (failure) throw Failure.fromData(failure);
      return value;
    },
  });
  const interaction: Interaction = {
    notice: (text) => isOpen || report({ show: "notice", text }),
    warn: (text) => isOpen ? holder.notice(text) : report({ show: "warn", text }),
    serverOutput: (text) =>
      isOpen ? holder.tell({ mcplab: "notice", text }) : report({ show: "serverOutput", text }),
    openUrl: (text) =>
      isOpen ? holder.notice(`To sign in, open ${text}`) : report({ show: "openUrl", text }),
    notification: () => {},
    get prompts(): Prompts | undefined {
      return canPrompt && !isOpen ? prompts : undefined;
    },
  };
  const signal = AbortSignal.any([abandoned.signal, options.signal ?? []].flat());
  await using workspace = new Workspace({ ...options, trace: undefined, interaction, signal });
  const holder = new Holder(workspace, plan);
  const unsubscribe = isTraced
    ? workspace.trace.subscribe(({ at: _at, ...event }) => report({ event }))
    : undefined;
  try {
    const status = await holder.open();
    isOpen = true;
    unsubscribe?.();
    report({ status });
  } catch (error) {
    return report({ failure: workspace.trace.secrets.redactValue(Failure.from(error).toData()) });
  }
  await holder.untilEnd();
}
