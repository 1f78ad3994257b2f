import { Command } from "@commander-js/extra-typings";
import { collect } from "../flag-values.ts";
import { type CommandFactory, examples, type Program } from "../invocation.ts";
import { MODEL_TIMEOUT, withModelFlags } from "../model-flags.ts";
import { withTargetFlags } from "../target-flags.ts";

export function shellCommand(program: Program): CommandFactory {
  return (invocation) =>
    withTargetFlags(
      withModelFlags(
        new Command("shell")
          .description("Run several commands on one connection, typed or piped in.")
          .option("--watch", "restart the server when its source is saved")
          .option(
            "--allow <glob>",
            "run matching tools that are not read-only without approval when a model calls them (repeatable)",
            collect,
          ),
      ),
      { timeout: MODEL_TIMEOUT },
    )
      .addHelpText(
        "after",
        examples("shell", "shell --watch -- python server.py", "shell --session db < steps.txt"),
      )
      .action(async (flags) => {
        const { Shell } = await import("../shell/shell.ts");
        await new Shell(invocation, program, flags).run();
      });
}
