import { Command, type OptionValues } from "@commander-js/extra-typings";
import { namesServer } from "../../app/targets/server-spec.ts";
import { Failure } from "../../failure.ts";
import { escapeControls } from "../../report/text.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, oneTarget, serverOptions, serverSpecs } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

const logoutCommand: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command<[], OptionValues>("logout").description(
      "Revoke and delete the stored tokens of a server.",
    )
      .option("--all", "log out of every server"),
    { protocols: [], commands: false, requests: false, signIn: false },
  )
    .addHelpText("after", examples("logout --url https://example.com/mcp", "logout --all"))
    .action(async (flags) => {
      if (flags.all && serverSpecs(invocation, flags).some(namesServer)) {
        throw new Failure("usage", "--all cannot be used together with a server.", {
          hint: "Keep one of the two.",
        });
      }
      if (flags.all) await startTracing(invocation, flags);
      const target = flags.all ? "all" : await oneTarget(invocation, flags);
      // Not above, where --help would load the SDK with it.
      const { logout } = await import("../../app/targets/login.ts");
      const loggedOut = await logout(invocation.workspace, target, {
        ...serverOptions(flags),
        ...connectOptions(flags),
      });
      if (flags.json) return printJson({ loggedOut });
      for (const { resource, revoked } of loggedOut) {
        stdout.line(
          escapeControls(
            `Logged out of ${resource}${revoked ? ", and its tokens are revoked" : ""}.`,
          ),
        );
      }
      if (loggedOut.length === 0) stdout.line("No tokens were stored.");
    });

export default logoutCommand;
