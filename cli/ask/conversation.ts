import { specsOf } from "../../agent/toolbox.ts";
import type { Agent } from "../../agent/agent.ts";
import { EXIT_CODES } from "../../failure.ts";
import { oneLine, plural } from "../../report/text.ts";
import type { Invocation } from "../invocation.ts";
import { notice, showFailure, stderr } from "../output.ts";
import { showTrace } from "../trace-printer.ts";
import { type Completions, INTERRUPTED, readLine } from "../line-reader.ts";
import { type PrinterOptions, TurnPrinter } from "./turn-printer.ts";

const COMMANDS = {
  "/tools": "list the tools that the model is offered",
  "/trace": "show or hide the protocol messages and the model's turns",
  "/reset": "forget the conversation",
  "/help": "list these commands",
  "/exit": "leave, as Ctrl-D does",
};

async function listTools(agent: Agent): Promise<void> {
  const { paint, width } = stderr.style;
  const specs = specsOf(await agent.toolbox());
  const column = specs.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  for (const { name, readOnly, description } of specs) {
    const access = readOnly ? paint.dim("reads ") : paint.yellow("writes");
    const summary = oneLine(description, Math.max(20, width - column - 13));
    stderr.line(`  ${paint.bold(name.padEnd(column))}  ${access}  ${summary}`);
  }
}

export interface ConversationOptions extends PrinterOptions {
  /** Ends the trace that a flag began, so that `/trace` can switch it too. */
  hideTrace?: () => void;
}

/** Questions and answers on a terminal, until the user leaves. */
export async function converse(
  agent: Agent,
  invocation: Invocation,
  { hideTrace, ...printing }: ConversationOptions,
): Promise<void> {
  const { paint } = stderr.style;
  const { workspace, onInterrupt } = invocation;
  const { signal, trace } = workspace;

  async function turn(question: string): Promise<void> {
    const interruption = new AbortController();
    const printer = new TurnPrinter({ ...printing, isTraced: hideTrace !== undefined });
    invocation.onInterrupt = () => interruption.abort();
    const outcome = await agent.ask(question, {
      signal: AbortSignal.any([signal, interruption.signal]),
      onEvent: printer.onEvent,
    }).finally(() => {
      printer.endText();
      invocation.onInterrupt = onInterrupt;
    });
    if (outcome.stop === "interrupted") notice("Stopped.");
    printer.finish(outcome);
  }

  async function runLine(line: string): Promise<void> {
    switch (line.toLowerCase()) {
      case "/tools":
        return await listTools(agent);
      case "/trace":
        hideTrace?.();
        hideTrace = hideTrace ? undefined : showTrace(trace, { full: false });
        return notice(`The trace is ${hideTrace ? "on" : "off"}.`);
      case "/reset":
        agent.reset();
        return notice("The conversation is forgotten.");
    }
    // A question may well begin with a path, such as /etc/hosts.
    if (!/^\/[a-z?]*$/i.test(line)) return await turn(line);
    if (line !== "/help") notice(`There is no command ${line}.`);
    for (const [name, use] of Object.entries(COMMANDS)) {
      stderr.line(`  ${name.padEnd(6)}  ${paint.dim(use)}`);
    }
  }

  const tools = plural((await agent.toolbox()).size, "tool");
  notice(`${tools}. /help lists the commands; Ctrl-C stops a turn, and Ctrl-D leaves.`);
  const complete = (typed: string): Completions => (
    { typed, texts: Object.keys(COMMANDS).filter((name) => name.startsWith(typed)) }
  );
  const editing = { signal, history: [], complete };
  for (let wasInterrupted = false; !signal.aborted;) {
    stderr.line();
    const line = await readLine(paint.cyan("> "), editing);
    if (line === undefined || line === "/exit" || line === "/quit") return;
    if (line === INTERRUPTED) {
      if (wasInterrupted || signal.aborted) break;
      notice("Press Ctrl-C again, or Ctrl-D, to leave.");
    } else if (line) {
      // A failure ends the turn and not the conversation.
      await runLine(line).catch((error) => showFailure(error, workspace.redact));
    }
    wasInterrupted = line === INTERRUPTED;
  }
  invocation.exitCode = EXIT_CODES.interrupted;
}
