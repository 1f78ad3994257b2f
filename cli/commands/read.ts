import { Command } from "@commander-js/extra-typings";
import { followResource } from "../../app/calls.ts";
import { renderResult } from "../../report/content.ts";
import { escapeControls } from "../../report/text.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, stdout } from "../output.ts";
import { checkOut, deliver, OUT_FLAG } from "../results.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const read: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("read")
      .description("Read a resource.")
      .argument("<uri>", "the resource's URI")
      .option("--watch", "read it again at each update; with --json, one value a line")
      .option(...OUT_FLAG),
  )
    .addHelpText(
      "after",
      examples(
        "read test://static-text --server everything",
        "read file:///logo.png --out logo.png -- node server.js",
      ),
    )
    .action(async (uri, flags) => {
      checkOut(flags);
      const session = await connect(invocation, flags);
      if (!flags.watch) return deliver(await session.readResource(uri), renderResult, flags);
      let isFirst = true;
      for await (const result of followResource(session, uri)) {
        if (isFirst) notice(`Watching ${uri}. Ctrl-C stops.`);
        isFirst = false;
        if (flags.json) stdout.line(escapeControls(JSON.stringify(result)));
        if (!flags.json || flags.out) {
          deliver(result, renderResult, { out: flags.out, force: true });
        }
      }
    });

export default read;
