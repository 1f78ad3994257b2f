import { Command } from "@commander-js/extra-typings";
import { getPrompt } from "../../app/calls/calls.ts";
import { renderPrompt } from "../../report/content.ts";
import { readArguments, withArgumentFlags } from "../arguments.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { checkOut, deliver, OUT_FLAG } from "../results.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const prompt: CommandFactory = (invocation) =>
  withTargetFlags(
    withArgumentFlags(
      new Command("prompt").description("Get a prompt's messages.").argument(
        "<name>",
        "the prompt's name",
      ),
    )
      .option(...OUT_FLAG),
  )
    .addHelpText(
      "after",
      examples(
        "prompt test_simple_prompt --server everything",
        "prompt review code=@main.ts -- node server.js",
      ),
    )
    .action(async (name, words, flags) => {
      const given = await readArguments(words, flags);
      checkOut(flags);
      deliver(await getPrompt(await connect(invocation, flags), name, given), renderPrompt, flags);
    });

export default prompt;
