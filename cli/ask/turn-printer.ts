import type { AgentEvent, AskResult } from "../../agent/events.ts";
import { describeUngrounded, STOP_CAUSES } from "../../agent/wording.ts";
import { duration, escapeControls, oneLine, plural } from "../../report/text.ts";
import type { ModelReply, ToolCall } from "../../trace/conversation.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { notice, printJson, stderr, stdout, warn } from "../output.ts";

const HINTS: Record<keyof typeof STOP_CAUSES, string> = {
  "empty": "Ask again, or try another model.",
  "max-steps": "Raise the limit with --max-steps.",
  "token-budget": "Raise the budget with --max-tokens.",
  "repeat": "Check that the tool's result tells a model what to do next.",
};

export interface PrinterOptions {
  secrets: Secrets;
  json: boolean;
  /** Text goes to stdout as it comes, and with it whatever the model says before a call. */
  stream: boolean;
  /** Whether a refusal came from the user, who then needs no advice. */
  canAsk: boolean;
  /** The trace already shows each call and result, and its lines would break into streamed text. */
  isTraced: boolean;
}

/** Prints one question's calls and results on stderr as they happen, and its answer on stdout. */
export class TurnPrinter {
  readonly #options: PrinterOptions;
  #hasStreamed = false;
  /** White space that may turn out to be the end, or half of a character. */
  #held = "";
  #lastCall: ToolCall | undefined;

  constructor(options: PrinterOptions) {
    this.#options = options;
  }

  readonly onEvent = (event: AgentEvent): void => {
    const { paint } = stderr.style;
    const { isTraced, canAsk } = this.#options;
    switch (event.type) {
      case "text":
        return isTraced ? undefined : this.#stream(event.delta);
      case "reply":
        return this.#endReply(event.reply);
      case "ungrounded":
        return isTraced ? undefined : warn(describeUngrounded(event.call.name, event.names));
      case "call":
        this.#lastCall = event.call;
        if (!isTraced) this.#line(paint.cyan("→"), event.call.name, event.call.arguments);
        return;
      case "result": {
        const { call, message, ms, failure } = event;
        // Results of concurrent calls come in any order.
        const name = call === this.#lastCall ? "" : call.name;
        this.#lastCall = undefined;
        const mark = message.isError ? paint.red("✗") : paint.green("←");
        if (!isTraced || failure) this.#line(mark, name, message.text, duration(ms));
        if (failure) this.#notices([...failure.details, failure.hint ?? ""]);
        return;
      }
      case "not-run":
        this.#line(paint.yellow("✗"), event.call.name, event.message.text);
        if (event.why !== "refused" || canAsk) return;
        return warn(`${event.call.name} may write. To let it run, add --allow ${event.call.name}`);
    }
  };

  finish({ answer, stop, calls, usage }: AskResult): void {
    const { inputTokens, outputTokens } = usage;
    if (this.#options.json) printJson({ answer, stop, calls, usage });
    if (stop !== "answer" && stop !== "interrupted") {
      const [cause, hint] = [STOP_CAUSES[stop], HINTS[stop]];
      stderr.line(`${stderr.style.paint.red("stopped:")} ${cause}, and there is no answer.`);
      notice(hint);
    }
    if (inputTokens > 0) notice(`${plural(inputTokens, "token")} in, ${outputTokens} out`);
  }

  /** Ends the line of streamed text, if one is open. */
  endText(): void {
    if (this.#hasStreamed) stdout.line();
    this.#hasStreamed = false;
    this.#held = "";
  }

  #stream(delta: string): void {
    if (!this.#options.stream || this.#options.json) return;
    const text = this.#hasStreamed ? this.#held + delta : (this.#held + delta).trimStart();
    const ready = text.trimEnd().replace(/[\ud800-\udbff]$/, "");
    this.#held = text.slice(ready.length);
    this.#hasStreamed ||= ready !== "";
    stdout.write(escapeControls(ready));
  }

  #endReply({ text, calls }: ModelReply): void {
    if (this.#hasStreamed || !text.trim()) return this.endText();
    if (calls.length > 0) this.#notices([text.trim()]);
    else if (!this.#options.json) stdout.line(escapeControls(text.trim()));
  }

  #notices(lines: string[]): void {
    for (const line of lines) if (line) notice(this.#options.secrets.redactText(line));
  }

  #line(mark: string, name: string, text: string, time: string = ""): void {
    const { paint, width } = stderr.style;
    const label = oneLine(name, 64);
    // Off a terminal nothing wraps, and a log is of more use with more in it.
    const room = stderr.isTerminal ? Math.max(40, width - label.length - time.length - 5) : 300;
    const detail = oneLine(this.#options.secrets.redactValue(text), room);
    const parts = [mark, label && paint.bold(label), detail, time && paint.dim(time)];
    stderr.line(parts.filter(Boolean).join(" "));
  }
}
