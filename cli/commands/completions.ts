import { Argument, Command } from "@commander-js/extra-typings";
import { BUILT_IN_SERVERS } from "../../app/targets/server-names.ts";
import { completionScript, SHELLS } from "../completions.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";

/** `buildProgram` gives the program with all its commands. */
export const completionsCommand =
  (buildProgram: (invocation: Invocation) => Promise<Command>): CommandFactory => (invocation) =>
    new Command("completions")
      .description("Print a completion script for your shell.")
      .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
      .addHelpText(
        "after",
        examples(
          "completions bash > ~/.local/share/bash-completion/completions/mcplab",
          'completions zsh > "${fpath[1]}/_mcplab"',
          "completions fish > ~/.config/fish/completions/mcplab.fish",
        ),
      )
      .action(async (shell) =>
        stdout.line(completionScript(shell, await buildProgram(invocation), BUILT_IN_SERVERS))
      );
