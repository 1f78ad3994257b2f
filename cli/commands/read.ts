import { Command } from "@commander-js/extra-typings";
import type { Connection } from "../../client/connection.ts";
import { Failure } from "../../failure.ts";
import { renderResult } from "../../report/content.ts";
import { escapeControls } from "../../report/text.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, stdout } from "../output.ts";
import { checkOut, deliver, OUT_FLAG, type ResultFlags } from "../results.ts";
import { connect, withTargetFlags } from "../target-flags.ts";

/** Prints the resource now and after each update. Updates that come during a read become one. */
async function follow(
  connection: Connection,
  uri: string,
  flags: ResultFlags,
  signal: AbortSignal,
): Promise<void> {
  let wake = Promise.withResolvers<void>();
  let end: Failure | undefined;
  const finish = (failure: Failure): void => {
    end ??= failure;
    wake.resolve();
  };
  signal.addEventListener("abort", () => finish(new Failure("interrupted", "Interrupted.")));
  (await connection.watch(uri, () => wake.resolve())).lost.then(finish);
  notice(`Watching ${uri}. Ctrl-C stops.`);
  while (!end) {
    wake = Promise.withResolvers();
    const result = await connection.readResource(uri);
    if (flags.json) stdout.line(escapeControls(JSON.stringify(result)));
    if (!flags.json || flags.out) deliver(result, renderResult, { out: flags.out, force: true });
    await wake.promise;
  }
  throw end;
}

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
      const connection = await connect(invocation, flags);
      if (flags.watch) await follow(connection, uri, flags, invocation.signal);
      else deliver(await connection.readResource(uri), renderResult, flags);
    });

export default read;
