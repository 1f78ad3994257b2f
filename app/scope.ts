import { Trace } from "../trace/trace.ts";
import type { Interaction } from "./interaction.ts";
import type { Settings } from "./settings.ts";

export interface ScopeOptions {
  settings: Settings;
  interaction: Interaction;
  trace?: Trace;
  /** Tells all work to stop. */
  signal?: AbortSignal;
  /** Runs before each module of the user's is loaded into this process. */
  beforeUserCode?(): void | Promise<void>;
  /** Scopes with the same version share the state of a module. */
  moduleVersion?: number;
}

/** What a piece of work shares, and what must be closed at its end. */
export class Scope implements AsyncDisposable {
  readonly options: ScopeOptions;
  readonly settings: Settings;
  readonly interaction: Interaction;
  readonly trace: Trace;
  readonly signal: AbortSignal;
  readonly resources: AsyncDisposableStack = new AsyncDisposableStack();
  /** A server that is running has its own limit on the time that it takes to stop. */
  drains = false;

  constructor(options: ScopeOptions) {
    this.settings = options.settings;
    this.interaction = options.interaction;
    this.trace = options.trace ?? new Trace();
    this.signal = options.signal ?? new AbortController().signal;
    this.options = { ...options, trace: this.trace, signal: this.signal };
  }

  readonly redact = (text: string): string => this.trace.secrets.redactText(text);
  readonly notice = (text: string): void => this.interaction.notice(this.redact(text));
  readonly warn = (text: string): void => this.interaction.warn(this.redact(text));

  [Symbol.asyncDispose](): Promise<void> {
    return this.resources.disposeAsync();
  }
}
