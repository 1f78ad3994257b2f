import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { entryOptions } from "../../app/models/model-choice.ts";
import { namesServer } from "../../app/targets/server-spec.ts";
import type { TestOptions } from "../../app/tests/options.ts";
import { Failure } from "../../failure.ts";
import { isFile } from "../../system/file-info.ts";
import { checkSpares, replaceFile } from "../../system/new-file.ts";
import { collect, positiveInteger } from "../flag-values.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { modelEntries } from "../model-entries.ts";
import { MODEL_TIMEOUT, type ModelFlags, modelOptions, withModelFlags } from "../model-flags.ts";
import { notice, printJson, showFailure, stdout, warn } from "../output.ts";
import { withReportFlags } from "../report-flags.ts";
import { type TargetFlags, withTargetFlags } from "../target-flags.ts";
import { connectOptions, serverOptions, serverSpecs } from "../targets.ts";
import type { TestReportFlags } from "../test-report.ts";
import { startTracing } from "../trace-flags.ts";

interface TestFlags extends TargetFlags, ModelFlags, TestReportFlags {
  /** The values of `--model`. */
  models?: string[];
  filter?: string[];
  allow?: string[];
  repeat?: number;
  passRate?: number;
  bail?: true;
  out?: string;
}

const FILE_HELP = `
A test file (*.mcp.yaml):
  server: assets   # or ./tools.ts, { url: … } or { command: [node, server.js] }
  tests:
    - name: a user's devices
      steps:   # call, read, prompt, list or ask
        - call: find_user
          with: { name: Anna Keller }
          expect: { result: { found: true } }
          save: { id: user_id }
        - call: find_devices_for_user
          with: { user_id: "\${id}" }
          expect: { text: { $contains: ThinkPad } }`;

/** 0.8, 80% and 80 are the same. */
function share(text: string): number {
  const number = Number(text.replace(/%$/, ""));
  const value = text.endsWith("%") || number > 1 ? number / 100 : number;
  if (value > 0 && value <= 1) return value;
  throw new InvalidArgumentError("It must be a share such as 0.8 or 80%.");
}

/** Always in percent, so that 1 is not all. A fraction is most likely a share. */
function percent(text: string): number {
  const value = /^\d+(?:\.\d+)?%?$/.test(text) ? parseFloat(text) : NaN;
  if (value <= 100 && (text.endsWith("%") || value === 0 || value >= 1)) return value;
  throw new InvalidArgumentError("It must be a percentage up to 100, such as 80 or 80%.");
}

/** Where `> FILE` leads, on a system that tells. */
function redirectedTo(): string | undefined {
  const isKnown = Deno.build.os === "linux" && isFile("/dev/stdout");
  try {
    return isKnown ? Deno.realPathSync("/dev/stdout") : undefined;
  } catch {
    return undefined;
  }
}

function testOptions(invocation: Invocation, flags: TestFlags): TestOptions {
  const { protocol, allow, filter, repeat, passRate, bail } = flags;
  const specs = serverSpecs(invocation, flags);
  const model = modelOptions(flags);
  const models = flags.models && modelEntries(flags.models);
  // One model replies to sampling requests, so that only the asked one differs.
  const sampler = entryOptions(invocation.workspace, model, models?.[0] ?? {});
  return {
    ...{ protocol, allow, filter, repeat, passRate, bail },
    servers: specs.some(namesServer) ? specs : undefined,
    serverOptions: serverOptions(flags),
    connect: connectOptions({ ...flags, ...sampler }),
    model,
    models,
  };
}

async function printTestsFrom(
  recording: string,
  invocation: Invocation,
  flags: TestFlags,
): Promise<void> {
  const { draftFromRecording } = await import("../../app/tests/from.ts");
  const { out, force, json } = flags;
  checkSpares(recording, out);
  const draft = await draftFromRecording(
    invocation.workspace,
    recording,
    out ?? redirectedTo(),
    testOptions(invocation, flags),
  );
  if (out !== undefined) {
    replaceFile(out, draft.yaml, { overwrite: force === true });
    notice(`Wrote ${out}.`);
  }
  if (json) printJson(draft);
  else if (out === undefined) stdout.write(draft.yaml);
  draft.warnings.forEach((warning) => warn(warning));
}

