/** What a change of schema means for a caller: inputs may not narrow, outputs may not widen. */
import { gapsBothWays } from "../../schema/compare/comparison.ts";
import type { Gap, Presence } from "../../schema/compare/gap.ts";
import { suggestion } from "../../schema/nearest.ts";
import { withPatternsOf } from "../../schema/pattern.ts";
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import { type Change, CHANGE_SEVERITIES, transition, type Verdict, wordChange } from "./change.ts";

const MAX_RENAME_CANDIDATES = 20;

/** A key that only one of the two schemas names. */
interface KeyChange {
  parent: string;
  name: string;
  isAdded: boolean;
}

function keyChangeOf({ path, difference }: Gap, narrows: boolean): KeyChange | undefined {
  if (difference.kind !== "key" || isNamed(difference.source) === isNamed(difference.target)) {
    return;
  }
  const dot = path.lastIndexOf(".");
  const isAdded = isNamed(difference.target) === narrows;
  return { parent: path.slice(0, dot), name: path.slice(dot + 1), isAdded };
}

export type Role = "input" | "output";

const isNamed = (presence: Presence): boolean => presence === "optional" || presence === "required";
const breaking = (message: string): Verdict => ({ severity: "breaking", message });
const notable = (message: string): Verdict => ({ severity: "notable", message });
const safe = (message: string): Verdict => ({ severity: "safe", message });

function inputKey(before: Presence, after: Presence, narrows: boolean): Verdict {
  if (narrows && before === "free" && after === "optional") {
    return notable("It was added, and is optional. Before, a key of that name took any value.");
  }
  if (after === "required") {
    return breaking(isNamed(before) ? "It is now required." : "It was added, and is required.");
  }
  if (after === "optional") {
    return safe(isNamed(before) ? "It is no longer required." : "It was added, and is optional.");
  }
  if (after === "free") return notable("It was removed, and now counts as one of the free keys.");
  return breaking(
    after === "forbidden" ? "It was removed, and is now refused." : "It was removed.",
  );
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
    isCertain || verdict.severity !== "breaking" ? verdict : {
      ...notable(`${verdict.message} Whether that breaks a caller cannot be decided.`),
      kind: "undecided",
    };
  switch (difference.kind) {
    case "key": {
      const [before, after] = inOrder(difference);
      const verdict = role === "input"
        ? inputKey(before, after, narrows)
        : outputKey(before, after);
      return doubted({ ...verdict, kind: "key" });
    }
    case "free-form": {
      const message = narrows
        ? "Some objects now fit only a free-form variant, which does not name their keys."
        : "It now names keys of objects that fitted only a free-form variant.";
      return isHarmful ? notable(message) : safe(message);
    }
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

/** Where a key was removed and one with a like name was added beside it, says so. */
function withRenames(changes: Map<string, Change>, keyGaps: Map<string, KeyChange>): Change[] {
  const added = Map.groupBy(keyGaps.values().filter((key) => key.isAdded), ({ parent }) => parent);
  return [...changes].map(([topic, change]) => {
    const key = keyGaps.get(topic);
    const names = key?.isAdded === false && added.get(key.parent) || [];
    const guess = key && key.name.length > 2 && names.length <= MAX_RENAME_CANDIDATES &&
      suggestion(key.name, names.map(({ name }) => name));
    if (!guess) return change;
    return { ...change, message: `${change.message} It may have been renamed to ${guess}.` };
  });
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
  const keyGaps = new Map<string, KeyChange>();
  const rank = ({ severity }: Verdict): number => CHANGE_SEVERITIES.indexOf(severity);
  try {
    const directions = gapsBothWays(old, now, both);
    for (const narrows of [true, false]) {
      for (const gap of withPatternsOf([old, now], () => directions.next().value as Gap[])) {
        if (!narrows && gap.difference.kind === "remark") continue;
        const change = { ...verdictOn(gap, role, narrows), subject: subject + gap.path };
        // What breaks a caller shows in the harmful direction. In the other it is a variant's echo.
        if (change.severity === "breaking" && narrows !== (role === "input")) continue;
        const key = keyChangeOf(gap, narrows);
        if (key) keyGaps.set(topicOf(gap), key);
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
  return withRenames(changes, keyGaps);
}
