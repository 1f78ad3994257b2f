/** The one connection of a shell, which its commands use in turn. */
import { elicitationHandler } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { abortable } from "../../system/timers.ts";
import { isRemote } from "../../transport/target.ts";
import { elicitFrom } from "../calls/elicitation.ts";
import { ManagedServer } from "../targets/managed-server.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import { restartSession } from "../sessions/control.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

export class ShellServer {
  readonly managed: ManagedServer;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, spec: ServerSpec, options: ConnectOptions) {
    this.#workspace = workspace;
    this.managed = workspace.resources.use(new ManagedServer(workspace, spec, options));
  }

  /** Why the server cannot be used, with what to do about it. */
  get failure(): Failure | undefined {
    const { failure } = this.managed;
    return failure && this.#withAdvice(failure);
  }

  get isRemote(): boolean {
    return isRemote(this.managed.target);
  }

  /** Until `command` ends, every request has its Ctrl-C, its timeout and its answers. */
  async sessionFor(
    command: Workspace,
    { timeoutMs, answers }: ConnectOptions = {},
  ): Promise<Session> {
    const { signal, resources } = command;
    const session = await abortable(this.#advised(this.managed.session()), signal);
    const handlers = [elicitationHandler(elicitFrom(command, session.label, answers))];
    resources.use(session.useDefaults({ signal, timeoutMs, handlers }));
    return session;
  }

  /** The server of a lasting session is restarted by the process that holds it. */
  async restart(): Promise<void> {
    const { target } = this.managed;
    if (target?.kind === "session") await restartSession(this.#workspace.settings, target.name);
    await this.#advised(this.managed.start());
  }

  #advised(opening: Promise<Session>): Promise<Session> {
    return opening.catch((error) => Promise.reject(this.#withAdvice(Failure.from(error))));
  }

  #withAdvice({ code, message, details, hint }: Failure): Failure {
    const how = this.managed.isWatching ? "Save its source, or type restart," : "Type restart";
    const advice = `${how} to start it again.`;
    const isCrash = code === "unreachable" && this.managed.target?.kind === "stdio";
    return new Failure(code, message, {
      details,
      hint: isCrash || !hint ? advice : `${hint} ${advice}`,
    });
  }
}
