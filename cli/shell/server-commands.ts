/** Fits mcplab's own commands to the shell, whose connection is made already. */
import { Command, type OptionValues } from "@commander-js/extra-typings";
import { missingInputs, parametersFor } from "../../app/shell/parameters.ts";
import { usage } from "../../failure.ts";
import { assign } from "../../schema/coerce.ts";
import { shapeOf } from "../../schema/shape.ts";
import { readArguments, valueText } from "../arguments.ts";
import type { Invocation } from "../invocation.ts";
import { withTargetFlags } from "../target-flags.ts";

export const SERVER_COMMANDS = ["inspect", "call", "read", "prompt", "request", "task", "ask"];

/** The target flags that can change from one command to the next. */
const OF_ONE_COMMAND = ["json", "timeout", "answer", "trace", "traceFull", "record", "force"];
const OF_CONNECTION = withTargetFlags(new Command()).options
  .map((option) => option.attributeName()).filter((name) => !OF_ONE_COMMAND.includes(name));

/** Adds a word to the command for each required argument that it lacks. */
async function askForMissing(invocation: Invocation, command: Command): Promise<void> {
  const { interaction: { prompts }, signal, trace } = invocation.workspace;
  const [name, words] = command.processedArgs as unknown as [string?, string[]?];
  const { args, validate = true, help }: OptionValues = command.opts();
  if (!prompts || name === undefined || !Array.isArray(words) || !validate || help) return;
  const { whole, assignments = [] } = await readArguments(words, {
    args: args as string | undefined,
    validate: true,
  });
  const session = await invocation.shellSession!();
  const { schema } = await parametersFor(session, command.name(), name) ?? {};
  if (!schema) return;
  const values = assign(schema, assignments, whole);
  // A misspelt key gets the command's own advice, and no question for the right one.
  const known = shapeOf(schema).properties;
  if (Object.keys(values).some((key) => !known.has(key))) return;
  for (const input of missingInputs(schema, values)) {
    const answer = await prompts.input(name, input, signal);
    if (input.password) trace.secrets.addNamed("password", answer);
    words.push(`${input.id}=${valueText(answer)}`);
  }
}

function refuseStdin(command: Command): void {
  const { args }: OptionValues = command.opts();
  const question = command.name() === "ask" ? command.args.join(" ") : undefined;
  if (args === "-" || question === "-" || question === "" && !Deno.stdin.isTerminal()) {
    throw usage("In the shell, stdin holds the commands.", "Write the text in the command itself.");
  }
}

/** `defaults` are the flags of the shell that hold for each command. */
export function fitToShell(command: Command, invocation: Invocation, defaults: OptionValues): void {
  command.usage(command.usage().replace(" [-- COMMAND ARGS...]", ""));
  for (const option of command.options) {
    if (option.long === "--help-all") option.hideHelp();
    // The model of `ask` is its own. That of another command is the connection's, for sampling.
    if (!OF_CONNECTION.includes(option.attributeName()) || option.helpGroupHeading === "Model:") {
      continue;
    }
    option.hideHelp();
    command.on(`option:${option.name()}`, () => {
      throw usage(
        `The shell keeps its connection, so ${option.long} cannot change.`,
        "Give it to mcplab shell.",
      );
    });
  }
  command.hook("preAction", async () => {
    for (const name of command.options.map((option) => option.attributeName())) {
      if (command.getOptionValue(name) === undefined) command.setOptionValue(name, defaults[name]);
    }
    refuseStdin(command);
    await askForMissing(invocation, command);
  });
}
