import type { Interaction, Prompts } from "../app/interaction.ts";
import type { JsonObject } from "../protocol/json.ts";
import { escapeControls } from "../report/text.ts";
import { openInBrowser } from "./browser.ts";
import { notice, stderr, warn } from "./output.ts";
import { canPrompt, exclusively } from "./prompts.ts";
import { showNotification } from "./server-messages.ts";

/** The user as the terminal reaches them. A prompt's code is loaded when it is first needed. */
export class Terminal implements Interaction {
  readonly notice = notice;
  readonly warn = warn;
  readonly prompts: Prompts | undefined;

  /** A prompt reads Ctrl-C as a key, so no signal is sent, and `onInterrupt` is called instead. */
  constructor(onInterrupt: () => void) {
    this.prompts = !canPrompt() ? undefined : {
      elicit: (server, request, given, signal) =>
        exclusively(async () => {
          const answer = await (await import("./elicitation-form.ts")).askPerson(
            server,
            request,
            given,
            signal,
          );
          if (answer.action === "cancel" && !signal.aborted) onInterrupt();
          return answer;
        }),
      approve: (request) =>
        exclusively(async () =>
          (await import("./ask/consent.ts")).askConsent(request, onInterrupt)
        ),
      sample: (question, signal) =>
        exclusively(async () =>
          (await import("./sampling-prompt.ts")).askForSample(question, signal, onInterrupt)
        ),
      input: (...args) =>
        exclusively(async () => (await import("./input-prompt.ts")).askForInput(...args)),
      trust: (...args) =>
        exclusively(async () => (await import("./trust-prompt.ts")).askForTrust(...args)),
    };
  }

  serverOutput(text: string): void {
    stderr.line(escapeControls(text));
  }

  notification(method: string, params: JsonObject, server?: string): void {
    showNotification(method, params, server ? `${server}: ` : "");
  }

  /** The address is always printed, because no browser may open, or not the right one. */
  openUrl(url: string): void {
    stderr.line(`To sign in, open this address:\n\n  ${escapeControls(url)}\n`);
    notice(`${openInBrowser(url) ? "Waiting for the browser" : "Waiting"}. Ctrl-C stops.`);
  }
}
