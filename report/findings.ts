import type { CheckResult } from "../verify/check/check.ts";
import { type Finding, SEVERITIES, type Severity } from "../verify/finding.ts";
import type { JunitSuite } from "./junit.ts";
import type { Look } from "./look.ts";
import { escapeControls, indent, oneLine, plural, wrap } from "./text.ts";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const SHOWN_PER_RULE = 20;

/** Findings that share a rule, a severity and a fix. */
function renderGroup(group: Finding[], { paint, width }: Look): string {
  const { severity, rule, fix } = group[0]!;
  const block = (text: string, margin: string): string =>
    indent(wrap(escapeControls(text), width - margin.length), margin);
  const places = [...Map.groupBy(group.slice(0, SHOWN_PER_RULE), ({ message }) => message)].flatMap(
    ([message, same]) => [
      ...same.map(({ subject }) => `  ${paint.bold(oneLine(subject, 300))}`),
      block(message, "    "),
    ],
  );
  const hidden = group.length - SHOWN_PER_RULE;
  return [
    `${paint[COLOURS[severity]](paint.bold(severity))} ${rule}`,
    ...places,
    ...hidden > 0 ? [`  and ${hidden} more, which --json lists`] : [],
    paint.dim(block(`Fix: ${fix}`, "  ")),
  ].join("\n");
}

export function renderFindings(
  { findings, server, revisions, tools, succeeded }: CheckResult,
  look: Look,
): string {
  const name = look.paint.bold(oneLine(`${server.name} ${server.version}`, 100) || "The server");
  const cost = tools.count > 0 ? `, about ${plural(tools.tokens, "token")}` : "";
  const probed = tools.probed > 0 ? `; ${tools.probed} probed, ${succeeded} with success` : "";
  const groups = Map.groupBy(findings, ({ severity, rule, fix }) => `${severity} ${rule} ${fix}`);
  const counts = SEVERITIES.map((grade) =>
    plural(findings.filter(({ severity }) => severity === grade).length, grade)
  );
  return [
    `${name} speaks ${revisions.join(", ")}. ${plural(tools.count, "tool")}${cost}${probed}.`,
    ...groups.values().map((group) => renderGroup(group, look)),
    findings.length > 0 ? counts.join(", ") : look.paint.green("No findings."),
  ].join("\n\n");
}

export function findingsAsJunit(findings: Finding[], failing: Severity[]): JunitSuite {
  const cases = findings.map(({ rule, severity, subject, message, fix }) => {
    const detail = `${severity}: ${subject}: ${message}\nFix: ${fix}`;
    return {
      name: `${rule}: ${subject}`,
      ...failing.includes(severity) ? { failure: { message, detail } } : { output: detail },
    };
  });
  return { name: "mcplab check", cases: cases.length > 0 ? cases : [{ name: "no findings" }] };
}
