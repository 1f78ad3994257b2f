import { Command, type OptionValues } from "@commander-js/extra-typings";
import { escapeControls } from "../../report/text.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, oneTarget } from "../targets.ts";

const loginCommand: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command<[], OptionValues>("login").description("Sign in to a server with OAuth."),
    { commands: false, requests: false },
  )
    .addHelpText(
      "after",
      examples(
        "login --url https://example.com/mcp",
        "login --server tracker --scope 'issues:read issues:write'",
        "login --url https://example.com/mcp --client-id ci --client-credentials",
      ),
    )
    .action(async (flags) => {
      // Not above, where --help would load the SDK with it.
      const { login } = await import("../../app/targets/login.ts");
      const result = await login(
        invocation.workspace,
        await oneTarget(invocation, flags),
        connectOptions(flags),
      );
      const { server, loggedIn, scope } = result;
      if (flags.json) return printJson(result);
      stdout.line(escapeControls(
        loggedIn
          ? `Logged in to ${server}${scope ? ` for "${scope}"` : ""}.`
          : `${server} asks for no authorization, and offers no OAuth.`,
      ));
    });

export default loginCommand;
