import { Command } from "@commander-js/extra-typings";
import { namesServer } from "../../app/server-spec.ts";
import { Failure } from "../../failure.ts";
import { changesAsJunit, renderChanges } from "../../report/changes.ts";
import { loadPatternEngine } from "../../schema/pattern.ts";
import { CHANGE_SEVERITIES } from "../../verify/diff/change.ts";
import { diffCatalogs, sharedKinds } from "../../verify/diff/diff.ts";
import { KINDS, readSnapshot, type Snapshot } from "../../verify/diff/snapshot.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { notice, printJson, stdout } from "../output.ts";
import { failingGrades, failOnOption, openJunit, withReportFlags } from "../report-flags.ts";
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
      .description("Compare two catalogs by what they mean for a caller.")
      .argument("<old>", "a snapshot from inspect --json")
      .argument("[new]", "another; without it, the target")
      .addOption(failOnOption(CHANGE_SEVERITIES)),
  ))
    .addHelpText(
      "after",
      examples(
        "inspect --json -- node server.js > catalog.json",
        "diff catalog.json -- node server.js",
        "diff v1.json v2.json --fail-on notable",
      ),
    )
    .action(async (oldPath, newPath, flags) => {
      const writeJunit = openJunit(flags);
      const old = readSnapshot(oldPath);
      const now = await newSide(newPath, invocation, flags);
      const kinds = sharedKinds(old, now);
      if (kinds.length === 0) {
        throw new Failure("usage", `${oldPath} and ${newPath} list different kinds of things.`, {
          hint: "Make both with mcplab inspect --json.",
        });
      }
      if (kinds.length < KINDS.length) {
        notice(`Only ${kinds.join(" and ")} are compared, because one side lists nothing else.`);
      }
      await loadPatternEngine([old, now]);
      const changes = invocation.workspace.trace.secrets.redactValue(diffCatalogs(old, now));
      const failing = failingGrades(CHANGE_SEVERITIES, flags.failOn);
      if (changes.some(({ severity }) => failing.includes(severity))) invocation.exitCode = 1;
      writeJunit([changesAsJunit(changes, failing)]);
      if (flags.json) printJson({ changes });
      else stdout.line(renderChanges(changes, stdout.look));
    });

export default diff;
