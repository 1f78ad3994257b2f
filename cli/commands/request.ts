import { Command } from "@commander-js/extra-typings";
import { requestOf } from "../../app/calls/requests.ts";
import { EXIT_CODES } from "../../failure.ts";
import { prettyJson } from "../../report/json.ts";
import { readArguments } from "../arguments.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, oneTarget } from "../targets.ts";

const request: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("request")
      .description("Send any request, and print its result as the server sent it.")
      .argument("<method>", "the JSON-RPC method, such as ping or completion/complete")
      .argument(
        "[key=value...]",
        "a parameter. Write a.b=1 to nest, key:=JSON for JSON, and key=@file for a file's text",
      )
      .option("--args <json|@file|->", "all the parameters as one JSON object"),
  )
    .addHelpText(
      "after",
      examples(
        "request tools/list",
        "request ping -- node server.js",
        "request completion/complete ref.type=ref/prompt ref.name=review argument.name=language argument.value=py",
      ),
    )
    .action(async (method, words, flags) => {
      const given = await readArguments(words, { args: flags.args, validate: false });
      const target = await oneTarget(invocation, flags);
      const result = await requestOf(
        invocation.workspace,
        target,
        connectOptions(flags),
        method,
        given,
      );
      if (result.isError === true) invocation.exitCode = EXIT_CODES.refused;
      if (flags.json) printJson(result);
      else stdout.line(prettyJson(result, stdout.style));
    });

export default request;
