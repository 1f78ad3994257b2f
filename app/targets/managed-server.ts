import type { Session } from "../../client/session.ts";
import { Failure, usage } from "../../failure.ts";
import { closedFailure } from "../../transport/failures.ts";
import { isModule, isServerSource } from "./server-names.ts";
import type { NamedSpec, ServerSpec } from "./server-spec.ts";
import { sourcePathsOf, watchSource } from "./source-watch.ts";
import type { ResolvedTarget } from "./targets.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

export type ServerState = "starting" | "open" | "dead";

/** One server that is kept open. It starts again only when it is told to, as its state is then gone. */
export class ManagedServer implements AsyncDisposable {
  state: ServerState = "starting";
  /** Why it is dead. */
  failure: Failure | undefined;
  isWatching = false;
  /** Known once the spec has been resolved. */
  target: ResolvedTarget | undefined;
  /** Runs whenever `state` has changed, with the session if it is open. */
  onChange: (session?: Session) => void = () => {};
  /** Runs once, when the spec is known to be sound and before the server is first reached. */
  onResolved: () => void = () => {};
  /** Gives the label that it goes by, from the one that its spec suggests. */
  rename: (label: string) => string = (label) => label;
  readonly #workspace: Workspace;
  readonly #spec: ServerSpec;
  readonly #options: ConnectOptions;
  /** What lasts across restarts: the watcher, and a resolved target with its sign-in. */
  readonly #lasting: Workspace;
  #running: { workspace: Workspace; stop: AbortController; session: Promise<Session> } | undefined;

  #isDisposed = false;

  constructor(workspace: Workspace, spec: ServerSpec, options: ConnectOptions = {}) {
    this.#workspace = workspace;
    this.#lasting = workspace.child();
    this.#spec = spec;
    this.#options = options;
  }

  /** Waits for a start that is under way. Rejects with the cause if the server is dead. */
  async session(): Promise<Session> {
    const running = this.#running;
    if (!running) return await this.start();
    const session = await running.session.catch((error) =>
      running === this.#running ? Promise.reject(error) : undefined
    );
    if (!session || running !== this.#running) return await this.session();
    if (session.ended) throw session.ended;
    return session;
  }

  /** Starts the server, after ending it if it runs. */
  start(): Promise<Session> {
    // A caller that still waits, or a file that is saved, must not start what nobody would end.
    if (this.#isDisposed) return Promise.reject(closedFailure());
    const stopping = this.#stop();
    const [workspace, stop] = [this.#workspace.child(), new AbortController()];
    const session = stopping.then(() => this.#open(workspace, stop.signal));
    const running = this.#running = { workspace, stop, session };
    const change = (state: ServerState, detail?: Session | Failure): void => {
      if (running !== this.#running) return;
      this.state = state;
      this.failure = detail instanceof Failure ? detail : undefined;
      this.onChange(detail instanceof Failure ? undefined : detail);
    };
    change("starting");
    session.then((open) => {
      change("open", open);
      return open.whenEnded;
    }, Failure.from).then((failure) => change("dead", failure));
    return session;
  }

  /** False for a server whose source is not on this machine, or is not known. */
  get canWatch(): boolean {
    return this.#sourcePaths().length > 0;
  }

  /** Restarts the server whenever its source is saved. `onSave` runs first. */
  watch(onSave: () => void): void {
    if (!this.canWatch) {
      throw usage("--watch is for a server that is a command or a module.", "Leave it out.");
    }
    this.isWatching = true;
    this.#lasting.resources.use(watchSource(this.#sourcePaths(), () => {
      onSave();
      // The failure is kept in `failure`.
      this.start().catch(() => {});
    }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true;
    await this.#stop();
    await this.#lasting.resources.disposeAsync();
  }

  #sourcePaths(): string[] {
    if (this.target?.kind === "stdio") return sourcePathsOf(this.target);
    const name = "name" in this.#spec ? this.#spec.name ?? "" : "";
    return isModule(name) ? [name] : [];
  }

  async #open(workspace: Workspace, stop: AbortSignal): Promise<Session> {
    // A server in this process is loaded anew. Any other is resolved once, since that may prompt.
    const isInProcess = runsInProcess(this.#spec);
    if (isInProcess || !this.target) {
      const target = await (isInProcess ? workspace : this.#lasting).resolve(
        this.#spec,
        this.#options,
      );
      if (!this.target) this.onResolved();
      this.target = { ...target, label: this.target?.label ?? this.rename(target.label) };
    }
    const signal = AbortSignal.any([workspace.signal, stop]);
    return await workspace.open(this.target, { ...this.#options, signal });
  }

  async #stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (!running) return;
    if (this.state === "starting") running.stop.abort();
    await running.session.catch(() => {});
    await running.workspace.resources.disposeAsync();
  }
}

function runsInProcess(spec: ServerSpec): boolean {
  const { name, config } = spec as NamedSpec;
  const isElsewhere = "url" in spec || "command" in spec || "session" in spec ||
    config !== undefined;
  return !isElsewhere && (name === undefined || isServerSource(name));
}
