import { Command } from "@commander-js/extra-typings";
import { readArguments, withArgumentFlags } from "../arguments.ts";
import { atLeastZero, collect, positiveInteger, positiveNumber } from "../flag-values.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { withTargetFlags } from "../target-flags.ts";

/** 1 and 1% are the same. */
function percent(text: string): number {
  return atLeastZero(text.replace(/%$/, ""));
}

const load: CommandFactory = (invocation) =>
  withTargetFlags(
    withArgumentFlags(
      new Command("load").description("Measure a server under load, with a call or a test file.")
        .argument("<tool|file>", "the tool to call, or a *.mcp.yaml file whose tests to run"),
    )
      .option("--data <file>", "arguments that vary: CSV, a JSON list or JSON lines")
      .option("--filter <text>", "only the tests whose name matches (repeatable)", collect)
      .option("--allow <glob>", "call matching tools that are not read-only (repeatable)", collect)
      .option("--html <file>", "also write one self-contained page, with charts")
      .optionsGroup("Load (a run is one call, or one test):")
      .option(
        "--concurrency <n>",
        "how many runs go at once (default: 10). With --rate, this is the upper limit (default: 1000)",
        positiveInteger,
      )
      .option(
        "--rate <n>",
        "start this many runs per second, without waiting for replies",
        positiveNumber,
      )
      .option(
        "--duration <seconds>",
        "how long to run (default: 10). With --ramp, the length of each stage (default: 3)",
        positiveNumber,
      )
      .option("--count <n>", "stop after this many runs", positiveInteger)
      .option("--warmup <seconds>", "apply the load for this long before measuring", atLeastZero)
      .option(
        "--sessions <n>",
        "spread the runs over this many sessions (default: 1)",
        positiveInteger,
      )
      .option("--ramp", "raise the rate from --rate to find the highest one within the thresholds")
      .option("--max-rate <n>", "the highest rate that a ramp may try", positiveNumber)
      .optionsGroup("Thresholds (exit 1 if one is exceeded):")
      .option("--max-p99 <ms>", "the highest allowed 99th percentile of latency", positiveNumber)
      .option("--max-errors <percent>", "the share of requests that may fail", percent)
      .option("--baseline <file>", "compare with an earlier --json result")
      .option(
        "--max-regression <percent>",
        "how much worse than the baseline the rate or p99 may be",
        percent,
      )
      .optionsGroup("Options:"),
  )
    .addHelpText(
      "after",
      examples(
        'load find_user name="Anna Keller" --url http://localhost:3000/mcp',
        "load find_user --data users.csv --rate 200 --duration 30 --max-p99 50",
        "load tools.mcp.yaml --concurrency 50 --max-errors 0 --html load.html",
        "load search query=vpn --ramp --max-p99 100 -- node server.js",
      ),
    )
    .action(async (name, words, flags) => {
      const given = await readArguments(words, flags);
      await (await import("../load-report.ts")).loadAndReport(invocation, name, given, flags);
    });

export default load;
