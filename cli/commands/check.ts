import { Command } from "@commander-js/extra-typings";
import { Failure } from "../../failure.ts";
import { findingsAsJunit, renderFindings } from "../../report/findings.ts";
import { wrap } from "../../report/text.ts";
import { suggestion } from "../../schema/nearest.ts";
import { isRule, type Rule, RULES } from "../../verify/check/rules.ts";
import { SEVERITIES } from "../../verify/finding.ts";
import { collect } from "../flag-values.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, printJson, stdout } from "../output.ts";
import {
  failingGrades,
  failOnOption,
  openGithub,
  openJunit,
  withReportFlags,
} from "../report-flags.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connectOptions, oneTarget } from "../targets.ts";

function ruleNamed(name: string): Rule {
  if (isRule(name)) return name;
  const guess = suggestion(name, Object.keys(RULES));
  throw new Failure("usage", `There is no rule called "${name}".`, {
    hint: guess ? `Did you mean ${guess}?` : "mcplab check --help lists the rules.",
  });
}

const check: CommandFactory = (invocation) =>
  withTargetFlags(withReportFlags(
    new Command("check")
      .description("Check a server for protocol errors and unclear tools.")
      .option("--probe", "also call the tools marked read-only, with made-up arguments")
      .option(
        "--ignore <rule>",
        "skip a rule (repeatable, or separated by commas)",
        collect,
      )
      .addOption(failOnOption(SEVERITIES))
      .option("--all-revisions", "also connect with each older protocol version"),
  ))
    .addHelpText("after", wrap(`\nRules:\n${Object.keys(RULES).join(", ")}`, 80))
    .addHelpText(
      "after",
      examples(
        "check -- node server.js",
        "check --probe --url http://127.0.0.1:8080/mcp",
        "check --fail-on warning --ignore one-era --junit check.xml -- node server.js",
      ),
    )
    .action(async (flags) => {
      const ignore = (flags.ignore ?? []).flatMap((list) => list.split(/[,\s]+/)).filter(Boolean)
        .map(ruleNamed);
      const writeJunit = openJunit(flags);
      const github = await openGithub(invocation);
      const target = await oneTarget(invocation, flags);
      // Not above, where --help would load the SDK with it.
      const { checkTarget } = await import("../../app/check.ts");
      const result = await checkTarget(invocation.workspace, target, connectOptions(flags), {
        ...flags,
        ignore,
      });
      const failing = failingGrades(SEVERITIES, flags.failOn);
      if (result.findings.some(({ severity }) => failing.includes(severity))) {
        invocation.exitCode = 1;
      }
      writeJunit([findingsAsJunit(result.findings, failing)]);
      github?.findings(result, failing);
      const isCutShort = result.findings.some(({ rule }) => rule === "not-checked");
      if (flags.probe && result.tools.probed === 0 && !isCutShort) {
        notice(
          "No tool was probed. --probe calls only tools that are marked readOnlyHint and do not appear to write.",
        );
      }
      const { findings, server, revisions, tools } = result;
      if (flags.json) printJson({ findings, server, revisions, tools });
      else stdout.line(renderFindings(result, stdout.style));
    });

export default check;
