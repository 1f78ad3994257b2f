/** The process that keeps one session open, and serves the commands that attach to it. */
import type { Session } from "../../client/session.ts";
import { listenForListChanges } from "../../client/subscription.ts";
import { Failure, usage } from "../../failure.ts";
import { type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { type Duplex, LineSocket, listenAt } from "../../system/line-socket.ts";
import { replaceFile } from "../../system/new-file.ts";
import { after } from "../../system/timers.ts";
import {
  type CallerControl,
  type HolderControl,
  isControl,
} from "../../transport/session-socket.ts";
import { isRemote } from "../../transport/target.ts";
import { VERSION } from "../../version.ts";
import { untilStopped } from "../serving/draining.ts";
import { ManagedServer, type ServerState } from "../targets/managed-server.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";
import { CallerTraces } from "./caller-traces.ts";
import { Caller, type HeldSession } from "./caller.ts";
import { Claim, startTimeOf } from "./claim.ts";
import { recordedSpec } from "./recorded-spec.ts";
import { sessionPath, type SessionRecord } from "./store.ts";

export interface SessionPlan {
  name: string;
  spec: ServerSpec;
  connect: ConnectOptions;
  watch?: boolean;
  idleMinutes: number;
  record?: { path: string; overwrite: boolean };
}

export interface SessionStatus {
  name: string;
  pid: number;
  state: ServerState | "unresponsive";
  server: string;
  protocolVersion: string | null;
  idleSeconds: number | null;
}

/** An HTTP server can change its tools, as when it is deployed, with no way to say so. */
const HTTP_TOOLS_MS = 30_000;
const MAX_NOTICES = 20;

export class Holder implements HeldSession {
  readonly secrets: HeldSession["secrets"];
  logLevel: string | undefined;
  readonly #workspace: Workspace;
  readonly #plan: SessionPlan;
  readonly #server: ManagedServer;
  readonly #callers = new Set<Caller>();
  readonly #traces: CallerTraces;
  /** What happened while no command was attached. The next one is told. */
  readonly #notices = new Set<string>();
  readonly #ending = Promise.withResolvers<void>();
  #tools: { byName: Promise<Map<string, JsonObject>>; until: number } | undefined;
  #protocolVersion: string | null = null;
  #lastUsed = Date.now();
  #cancelIdle = (): void => {};

  constructor(workspace: Workspace, plan: SessionPlan) {
    this.#workspace = workspace;
    this.#plan = plan;
    this.secrets = workspace.trace.secrets;
    this.#traces = new CallerTraces(workspace.trace, this.#callers);
    this.#server = new ManagedServer(workspace, plan.spec, {
      ...plan.connect,
      onNotification: (method, params) => this.#onNotification(method, params),
      onStderr: (text) => this.tell({ mcplab: "stderr", text: workspace.redact(text) }),
      onRenewal: () => {
        this.forgetTools();
        this.notice(
          "The server's session had expired, so a new one was opened. Its state is gone.",
        );
        for (const caller of this.#callers) caller.endSubscriptions();
      },
    });
  }

  /** Resolves once commands can attach. The workspace then owns all that was opened. */
  async open(): Promise<SessionStatus> {
    const { settings, resources, trace, warn } = this.#workspace;
    const { name, record, watch } = this.#plan;
    const claim = resources.use(Claim.take(settings, name));
    if (!claim) {
      throw usage(
        `A session called ${name} is open already.`,
        `Use it with --session ${name}, or end it with: mcplab session close ${name}`,
      );
    }
    if (record) {
      const { startRecording } = await import("../../trace/recorder.ts");
      let stopRecording = (): void => {};
      resources.defer(() => stopRecording());
      // A mistyped target must leave no file that the corrected command would refuse to replace.
      this.#server.onResolved = () => {
        stopRecording = startRecording(trace, record.path, {
          overwrite: record.overwrite,
          onFailure: ({ message }) => this.notice(message),
          warn,
        });
      };
    }
    const address = claim.newAddress();
    const listener = await listenAt(address, (socket) => this.#accept(socket));
    resources.defer(() => {
      listener.close();
      for (const caller of this.#callers) caller.close();
    });
    resources.use(this.#server);
    this.#server.onChange = (session) => session && this.#onOpen(session, address);
    await this.#server.start();
    await this.#server.session();
    if (watch) {
      this.#server.watch(() =>
        this.notice(
          `A source file changed, so the server of ${name} was restarted. Its state is gone.`,
        )
      );
    }
    this.#touch();
    return this.#status();
  }

  /** Resolves when the session is closed, has been idle for too long, or is told to stop. */
  async untilEnd(): Promise<void> {
    await Promise.race([this.#ending.promise, untilStopped(this.#workspace)]);
    this.#cancelIdle();
  }

  tell(line: HolderControl): void {
    for (const caller of this.#callers) caller.control(line);
  }

  notice(text: string): void {
    if (this.#callers.size > 0) this.tell({ mcplab: "notice", text });
    else if (this.#notices.size < MAX_NOTICES) this.#notices.add(text);
  }

  session(): Promise<Session> {
    const { name, watch } = this.#plan;
    return this.#server.session().catch((error) => {
      const { code, message, details } = Failure.from(error);
      const how = watch ? "Save its source, or run" : "Run";
      throw new Failure(code, message, {
        details,
        hint: `Its state is gone. ${how}: mcplab session restart ${name}`,
      });
    });
  }

  async findTool(name: string): Promise<JsonObject | undefined> {
    if (!this.#tools || this.#tools.until < Date.now()) {
      const listing = this.session().then((session) => session.listTools());
      this.#tools = {
        // After a failure the caller lists the tools by itself, and gets the cause.
        byName: listing.then(
          (tools) => new Map(tools.toReversed().map((tool) => [tool.name, tool])),
          () => new Map(),
        ),
        until: Date.now() + (isRemote(this.#server.target) ? HTTP_TOOLS_MS : Infinity),
      };
    }
    return (await this.#tools.byName).get(name);
  }

  async askForAllLogs(): Promise<JsonObject> {
    const result = await (await this.session()).request("logging/setLevel", { level: "debug" });
    this.logLevel = this.#plan.connect.logLevel ?? "info";
    return result;
  }

  forgetTools(): void {
    this.#tools = undefined;
  }

  #status(): SessionStatus {
    const idleSeconds = this.#callers.size > 0
      ? 0
      : Math.floor((Date.now() - this.#lastUsed) / 1000);
    const { state, target } = this.#server;
    return {
      name: this.#plan.name,
      pid: Deno.pid,
      state,
      server: target?.label ?? "",
      protocolVersion: this.#protocolVersion,
      idleSeconds,
    };
  }

  #onOpen(session: Session, address: string): void {
    const { label, protocolVersion, serverPid: pid } = session;
    this.#protocolVersion = protocolVersion;
    this.forgetTools();
    const child = pid === undefined ? undefined : { pid, started: startTimeOf(pid) };
    const record: SessionRecord = {
      pid: Deno.pid,
      address,
      label,
      protocolVersion,
      child,
      spec: recordedSpec(this.#plan.spec, this.secrets),
      sampling: this.#plan.connect.sampling,
    };
    replaceFile(
      sessionPath(this.#workspace.settings, this.#plan.name, "json"),
      JSON.stringify(record),
      { overwrite: true, mode: 0o600 },
    );
    for (const caller of this.#callers) {
      caller.notify("notifications/tools/list_changed", {});
      caller.endSubscriptions();
    }
    listenForListChanges(session, ["tools"]);
  }

  #onNotification(method: string, params: JsonObject): void {
    if (method === "notifications/tools/list_changed") this.forgetTools();
    // These are about the holder's own requests.
    if (/^notifications\/(?:subscriptions|progress|cancelled)/.test(method)) return;
    for (const caller of this.#callers) {
      if (method !== "notifications/message" || caller.isWaiting) {
        caller.notify(method, params, { _meta: undefined });
      }
    }
  }

  #touch(): void {
    this.#lastUsed = Date.now();
    this.#cancelIdle();
    this.#traces.update();
    if (this.#callers.size === 0) {
      this.#cancelIdle = after(this.#plan.idleMinutes * 60_000, () => this.#ending.resolve());
    }
  }

  #accept(connection: Duplex): void {
    let caller: Caller | undefined;
    const socket = new LineSocket(connection, (line) => {
      const value = tryParseJson(line);
      const control = isControl(value) ? value as CallerControl : undefined;
      if (control?.mcplab === "attach") caller = this.#attach(socket, control.version);
      else if (control?.mcplab === "trace") {
        if (caller) caller.isTraced = control.isActive;
        this.#traces.update();
      } else if (control) this.#runCommand(control.mcplab, socket);
      else if (caller) this.#traces.workFor(caller, () => caller!.receive(value));
    });
  }

  #attach(socket: LineSocket, version: string): Caller | undefined {
    const { name } = this.#plan;
    const caller = new Caller(socket, this);
    if (version !== VERSION) {
      const failure = usage(
        `The session ${name} was opened by mcplab ${VERSION}, and this is ${version}.`,
        `Close it with mcplab session close ${name}, and then open it again.`,
      );
      caller.control({ mcplab: "failure", failure: failure.toData() });
      caller.close();
      return undefined;
    }
    for (const text of this.#notices) caller.control({ mcplab: "notice", text });
    this.#notices.clear();
    this.#callers.add(caller);
    this.#touch();
    socket.closed.then(() => {
      this.#callers.delete(caller);
      this.#touch();
    });
    return caller;
  }

  async #runCommand(command: string, socket: LineSocket): Promise<void> {
    // The socket stays open until the process ends, which is how its end is waited for.
    if (command === "close") return this.#ending.resolve();
    try {
      if (command === "restart") {
        this.#notices.clear();
        this.tell({
          mcplab: "notice",
          text: `The server of ${this.#plan.name} was restarted. Its state is gone.`,
        });
        this.#touch();
        await this.#server.start();
        await this.#server.session();
      }
      socket.write(JSON.stringify({ status: this.#status() }));
    } catch (error) {
      socket.write(
        JSON.stringify({ failure: this.secrets.redactValue(Failure.from(error).toData()) }),
      );
    }
    socket.close();
  }
}
