import { Command } from "@commander-js/extra-typings";
import { callTool } from "../../app/calls/calls.ts";
import { usage } from "../../failure.ts";
import { readArguments, withArgumentFlags } from "../arguments.ts";
import { showCall, STRUCTURED_FLAG } from "../call-result.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { checkOut, OUT_FLAG } from "../results.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const call: CommandFactory = (invocation) =>
  withTargetFlags(
    withArgumentFlags(
      new Command("call").description("Call a tool and print its result.").argument(
        "[tool]",
        "the tool's name",
      ),
    )
      .option("--detach", "start a task and print its id, without waiting for it")
      .option("--no-task", "call as a client that does not support tasks")
      .option(...STRUCTURED_FLAG)
      .option(...OUT_FLAG)
      .option(
        "-h, --help",
        "show this help. After a tool's name, show that tool's arguments and an example",
      ),
  )
    .addHelpText(
      "after",
      examples(
        'call find_user name="Anna Keller"',
        "call find_user --help",
        "call build_report --detach --url https://example.com/mcp",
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
      if (flags.detach && !flags.task) {
        throw usage("--detach needs a task, and --no-task forbids one.", "Leave out one of them.");
      }
      const call = flags.detach
        ? await (await import("../tasks.ts")).startDetached(invocation, flags, name, given)
        : await callTool(await connect(invocation, flags), name, given, { allowsTask: flags.task });
      if (call) showCall(invocation, name, call, flags);
    });

export default call;
