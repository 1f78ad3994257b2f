/** Makes what went wrong fit to be shown: placed in its file, and without secrets. */
import { parseJson } from "../../protocol/json.ts";
import { suggestsSecret } from "../../trace/secret-names.ts";
import { REDACTED, type Secrets } from "../../trace/secrets.ts";
import { stderrExcerpt } from "../../trace/stderr-excerpt.ts";
import type { SourcePosition, StepFailure, TestFailure } from "./result.ts";
import type { StepLog } from "./step-log.ts";
import type { YamlFile } from "./yaml.ts";

const ENTRY = /([\w-]{1,64})(["']?[ \t]*:[ \t]*)("[^"]*"|'[^']*'|[^\s{["'][^,}]*)/g;

/** A line of a file that was never run can hold a secret that the trace has not met. */
export function redactPlace(place: SourcePosition, secrets: Secrets): SourcePosition {
  const { source, column, length } = place;
  const hide = (text: string): string =>
    secrets.redactText(text.replace(ENTRY, (entry, key: string, colon, value: string) => {
      const isSecret = key !== "key" && suggestsSecret(key);
      return isSecret && !value.includes("${") ? key + colon + REDACTED : entry;
    }));
  const line = hide(source);
  if (line === source) return place;
  const start = Math.min(hide(source.slice(0, column - 1)).length, line.length);
  const end = Math.min(hide(source.slice(0, column - 1 + length)).length, line.length);
  return { ...place, source: line, column: start + 1, length: Math.max(1, end - start) };
}

export function hiddenValues(
  { at, evidence: { expected, actual } }: StepFailure,
  secrets: Secrets,
): Pick<TestFailure, "expected" | "actual"> {
  // Under its field's name, by which a password is known.
  const key = String(at.findLast((step) => !String(step).startsWith("$")));
  const hidden = (value: unknown): unknown =>
    Object.values(secrets.redactValue({ [key]: value }))[0];
  return {
    actual: hidden(actual),
    expected: hidden(expected && parseJson(JSON.stringify(expected))),
  };
}

export function failureOf(
  miss: StepFailure,
  yaml: YamlFile,
  { wire, stderr }: StepLog,
  secrets: Secrets,
): TestFailure {
  const { hint, details = [], code } = miss.evidence;
  const excerpt = stderrExcerpt(stderr).map((line) => secrets.redactText(line));
  // The details of a crash are only the last lines on stderr, which may lack its cause.
  const isCrash = details.length > 0 && details.length < stderr.length &&
    secrets.redactText(details.at(-1)!) === excerpt.at(-1);
  return {
    ...secrets.redactValue({ message: miss.message, hint, details: isCrash ? excerpt : details }),
    place: redactPlace(yaml.placeOf(miss.at), secrets),
    ...hiddenValues(miss, secrets),
    // Again, since a secret may have become known only later in the step.
    wire: wire.map((event) => secrets.redactValue(event)),
    stderr: excerpt,
    code,
  };
}
