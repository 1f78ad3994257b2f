import { Command } from "@commander-js/extra-typings";
import { Agent, DEFAULT_MAX_STEPS } from "../../agent/agent.ts";
import { DEFAULT_MAX_RESULT } from "../../agent/result.ts";
import { startAgent } from "../../app/models/ask.ts";
import { EXIT_CODES, Failure } from "../../failure.ts";
import { type PrinterOptions, TurnPrinter } from "../ask/turn-printer.ts";
import { collect, positiveInteger } from "../flag-values.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { MODEL_TIMEOUT, modelOptions, withModelFlags } from "../model-flags.ts";
import { stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, serverSpecs } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

/** Gives `undefined` where a conversation is wanted. */
async function questionOf(words: string[], signal: AbortSignal): Promise<string | undefined> {
  if (words.length === 0 && Deno.stdin.isTerminal()) return undefined;
  let question = words.join(" ");
  if (words.length === 0 || question === "-") {
    question = await new Response(
      Deno.stdin.readable.pipeThrough(new TransformStream(), { signal }),
    ).text();
  }
  if (question.trim()) return question.trim();
  throw new Failure("usage", "There is no question.", {
    hint: "Give it as an argument or on stdin, or run mcplab ask on a terminal to chat.",
  });
}

async function askOnce(
  agent: Agent,
  question: string,
  invocation: Invocation,
  printing: PrinterOptions,
): Promise<void> {
  const { signal } = invocation.workspace;
  const printer = new TurnPrinter(printing);
  const outcome = await agent.ask(question, { signal, onEvent: printer.onEvent })
    .finally(() => printer.endText());
  signal.throwIfAborted();
  printer.finish(outcome);
  // A model words a crashed server politely, and a script must still learn of it.
  invocation.exitCode = outcome.failure
    ? EXIT_CODES[outcome.failure.code]
    : Number(outcome.answer === null);
}

const ask: CommandFactory = (invocation) =>
  withTargetFlags(
    withModelFlags(
      new Command("ask")
        .description("Let a model answer a question with a server's tools.")
        .argument(
          "[question...]",
          "the question. Without one, mcplab reads stdin, or starts a chat on a terminal",
        )
        .option("--tools <glob>", "offer only the tools that match (repeatable)", collect)
        .option(
          "--allow <glob>",
          "run matching tools that are not read-only without approval (repeatable)",
          collect,
        )
        .option("--system <text>", "replace the system prompt")
        .option(
          "--max-steps <n>",
          "the most model turns for one question",
          positiveInteger,
          DEFAULT_MAX_STEPS,
        )
        .option(
          "--max-tokens <n>",
          "the most input and output tokens for one question",
          positiveInteger,
        )
        .option(
          "--max-result <n>",
          "the most characters of a tool result that the model gets",
          positiveInteger,
          DEFAULT_MAX_RESULT,
        )
        .option("--stream", "print the model's text as it comes, even into a pipe"),
    ),
    { timeout: MODEL_TIMEOUT },
  )
    .addHelpText(
      "after",
      examples(
        'ask "QUESTION" --trace',
        "ask --server ./tools.ts --server kb",
        'ask "QUESTION" --base-url http://127.0.0.1:11434/v1 --model qwen3',
        "ask \"QUESTION\" --allow 'create_*' -- node server.js",
      ),
    )
    .action(async (words, flags) => {
      const { workspace } = invocation;
      const { trace, signal } = workspace;
      const question = await questionOf(words, signal);
      if (question === undefined && flags.json) {
        throw new Failure("usage", "--json needs a question.", {
          hint: "Give it as an argument or on stdin.",
        });
      }
      // The trace is shown from here, so that /trace can switch it off.
      const { trace: isBrief, traceFull: full = false } = flags;
      const hideTrace = isBrief || full
        ? (await import("../trace-printer.ts")).showTrace(trace, { full })
        : undefined;
      const { tools, allow, system, maxSteps, maxTokens, maxResult } = flags;
      const agent = await startAgent(workspace, serverSpecs(invocation, flags), {
        ...{ tools, allow, system, maxSteps, maxTokens, maxResult },
        model: modelOptions(flags),
        connect: connectOptions(flags),
        session: await invocation.shellSession?.(connectOptions(flags)),
        onReady: () => startTracing(invocation, { record: flags.record, force: flags.force }),
      });
      const canAsk = workspace.interaction.prompts !== undefined;
      const stream = flags.stream ?? stdout.isTerminal;
      const isTraced = hideTrace !== undefined;
      const printing = {
        secrets: trace.secrets,
        json: flags.json ?? false,
        stream,
        canAsk,
        isTraced,
      };
      if (question !== undefined) return await askOnce(agent, question, invocation, printing);
      const { converse } = await import("../ask/conversation.ts");
      await converse(agent, invocation, { ...printing, hideTrace });
    });

export default ask;
