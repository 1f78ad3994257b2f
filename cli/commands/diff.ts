import { Command } from "@commander-js/extra-typings";
import { compareSnapshots } from "../../app/diff.ts";
import { namesServer } from "../../app/targets/server-spec.ts";
import { Failure } from "../../failure.ts";
import { changesAsJson, changesAsJunit, renderChanges } from "../../report/changes.ts";
import { shellWord } from "../../report/text.ts";
import { CHANGE_SEVERITIES } from "../../verify/diff/change.ts";
import { sharedKinds } from "../../verify/diff/diff.ts";
import { KINDS, readSnapshot, type Snapshot } from "../../verify/diff/snapshot.ts";
import { collect } from "../flag-values.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { notice, printJson, stdout, warn } from "../output.ts";
import {
  failingGrades,
  failOnOption,
  openGithub,
  openJunit,
  withReportFlags,
} from "../report-flags.ts";
import { type TargetFlags, withTargetFlags } from "../target-flags.ts";
import { connect, serverSpecs } from "../targets.ts";

async function newSide(
  path: string | undefined,
  invocation: Invocation,
  flags: TargetFlags,
): Promise<Snapshot> {
  if (path === undefined) return await (await connect(invocation, flags)).catalog();
  if (!serverSpecs(invocation, flags).some(namesServer)) return readSnapshot(path);
  throw new Failure("usage", `Both ${path} and a server are given as the new catalog.`, {
    hint: "Leave out one of them.",
  });
}

const diff: CommandFactory = (invocation) =>
  withTargetFlags(withReportFlags(
    new Command("diff")
      .description("Find changes to a server that would break its callers.")
      .argument("<old>", "the earlier catalog: a file that inspect --json wrote")
      .argument("[new]", "the later catalog. Without it, mcplab lists the target")
      .option(
        "--ignore <glob>",
        "accept the changes to matching items or fields (repeatable)",
        collect,
      )
      .option("--all", "list every change, without grouping or shortening")
      .addOption(failOnOption(CHANGE_SEVERITIES)),
  ))
    .addHelpText(
      "after",
      examples(
        "inspect --json -- node server.js > catalog.json",
        "diff catalog.json -- node server.js",
        "diff v1.json v2.json --fail-on notable",
        "diff v1.json v2.json --ignore old_tool --ignore 'tool * input.pageId'",
      ),
    )
    .action(async (oldPath, newPath, flags) => {
      const writeJunit = openJunit(flags);
      const github = await openGithub(invocation);
      const old = readSnapshot(oldPath);
      const now = await newSide(newPath, invocation, flags);
      const kinds = sharedKinds(old, now);
      if (kinds.length === 0) {
        throw new Failure("usage", `${oldPath} and ${newPath} list different kinds of things.`, {
          hint: "Make both with mcplab inspect --json.",
        });
      }
      if (
        KINDS.some((kind) =>
          !kinds.includes(kind) && (kind !== "skills" || old.skills || now.skills)
        )
      ) {
        notice(`Only ${kinds.join(" and ")} are compared, because one side lists nothing else.`);
      }
      const { secrets } = invocation.workspace.trace;
      const result = await compareSnapshots(old, now, { secrets, ignore: flags.ignore });
      const failing = failingGrades(CHANGE_SEVERITIES, flags.failOn);
      if (result.changes.some(({ severity }) => failing.includes(severity))) {
        invocation.exitCode = 1;
      }
      writeJunit([changesAsJunit(result, failing)]);
      github?.changes(result, failing, { old: oldPath, now: newPath });
      if (flags.json) printJson(changesAsJson(result));
      else stdout.line(renderChanges(result, stdout.style, flags.all));
      for (const glob of result.unusedIgnores) {
        warn(`--ignore ${shellWord(glob)} matches no change. Correct it, or remove it.`);
      }
    });

export default diff;
