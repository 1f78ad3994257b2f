import { Command } from "@commander-js/extra-typings";
import { HOST_IDS } from "../../client/config/hosts.ts";
import { usage } from "../../failure.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, printJson, stdout, warn } from "../output.ts";
import { installedCommand } from "../self-command.ts";
import { withTargetFlags } from "../target-flags.ts";
import { oneSpec } from "../targets.ts";

const config: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("config")
      .summary("Print the entry that adds a server to a host's config file.")
      .description(
        "Print the entry that adds a server to a host's config file. A variable takes the place of each secret.",
      )
      .argument("<host>", HOST_IDS.join(", "))
      .option("--name <name>", "the name of the entry"),
    { protocols: [], requests: false, sessions: false },
  )
    .addHelpText(
      "after",
      examples(
        "config claude-desktop --server ./tools.ts",
        "config vscode -e API_KEY -- node server.js",
        "config codex --server github",
      ),
    )
    .action(async (host, flags) => {
      if (flags.trace || flags.record !== undefined) {
        throw usage(
          "config sends no message, so there is nothing to trace or record.",
          "Leave that flag out.",
        );
      }
      const { configEntry } = await import("../../app/config/config-entry.ts");
      const options = { self: installedCommand(), name: flags.name };
      const entry = await configEntry(
        invocation.workspace,
        host,
        oneSpec(invocation, flags),
        options,
      );
      for (const text of entry.warnings) warn(text);
      if (flags.json) return printJson(entry);
      stdout.line(entry.text);
      notice(`Add this to ${entry.files.join(" or ")}.`);
      for (const [variable, place] of Object.entries(entry.variables)) {
        notice(`${variable} stands for the secret in ${place}.`);
      }
    });

export default config;
