import { Command } from "@commander-js/extra-typings";
import { followResource } from "../../app/calls/calls.ts";
import { resourceUri } from "../../app/calls/resources.ts";
import { renderResult } from "../../report/content.ts";
import { escapeControls } from "../../report/text.ts";
import { parseAssignment } from "../arguments.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, stdout } from "../output.ts";
import { checkOut, deliver, OUT_FLAG } from "../results.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const read: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("read")
      .description("Read a resource, or a file of a skill.")
      .argument("<uri>", "the resource's URI, a template, or a skill's name")
      .argument("[key=value...]", "the values of the template's variables")
      .option("--watch", "read it again at each update; with --json, print one value per line")
      .option(...OUT_FLAG),
  )
    .addHelpText(
      "after",
      examples(
        "read test://static-text --server everything",
        "read 'test://template/{id}/data' id=7 --server everything",
        "read file:///logo.png --out logo.png -- node server.js",
      ),
    )
    .action(async (written, words, flags) => {
      const values = words.map(parseAssignment);
      checkOut(flags);
      const session = await connect(invocation, flags);
      const uri = await resourceUri(session, written, values);
      if (!flags.watch) return deliver(await session.readResource(uri), renderResult, flags);
      const saved = new Set<string>();
      let isFirst = true;
      for await (
        const result of followResource(session, uri, { signal: invocation.workspace.signal })
      ) {
        if (isFirst) notice(`Watching ${uri}. Ctrl-C stops.`);
        isFirst = false;
        if (flags.json) stdout.line(escapeControls(JSON.stringify(result)));
        if (!flags.json || flags.out) {
          deliver(result, renderResult, { out: flags.out, force: flags.force, saved });
        }
      }
    });

export default read;
