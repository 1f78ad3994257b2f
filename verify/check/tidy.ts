import { revealed } from "../../schema/hidden-text.ts";
import { type Finding, SEVERITIES } from "../finding.ts";
import { RULES } from "./rules.ts";

/** A chatty server has a new stray line for every request. */
const REPEATS_SHOWN = 3;
const ORDER = Object.keys(RULES);

/** Without repeats, the most important first, and fit to be shown. */
export function tidied(findings: Finding[]): Finding[] {
  const distinct = new Map(
    findings.map((one) => [`${one.rule} ${one.subject} ${one.message}`, one]),
  );
  const places = Map.groupBy(distinct.values(), ({ rule, subject }) => `${rule} ${subject}`);
  return [...places.values()]
    .flatMap((all) =>
      /^(?:stray-output|invalid-message)$/.test(all[0]!.rule) ? all.slice(0, REPEATS_SHOWN) : all
    )
    .sort((a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      ORDER.indexOf(a.rule) - ORDER.indexOf(b.rule)
    )
    .map((one) => ({
      ...one,
      subject: revealed(one.subject).text,
      message: revealed(one.message).text.replace(/^[^\n]*\w$/, "$&."),
    }));
}
