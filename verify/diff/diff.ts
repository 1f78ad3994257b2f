/** Compares two catalogs by what they mean for a caller. */
import type { Listings } from "../../client/catalog.ts";
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { offersSkills } from "../../protocol/skills.ts";
import { shown } from "../../schema/keywords.ts";
import type { BaselineFault } from "./baseline.ts";
import { type Change, CHANGE_SEVERITIES, transition, wordChange } from "./change.ts";
import { itemChanges } from "./item-changes.ts";
import { likelyRenames } from "./renames.ts";
import { KINDS, type Snapshot } from "./snapshot.ts";

export interface DiffResult {
  changes: Change[];
  ignored: Change[];
  /** The globs to ignore that matched no change. */
  unusedIgnores: string[];
  baselineFaults: BaselineFault[];
}

/** The capabilities whose loss makes a request fail. */
const CALLED =
  /^(?:tools|prompts|resources(?:\.subscribe)?|completions|logging|tasks(?:\.(?:list|cancel|requests.*))?|extensions\.io\.modelcontextprotocol\/tasks)$/;
const QUERY = /\{[?&]([^{}]*)\}/g;

/** A template without its optional query and the names of its variables: `notes://{}`. */
function skeletonOf(template: string): string {
  return template.replace(QUERY, "").replace(/\{[^{}]*\}/g, (one) => one.replace(/[\w%]+/g, ""));
}

function templateChange(subject: string, old: string, now: string): Change {
  const [before, after] = [old, now].map((template) =>
    new Set([...template.matchAll(QUERY)].flatMap(([, names]) => names!.split(",")))
  );
  const lost = [...before!.difference(after!)].join(", ");
  return lost
    ? { severity: "breaking", subject, message: `It is now ${now}, without ${lost}.` }
    : { severity: "notable", subject, message: `It is now ${now}, which matches the old URIs.` };
}

function listChanges(kind: keyof Listings, old: JsonObject[], now: JsonObject[]): Change[] {
  const { key, noun } = LISTINGS[kind];
  const nameOf = (item: JsonObject): string => String(item[key]);
  const [before, after] = [Map.groupBy(old, nameOf), Map.groupBy(now, nameOf)];
  const added = new Set(after.keys().filter((name) => !before.has(name)));
  const isTemplate = kind === "resourceTemplates";
  const only = (ours: typeof before, theirs: typeof before): Map<string, JsonObject> =>
    new Map(
      ours.entries().filter(([name]) => !theirs.has(name)).map(([name, [item]]) => [name, item!]),
    );
  const renames = isTemplate ? undefined : likelyRenames(only(before, after), only(after, before));
  const bySkeleton = Map.groupBy(isTemplate ? added : [], skeletonOf);

  function changesOf(name: string, items: JsonObject[]): Change[] {
    const subject = `${noun} ${name}`;
    const kept = after.get(name);
    if (kept && items.length + kept.length > 2) {
      const [from, to] = [items, kept].map((list) => list.map(canonicalJson).sort().join());
      const message =
        "It is listed more than once and changed, so it is not clear which one holds.";
      return from === to ? [] : [
        { severity: "notable", subject, message },
        ...itemChanges(kind, subject, items[0]!, kept[0]!),
      ];
    }
    if (kept) return itemChanges(kind, subject, items[0]!, kept[0]!);
    const [heir] = bySkeleton.get(skeletonOf(name)) ?? [];
    if (heir !== undefined) {
      added.delete(heir);
      return [
        templateChange(subject, name, heir),
        ...itemChanges(kind, subject, items[0]!, after.get(heir)![0]!),
      ];
    }
    const guess = renames?.has(name) ? ` It may have been renamed to ${renames.get(name)}.` : "";
    return [{ severity: "breaking", subject, message: `It was removed.${guess}`, kind: "listing" }];
  }

  const changes = [...before].flatMap(([name, items]) =>
    changesOf(name, items).map((change): Change => ({ ...change, item: { noun, name } }))
  );
  return changes.concat(
    [...added].map((name) => ({
      severity: "safe",
      subject: `${noun} ${name}`,
      message: "It was added.",
      item: { noun, name },
      kind: "listing",
    })),
  );
}

function capabilityChanges(
  old: JsonObject,
  now: JsonObject,
  isSameRevision: boolean,
  prefix: string = "",
): Change[] {
  return Object.keys({ ...old, ...now }).flatMap((key): Change[] => {
    const [before, after, name] = [old[key], now[key], prefix + key];
    const subject = `capability ${name}`;
    // These two only hold others, and some SDKs send them empty.
    const isHolder = name === "experimental" || name === "extensions";
    if (isObject(before) && isObject(after) || isHolder) {
      const [from, to] = [before, after].map((value) => isObject(value) ? value : {});
      return capabilityChanges(from!, to!, isSameRevision, `${name}.`);
    }
    if (!before && !after || canonicalJson(before) === canonicalJson(after)) return [];
    if (!before) return [{ severity: "safe", subject, message: "It was added." }];
    if (after) {
      return [{
        severity: "notable",
        subject,
        message: transition("It", shown(before), shown(after)),
      }];
    }
    // Revisions differ in the capabilities that they have.
    const severity = CALLED.test(name) && isSameRevision ? "breaking" : "notable";
    return [{ severity, subject, message: "It was removed." }];
  });
}

function serverChanges(old: Snapshot, now: Snapshot): Change[] {
  const changes: Change[] = [];
  const note = (what: string, before: unknown, after: unknown): void => {
    if (before === undefined || after === undefined || before === after) return;
    changes.push({
      severity: "notable",
      subject: "server",
      message: transition(what, shown(before), shown(after)),
    });
  };
  note("The name", old.server?.name, now.server?.name);
  note("The protocol revision", old.protocolVersion, now.protocolVersion);
  if (!isObject(old.capabilities) || !isObject(now.capabilities)) return changes;
  const [before, after] = [String(old.instructions ?? ""), String(now.instructions ?? "")];
  if (before !== after) {
    changes.push({ ...wordChange("instructions", before, after), subject: "server" });
  }
  const isSameRevision = old.protocolVersion === now.protocolVersion;
  return changes.concat(capabilityChanges(old.capabilities, now.capabilities, isSameRevision));
}

/** A catalog has no list of skills where its server offers none. */
function listOf(snapshot: Snapshot, kind: keyof Listings): JsonObject[] | undefined {
  const { capabilities } = snapshot;
  return snapshot[kind] ??
    (kind === "skills" && isObject(capabilities) && !offersSkills(capabilities) ? [] : undefined);
}

/** The lists that both hold. No other can be compared. */
export function sharedKinds(old: Snapshot, now: Snapshot): (keyof Listings)[] {
  return KINDS.filter((kind) => listOf(old, kind) && listOf(now, kind) && (old[kind] ?? now[kind]));
}

/** The gravest first. */
export function diffCatalogs(old: Snapshot, now: Snapshot): Change[] {
  const changes = serverChanges(old, now)
    .concat(
      sharedKinds(old, now).flatMap((kind) =>
        listChanges(kind, listOf(old, kind)!, listOf(now, kind)!)
      ),
    );
  return CHANGE_SEVERITIES.flatMap((grade) => changes.filter(({ severity }) => severity === grade));
}
