import { someOf } from "../schema/keywords.ts";
import type { CheckResult } from "../verify/check/check.ts";
import { type Finding, SEVERITIES, type Severity } from "../verify/finding.ts";
import type { JunitSuite } from "./junit.ts";
import { entriesOf, shortened, totals } from "./length.ts";
import type { TextStyle } from "./text-style.ts";
import { escapeControls, indent, oneLine, plural, wrap } from "./text.ts";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const PLACES_SHOWN = 3;
/** How many entries of each rule are shown, until the report is short enough. */
const ENTRY_LIMITS = [20, 10, 5, 3, 2, 1];

/** The findings that say the same, each at its own place. */
type Entry = Finding[];

/** The entries that share a rule, a severity and a fix, the most widespread first. */
function groupsOf(findings: Finding[]): Entry[][] {
  const groups = Map.groupBy(findings, ({ severity, rule, fix }) => `${severity} ${rule} ${fix}`);
  return [...groups.values()].map((group) => entriesOf(group, ({ message }) => message));
}

function renderGroup(entries: Entry[], limit: number, { paint, width }: TextStyle): string {
  const { severity, rule, fix } = entries[0]![0]!;
  const block = (text: string, margin: string): string =>
    indent(wrap(escapeControls(text), width - margin.length), margin);
  const shown = entries.slice(0, limit).flatMap((entry) => {
    const places = entry.slice(0, limit === 1 ? 1 : PLACES_SHOWN)
      .map(({ subject }) => `  ${paint.bold(oneLine(subject, 300))}`);
    const more = entry.length > places.length ? `, and ${entry.length - places.length} more` : "";
    return [places.join("\n") + more, block(entry[0]!.message, "    ")];
  });
  const count = entries.flat().length;
  const others = entries.slice(limit).flat().map(({ subject }) => oneLine(subject, 80));
  return [
    `${paint[COLOURS[severity]](paint.bold(severity))} ${rule}${count > 1 ? ` (${count})` : ""}`,
    ...shown,
    ...others.length > 0 ? [block(`Others, which --json lists: ${someOf(others, 1)}`, "  ")] : [],
    paint.dim(block(`Fix: ${fix}`, "  ")),
  ].join("\n");
}

function heading(
  { server, revisions, tools, succeeded }: CheckResult,
  { paint }: TextStyle,
): string {
  const name = paint.bold(oneLine(`${server.name} ${server.version}`, 100) || "The server");
  const cost = tools.count > 0 ? `, about ${plural(tools.tokens, "token")}` : "";
  const probed = tools.probed > 0 ? `; ${tools.probed} probed, ${succeeded} with success` : "";
  return `${name} speaks ${revisions.join(", ")}. ${plural(tools.count, "tool")}${cost}${probed}.`;
}

function summary(entries: Entry[]): string {
  const counts = SEVERITIES.map((grade) =>
    plural(entries.filter(([first]) => first!.severity === grade).length, grade)
  );
  return totals(counts, entries, "--json");
}

export function renderFindings(result: CheckResult, style: TextStyle): string {
  const groups = groupsOf(result.findings);
  const first = heading(result, style);
  const last = groups.length > 0 ? summary(groups.flat()) : style.paint.green("No findings.");
  return shortened(SEVERITIES, ENTRY_LIMITS, (limitOf) => {
    const middle = groups.map((group) =>
      renderGroup(group, limitOf(group[0]![0]!.severity), style)
    );
    return [first, ...middle, last].join("\n\n");
  });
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