const test: CommandFactory = (invocation) => {
  const command = new Command("test")
    .description("Run test files against a server, or make one from a recording.")
    .argument(
      "[file|dir...]",
      "the tests to run (default: every *.mcp.yaml under the working folder)",
    )
    .option("--filter <text>", "only the tests whose name matches (repeatable)", collect)
    .option(
      "--allow <glob>",
      "run matching tools that are not read-only without approval when a model calls them (repeatable)",
      collect,
    )
    .option("--repeat <n>", "run each test this many times", positiveInteger)
    .option(
      "--pass-rate <share>",
      "the share of runs that a test with an ask step must pass (default: 100%)",
      share,
    )
    .option("--baseline <file>", "compare the models' results with an earlier --json result")
    .option("--coverage", "list the tools that no test calls")
    .option(
      "--min-coverage <percent>",
      "exit 1 if the tests call a smaller share of the tools",
      percent,
    )
    .option("--html <file>", "also write one page with the results and each run's timeline")
    .option("--bail", "stop at the first test that fails")
    .addOption(
      new Option("--watch", "run again when a test or source file is saved").conflicts("json"),
    )
    .addOption(
      new Option("--from <recording>", "print a test file that repeats the recorded calls")
        .conflicts([
          "watch",
          "junit",
          "html",
          "baseline",
          "coverage",
          "minCoverage",
          "record",
        ]),
    )
    .option("--out <file>", "with --from: write the test file there")
    .option("--schema", "print the JSON Schema of a test file, for editors");
  withReportFlags(command);
  const model = new Option(
    "--model <name>",
    "a model. Repeat it to compare models. For one on another server, write NAME,base-url=URL,api-key-env=VARIABLE",
  ).argParser(collect);
  return withTargetFlags(withModelFlags(command, "Model:", model), {
    protocols: ["auto", "modern", "legacy", "both"],
    timeout: MODEL_TIMEOUT,
  })
    .addHelpText(
      "after",
      `${FILE_HELP}\n${
        examples(
          "test --protocol both --junit report.xml",
          "test tools.mcp.yaml --watch -- node server.js",
          "test --min-coverage 90",
          "test --model gpt-6-luna --model qwen3,base-url=http://127.0.0.1:11434/v1 --repeat 10",
          "test --from run.jsonl --out tools.mcp.yaml",
        )
      }`,
    )
    .action(async (given, parsed) => {
      // In the shell, it may be the shell's one model.
      const models = parsed.model === undefined ? undefined : [parsed.model].flat();
      const flags = { ...parsed, model: undefined, models };
      if (flags.schema) {
        return printJson((await import("../../verify/test/format.ts")).editorSchema());
      }
      if (flags.from === undefined ? flags.out !== undefined : given.length > 0) {
        throw new Failure(
          "usage",
          flags.from
            ? "--from makes a test file, and cannot be used with files to run."
            : "--out needs --from.",
          {
            hint: "To make a test file: mcplab test --from run.jsonl --out FILE.",
          },
        );
      }
      if (flags.from !== undefined) return await printTestsFrom(flags.from, invocation, flags);
      const { workspace } = invocation;
      const paths = given.length > 0 ? given : ["."];
      const options = testOptions(invocation, flags);
      const { runAndReport } = await import("../test-report.ts");
      let tracing: Promise<void> | undefined;
      const run = (): Promise<void> =>
        runAndReport(
          invocation,
          paths,
          options,
          flags,
          () => tracing ??= startTracing(invocation, flags),
        );
      if (!flags.watch) return await run();
      const { watchTests } = await import("../../app/tests/watch.ts");
      await watchTests(workspace, paths, options.servers ?? [], () =>
        run().catch((error) => {
          workspace.signal.throwIfAborted();
          showFailure(error, workspace.redact);
        }));
    });
};

export default test;
