import { Command } from "@commander-js/extra-typings";
import { callTool } from "../../app/calls.ts";
import { EXIT_CODES, Failure } from "../../failure.ts";
import { renderResult } from "../../report/content.ts";
import { readArguments, withArgumentFlags } from "../arguments.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { complain, showFailure } from "../output.ts";
import { checkOut, deliver, deliverStructured, OUT_FLAG } from "../results.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const call: CommandFactory = (invocation) =>
  withTargetFlags(
    withArgumentFlags(
      new Command("call").description("Call a tool, with no model.").argument(
        "[tool]",
        "the tool's name",
      ),
    )
      .option("--structured", "print only the structured result, or the JSON in its text")
      .option(...OUT_FLAG)
      .option("-h, --help", "this help or, after a tool's name, its arguments and an example"),
  )
    .addHelpText(
      "after",
      examples(
        'call find_user name="Anna Keller"',
        "call find_user --help",
        "call release_checklist changed_files=a.ts changed_files=b.ts tests_passed=true",
        `call search --args '{"query": "vpn"}' --json -- node server.js`,
      ),
    )
    .action(async (name, words, flags, command) => {
      if (name === undefined) {
        return flags.help
          ? command.help()
          : command.error("error: missing required argument 'tool'");
      }
      if (flags.help) {
        const tools = await (await connect(invocation, flags)).list("tools");
        return (await import("../item-help.ts")).showItem(
          invocation,
          flags,
          { tools },
          name,
          false,
        );
      }
      const given = await readArguments(words, flags);
      checkOut(flags);
      const { result, outputProblem: problem, stderr } = await callTool(
        await connect(invocation, flags),
        name,
        given,
      );
      if (result.isError === true) invocation.exitCode = EXIT_CODES.refused;
      if (problem || !Array.isArray(result.content ?? [])) {
        invocation.exitCode = EXIT_CODES.protocol;
      }
      (flags.structured ? deliverStructured : deliver)(result, renderResult, flags);
      if (result.isError === true) {
        // The trace has shown these lines already.
        const details = flags.trace || flags.traceFull ? [] : stderr;
        const more = details.length > 0 ? " During the call, the server wrote on stderr:" : "";
        showFailure(
          new Failure("refused", `${name} reported an error.${more}`, { details }),
          invocation.workspace.redact,
        );
      }
      if (problem) {
        complain(
          invocation.workspace.redact(
            `The result of ${name} breaks its output schema: ${problem}.`,
          ),
          "The tool did run. Correct its result or its schema.",
        );
      }
    });

export default call;
