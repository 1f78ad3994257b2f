import { Command } from "@commander-js/extra-typings";
import { untilStopped } from "../../app/serving/draining.ts";
import { namesServer, type ServerSpec } from "../../app/targets/server-spec.ts";
import { looksLikeUrl } from "../../system/urls.ts";
import { openInBrowser } from "../browser.ts";
import { portFrom } from "../flag-values.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { modelOptions, withModelFlags } from "../model-flags.ts";
import { notice, printJson, stderr } from "../output.ts";
import { installedCommand } from "../self-command.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, serverSpecs } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

const ui: CommandFactory = (invocation) =>
  withTargetFlags(
    withModelFlags(
      new Command("ui")
        .description("Open the workbench, a web page to try and debug servers.")
        .argument("[target...]", "a URL, or a name that --server takes")
        .option(
          "--port <number>",
          "the port to listen on; 0 picks a free one (default: 6280 if it is free)",
          portFrom(0),
        )
        .option("--no-open", "print the address, and open no browser")
        .option("--follow <path>", "show a recording, or a folder of them, as it grows"),
    ),
    { answers: false },
  )
    .addHelpText(
      "after",
      examples(
        "ui",
        "ui -- python server.py",
        "ui https://example.com/mcp ./tools.ts",
        "ui --follow recordings/",
      ),
    )
    .action(async (words, flags) => {
      const { workspace } = invocation;
      // A word is the same as its flag, in front of all the others.
      const placed = words.map((value, index) => ({ value, position: index - words.length }));
      const isUrl = ({ value }: { value: string }): boolean => looksLikeUrl(value);
      const named: ServerSpec[] = serverSpecs(invocation, {
        ...flags,
        url: [...placed.filter(isUrl), ...flags.url ?? []],
        server: [...placed.filter((word) => !isUrl(word)), ...flags.server ?? []],
      });
      await startTracing(invocation, flags);
      const { startWorkbench } = await import("../../ui/server/workbench.ts");
      const { url, oneTimeUrl } = await startWorkbench(workspace, {
        // With only a config file or recordings to show, the default target is not wanted.
        servers: (flags.follow ?? flags.config) === undefined
          ? named
          : named.filter((spec) => namesServer({ ...spec, config: undefined })),
        config: flags.config,
        self: installedCommand(),
        connect: connectOptions(flags),
        model: modelOptions(flags),
        follow: flags.follow,
        port: flags.port,
      });
      stderr.line(`The workbench is at ${url}`);
      if (flags.json) printJson({ url });
      notice(
        "Keep the address private: anyone who has it can run commands as you. Press Ctrl-C to stop.",
      );
      if (flags.open) openInBrowser(oneTimeUrl);
      await untilStopped(workspace);
    });

export default ui;
