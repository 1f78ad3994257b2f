/** One app in its sandbox, hosted by the official bridge. */
import "./no-eval.ts";
import { type JSONRPCMessage, ProtocolError } from "@modelcontextprotocol/client";
import {
  AppBridge,
  getViewDisplayModes,
  type McpUiDisplayMode,
  type McpUiHostContext,
  type McpUiToolResultNotification,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { effect, type Signal, signal } from "@preact/signals";
import { blockedProblem } from "../../../../app/apps/blocked.ts";
import { textOf } from "../../../../client/content.ts";
import { asText, isObject, type JsonObject, withDoubles } from "../../../../protocol/json.ts";
import { oneLine } from "../../../../report/text.ts";
import type { AppProblem } from "../../../../trace/event.ts";
import { VERSION } from "../../../../version.ts";
import type { AppStart } from "../../../server/open-app.ts";
import type { Theme } from "../../base/theme.tsx";
import { AppLink } from "./app-link.ts";
import { DISPLAY_MODES, hostContext, TALLEST_INLINE } from "./host-context.ts";

const START_SECONDS = 5;
const TEARDOWN_MS = 1000;
const MOST_PROBLEMS = 50;
const LONGEST_PROBLEM = 1000;

/** A link or a message that waits for the user. */
export interface Offer {
  kind: "link" | "message";
  text: string;
  settle(isTaken: boolean): void;
}

/** What the user can switch. */
export interface Appearance {
  theme: Signal<Theme>;
  mode: Signal<McpUiDisplayMode>;
  /** Once the user has chosen a mode, the app can change it only while it has the focus. */
  isModeChosen: boolean;
}

class WatchedTransport extends PostMessageTransport {
  onSend?: (message: JSONRPCMessage) => void;

  override send(...given: Parameters<PostMessageTransport["send"]>): Promise<void> {
    this.onSend?.(given[0]);
    return super.send(...given);
  }
}

export class RunningApp {
  readonly start: AppStart;
  readonly isReady: Signal<boolean> = signal(false);
  readonly problems: Signal<AppProblem[]> = signal([]);
  readonly offers: Signal<Offer[]> = signal([]);
  /** What it last wanted the model to know. */
  readonly modelContext: Signal<string> = signal("");
  readonly modes: Signal<McpUiDisplayMode[]> = signal(DISPLAY_MODES);
  /** It has asked to be closed. */
  onDone?: () => void;
  readonly #frame = document.createElement("iframe");
  readonly #appearance: Appearance;
  readonly #link: AppLink;
  readonly #bridge: AppBridge;
  readonly #cleanups: (() => void)[] = [];
  #stage: "sandbox" | "loaded" | "asked" = "sandbox";
  #lateness: AppProblem | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(start: AppStart, place: HTMLElement, appearance: Appearance) {
    this.start = withDoubles(start) as AppStart;
    this.#appearance = appearance;
    this.#link = new AppLink(start.id);
    const frame = Object.assign(this.#frame, {
      title: `The app of ${oneLine(start.tool.name, 80)}`,
    });
    frame.sandbox.add("allow-scripts", "allow-same-origin", "allow-forms");
    frame.allow = start.mayWriteClipboard ? "clipboard-write" : "";
    frame.src = start.url;
    place.append(frame);

    const permissions = start.mayWriteClipboard ? { clipboardWrite: {} } : {};
    const bridge = this.#bridge = new AppBridge(null, { name: "mcplab", version: VERSION }, {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
      sandbox: { csp: start.domains, permissions },
    }, { hostContext: this.#context() });
    bridge.addEventListener("sandboxready", () => {
      this.#stage = "loaded";
      this.#awaitStart();
      bridge.sendSandboxResourceReady({ html: start.html, csp: start.domains, permissions });
    });
    this.#answerRequests();
    this.#follow();
    start.problems.forEach((problem) => this.#report(problem));
    this.#awaitStart();
    const transport = new WatchedTransport(frame.contentWindow!, frame.contentWindow!);
    transport.onSend = (message) => this.#onMessage("host", message);
    bridge.connect(transport);
  }

  /** The app gets a moment to save its work. Meanwhile its frame is kept outside the view. */
  async close(): Promise<void> {
    const frame = this.#frame;
    frame.hidden = true;
    clearTimeout(this.#timer);
    for (const offer of this.offers.value) offer.settle(false);
    const body: HTMLElement & { moveBefore?(node: Node, child: null): void } = document.body;
    if (frame.isConnected) body.moveBefore?.(frame, null);
    if (this.isReady.value) {
      this.isReady.value = false;
      await this.#bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => {});
    }
    this.#cleanups.forEach((cleanup) => cleanup());
    frame.remove();
    await this.#link.close();
    await this.#bridge.close();
  }

  #context(): McpUiHostContext {
    const { theme, mode } = this.#appearance;
    const toolInfo = { tool: this.start.tool } as McpUiHostContext["toolInfo"];
    return { ...hostContext(this.#frame, theme.value, mode.value), toolInfo };
  }

  #follow(): void {
    const [bridge, frame, { start }] = [this.#bridge, this.#frame, this];
    const tell = (): void => {
      const context = this.#context();
      frame.style.colorScheme = context.theme!;
      // A frame in a hidden pane has no size to tell.
      if (this.isReady.value && frame.clientWidth > 0) bridge.setHostContext(context);
    };
    const sizes = new ResizeObserver(tell);
    sizes.observe(frame);
    const listener = ({ source, data }: MessageEvent): void => {
      if (source === frame.contentWindow) this.#onMessage("app", data);
    };
    addEventListener("message", listener);
    this.#cleanups.push(
      effect(tell),
      () => sizes.disconnect(),
      () => removeEventListener("message", listener),
    );
    bridge.onerror = ({ message }) => this.#report({ text: `A message failed: ${message}` });
    bridge.addEventListener("requestteardown", () => this.onDone?.());
    bridge.addEventListener("sizechange", ({ height }) => {
      if (height === undefined || this.#appearance.mode.value !== "inline") return;
      frame.style.setProperty("--height", `${Math.min(Math.ceil(height), TALLEST_INLINE)}px`);
    });
    bridge.addEventListener("initialized", () => {
      clearTimeout(this.#timer);
      this.problems.value = this.problems.value.filter((one) => one !== this.#lateness);
      const listed = getViewDisplayModes(start.meta, bridge.getAppCapabilities());
      const modes = DISPLAY_MODES.filter((mode) => listed?.includes(mode) ?? true);
      this.modes.value = [...new Set(["inline" as const, ...modes])];
      if (!modes.includes(this.#appearance.mode.value)) this.#appearance.mode.value = "inline";
      this.isReady.value = true;
      bridge.sendToolInput({ arguments: start.arguments });
      bridge.sendToolResult(start.result as McpUiToolResultNotification["params"]);
    });
  }

  #answerRequests(): void {
    const bridge = this.#bridge;
    const forward = (method: string) =>
    async <Result>(
      params: JsonObject | undefined,
      { mcpReq }: { mcpReq: { signal: AbortSignal } },
    ): Promise<Result> => {
      const reply = await this.#link.ask(method, params ?? {}, mcpReq.signal);
      if ("result" in reply) return reply.result as Result;
      throw new ProtocolError(Number(reply.error.code), reply.error.message, reply.error.data);
    };
    bridge.oncalltool = forward("tools/call");
    bridge.onreadresource = forward("resources/read");
    bridge.onlistresources = forward("resources/list");
    bridge.onlistresourcetemplates = forward("resources/templates/list");
    bridge.onopenlink = ({ url }) => {
      const { protocol, href = "" } = URL.parse(url) ?? {};
      if (protocol === "http:" || protocol === "https:") return this.#offer("link", href);
      this.#report({ text: `The link ${url} was refused, since it is no http or https address.` });
      return Promise.resolve({ isError: true });
    };
    bridge.onmessage = ({ content }) => this.#offer("message", textOf({ content }));
    bridge.onupdatemodelcontext = ({ content = [], structuredContent }) => {
      const structured = structuredContent && JSON.stringify(structuredContent);
      this.modelContext.value = [textOf({ content }), structured].filter(Boolean).join("\n");
      return Promise.resolve({});
    };
    bridge.onrequestdisplaymode = ({ mode }) => {
      const appearance = this.#appearance;
      const mayChange = !appearance.isModeChosen || document.activeElement === this.#frame;
      if (mayChange && this.isReady.value && this.modes.value.includes(mode)) {
        appearance.mode.value = mode;
      }
      return Promise.resolve({ mode: appearance.mode.value });
    };
  }

  /** A second one is refused while the first waits, so that nothing changes under the user's click. */
  async #offer(kind: Offer["kind"], text: string): Promise<{ isError?: true }> {
    const { offers } = this;
    if (!text.trim() || offers.value.some((one) => one.kind === kind)) return { isError: true };
    const isTaken = await new Promise<boolean>((settle) =>
      offers.value = [...offers.value, { kind, text, settle }]
    );
    offers.value = offers.value.filter((one) => one.kind !== kind);
    return isTaken ? {} : { isError: true };
  }

  #onMessage(from: "app" | "host", message: unknown): void {
    const { method, error, mcplabReport: report } = isObject(message) ? message : {} as JsonObject;
    if (typeof method === "string" && method.startsWith("ui/notifications/sandbox-")) return;
    if (isObject(report)) return this.#onReport(report);
    if (method === "ui/initialize") this.#stage = "asked";
    if (!this.#link.recordMessage(from, message)) {
      this.#report({ text: "The app sends so many messages that the timeline leaves some out." });
    }
    // The timeline has this one as a message already.
    if (from === "host" && isObject(error)) {
      this.#show({ text: `A request of the app got error ${error.code}: ${error.message}` });
    }
  }

  #onReport({ error, directive, blocked, sample = "" }: JsonObject): void {
    const problem = error === undefined
      ? blockedProblem(
        { directive: String(directive), blocked: String(blocked), sample: String(sample) },
        { host: location.origin, sandbox: new URL(this.start.url).origin },
      )
      : { text: `A script of the app failed: ${asText(error)}` };
    if (problem) this.#report(problem);
  }

  #awaitStart(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const hint = {
        sandbox: `Its sandbox at ${new URL(this.start.url).origin} did not load. ` +
          "If you forward the workbench's port, forward this one too.",
        loaded:
          "It gets no input and no result until it sends ui/initialize, as App.connect() does.",
        asked: "It sent ui/initialize, but no ui/notifications/initialized after the reply.",
      }[this.#stage];
      const text = `The app has not initialized after ${START_SECONDS} seconds.`;
      this.#lateness = this.#report({ text, hint }) ?? this.#lateness;
    }, START_SECONDS * 1000);
  }

  /** Gives the problem as it is shown, unless it is there already or there are too many. */
  #show(given: AppProblem): AppProblem | undefined {
    const [problem, shown] = [
      { ...given, text: oneLine(given.text, LONGEST_PROBLEM) },
      this.problems.value,
    ];
    if (shown.length >= MOST_PROBLEMS || shown.some(({ text }) => text === problem.text)) return;
    this.problems.value = [...shown, problem];
    return problem;
  }

  #report(given: AppProblem): AppProblem | undefined {
    const problem = this.#show(given);
    if (problem) this.#link.record({ problem });
    return problem;
  }
}
