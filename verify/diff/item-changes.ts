/** The changes within one tool, prompt, resource, template or skill. */
import {
  descriptionOf,
  inputSchemaOf,
  type Listings,
  outputSchemaOf,
  type PromptInfo,
  promptSchemaOf,
  type ToolInfo,
} from "../../client/catalog.ts";
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { shown } from "../../schema/keywords.ts";
import { type Change, type ChangeSeverity, transition, wordChange } from "./change.ts";
import { appChanges, skillFileChanges } from "./extension-changes.ts";
import { schemaChanges } from "./schema-changes.ts";

/** Each hint's default, then how grave it is to lose the value that a caller relies on, and why. */
const HINTS: [hint: string, unstated: boolean, ChangeSeverity, lost: string, gained: string][] = [
  ["readOnlyHint", false, "breaking", "It was read-only, and may now write", "It is now read-only"],
  ["destructiveHint", true, "notable", "It may now destroy data", "It no longer destroys data"],
  [
    "idempotentHint",
    false,
    "notable",
    "It is no longer safe to repeat",
    "It is now safe to repeat",
  ],
  [
    "openWorldHint",
    true,
    "notable",
    "It may now reach the outside world",
    "It now stays in a closed world",
  ],
];

/** Fields that are compared by their meaning, or that change with a resource's content. */
const NOT_BY_VALUE =
  /^(?:(?:frontmatter\.)?description|_meta\.ui(?:\/resourceUri)?|resources|uriTemplate|(?:in|out)putSchema|arguments|size|annotations\.(?:lastModified|(?:readOnly|destructive|idempotent|openWorld)Hint))$/;
const FOR_DISPLAY = /^(?:name|icons|(?:annotations\.)?title)$/;

function annotationsOf({ annotations }: JsonObject): JsonObject {
  return isObject(annotations) ? annotations : {};
}

function hintChanges(subject: string, old: JsonObject, now: JsonObject): Change[] {
  const [before, after] = [annotationsOf(old), annotationsOf(now)];
  const isReadOnly = before.readOnlyHint === true || after.readOnlyHint === true;
  return HINTS.flatMap(([hint, unstated, severity, lost, gained]): Change[] => {
    const [held, holds] = [before, after].map((hints) => hints[hint] === !unstated);
    // These two have a meaning only for a tool that writes.
    if (held === holds || isReadOnly && /destructive|idempotent/.test(hint)) return [];
    // Clients run a read-only tool without asking, so that claim deserves a look.
    const gain = hint === "readOnlyHint" ? "notable" : "safe";
    return [{
      severity: held ? severity : gain,
      subject,
      message: `${held ? lost : gained} (${hint}).`,
    }];
  });
}

function outputChanges(subject: string, old: ToolInfo, now: ToolInfo): Change[] {
  const [before, after] = [outputSchemaOf(old), outputSchemaOf(now)];
  if (before && after) return schemaChanges(subject, "output", before, after);
  if (before) return [{ severity: "breaking", subject, message: "The output schema was removed." }];
  return after ? [{ severity: "safe", subject, message: "An output schema was added." }] : [];
}

/** An object's values by their dotted paths. */
function leavesOf(value: JsonObject, depth: number, prefix: string = ""): [string, unknown][] {
  return Object.entries(value).flatMap(([key, item]) =>
    isObject(item) && depth > 0 && !NOT_BY_VALUE.test(key)
      ? leavesOf(item, depth - 1, `${prefix}${key}.`)
      : [[prefix + key, item]]
  );
}

function fieldChanges(subject: string, old: JsonObject, now: JsonObject): Change[] {
  const [before, after] = [old, now].map((item) =>
    new Map(
      leavesOf(item, 1).filter(([field, value]) =>
        !NOT_BY_VALUE.test(field) && value !== null &&
        !(field === "execution.taskSupport" && value === "forbidden")
      ),
    )
  ) as [Map<string, unknown>, Map<string, unknown>];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((field): Change[] => {
    const values = [before.get(field), after.get(field)];
    if (canonicalJson(values[0]) === canonicalJson(values[1])) return [];
    const needsTask = field === "execution.taskSupport" && values[1] === "required";
    const [from, to] = values.map((value) => value === undefined ? undefined : shown(value));
    const severity = needsTask ? "breaking" : FOR_DISPLAY.test(field) ? "safe" : "notable";
    const verb = from === undefined ? "was added" : to === undefined ? "was removed" : "changed";
    const fact = severity === "safe" ? `The ${field} ${verb}.` : undefined;
    return [{ severity, subject, message: transition(`The ${field}`, from, to), fact }];
  });
}

export function itemChanges(
  kind: keyof Listings,
  subject: string,
  old: JsonObject,
  now: JsonObject,
): Change[] {
  if (JSON.stringify(old) === JSON.stringify(now)) return [];
  const [before, after] = [descriptionOf(old), descriptionOf(now)];
  const changes = [
    ...before === after ? [] : [{ ...wordChange("description", before, after), subject }],
    ...fieldChanges(subject, old, now),
    ...(kind === "skills" ? skillFileChanges : appChanges)(old, now).map((verdict) => ({
      ...verdict,
      subject,
    })),
  ];
  if (kind === "prompts") {
    const [from, to] = [promptSchemaOf(old as PromptInfo), promptSchemaOf(now as PromptInfo)];
    return changes.concat(schemaChanges(`${subject} arguments`, "input", from, to));
  }
  if (kind !== "tools") return changes;
  const [from, to] = [old as ToolInfo, now as ToolInfo];
  return changes.concat(
    hintChanges(subject, from, to),
    schemaChanges(`${subject} input`, "input", inputSchemaOf(from), inputSchemaOf(to)),
    outputChanges(`${subject} output`, from, to),
  );
}
