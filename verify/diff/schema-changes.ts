/** What a change of schema means for a caller: inputs may not narrow, outputs may not widen. */
import { gapsBothWays } from "../../schema/compare/comparison.ts";
import type { Gap, Presence } from "../../schema/compare/gap.ts";
import { withPatternsOf } from "../../schema/pattern.ts";
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import { type Change, CHANGE_SEVERITIES, transition, type Verdict, wordChange } from "./change.ts";

export type Role = "input" | "output";

const isNamed = (presence: Presence): boolean => presence === "optional" || presence === "required";
const breaking = (message: string): Verdict => ({ severity: "breaking", message });
const notable = (message: string): Verdict => ({ severity: "notable", message });
const safe = (message: string): Verdict => ({ severity: "safe", message });

function inputKey(before: Presence, after: Presence): Verdict {
  if (after === "required") {
    return breaking(isNamed(before) ? "It is now required." : "It was added, and is required.");
  }
  if (after === "optional") {
    return safe(isNamed(before) ? "It is no longer required." : "It was added, and is optional.");
  }
  if (after === "free") return notable("It was removed, and now counts as one of the free keys.");
  return breaking(`It was removed, and is now ${after === "forbidden" ? "refused" : "unknown"}.`);
}

function outputKey(before: Presence, after: Presence): Verdict {
  if (before === "required") {
    return breaking(isNamed(after) ? "It may now be missing." : "It was removed.");
  }
  if (before === "optional") {
    return isNamed(after)
      ? safe("It is now always there.")
      : notable("It was removed; it was optional.");
  }
  return before === "forbidden"
    ? notable(
      "It was added. The old schema forbids other keys, so a caller that kept it refuses the result.",
    )
    : safe("It was added.");
}

/** A gap from the old schema to the new is a narrowing, and one the other way a widening. */
function verdictOn({ difference, isCertain }: Gap, role: Role, narrows: boolean): Verdict {
  const inOrder = <T>({ source, target }: { source?: T; target?: T }): [T, T] =>
    (narrows ? [source, target] : [target, source]) as [T, T];
  const isHarmful = narrows === (role === "input");
  const judged = (message: string): Verdict => isHarmful ? breaking(message) : safe(message);
  const doubted = (verdict: Verdict): Verdict =>
    isCertain || verdict.severity !== "breaking"
      ? verdict
      : notable(`${verdict.message} Whether that breaks a caller cannot be decided.`);
  switch (difference.kind) {
    case "key":
      return doubted((role === "input" ? inputKey : outputKey)(...inOrder(difference)));
    case "demand":
      return doubted(judged(transition(`The ${difference.name}`, ...inOrder(difference))));
    case "values": {
      const verbs = role === "input"
        ? ["no longer accepts", "now also accepts"]
        : ["no longer returns", "may now return"];
      return doubted(judged(`It ${verbs[narrows ? 0 : 1]} ${difference.what}.`));
    }
    case "other-keys": {
      const message = `It ${
        narrows ? "now forbids" : "now allows"
      } keys that it does not name (additionalProperties).`;
      // For a reader, this is no more than added fields are.
      return isHarmful && role === "output" ? notable(message) : doubted(judged(message));
    }
    case "remark": {
      const [before, after] = inOrder(difference);
      return difference.name === "description"
        ? wordChange("description", before ?? "", after ?? "")
        : notable(transition(`The ${difference.name}`, before, after));
    }
  }
}

/** What a gap is about. Both directions may have one about the same thing, which is one change. */
function topicOf({ path, difference }: Gap): string {
  const detail = "name" in difference ? difference.name : "what" in difference && difference.what;
  return `${path} ${difference.kind} ${detail}`;
}

/** `subject` names the schema; the place within it is added. */
export function schemaChanges(
  subject: string,
  role: Role,
  old: JsonObject,
  now: JsonObject,
): Change[] {
  if (JSON.stringify(old) === JSON.stringify(now)) return [];
  const both = role === "input" ? { type: "object" } : {};
  const changes = new Map<string, Change>();
  const rank = ({ severity }: Verdict): number => CHANGE_SEVERITIES.indexOf(severity);
  try {
    const directions = gapsBothWays(old, now, both);
    for (const narrows of [true, false]) {
      for (const gap of withPatternsOf([old, now], () => directions.next().value as Gap[])) {
        if (!narrows && gap.difference.kind === "remark") continue;
        const change = { ...verdictOn(gap, role, narrows), subject: subject + gap.path };
        // What breaks a caller shows in the harmful direction. In the other it is a variant's echo.
        if (change.severity === "breaking" && narrows !== (role === "input")) continue;
        const other = changes.get(topicOf(gap));
        if (!other || rank(change) < rank(other)) changes.set(topicOf(gap), change);
      }
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    if (canonicalJson(old) === canonicalJson(now)) return [];
    const message =
      "The schema changed, and is too large, its references too tangled or its patterns too slow to be compared.";
    return [...changes.values(), { ...notable(message), subject }];
  }
  return [...changes.values()];
}
