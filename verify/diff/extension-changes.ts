/** The changes of an app, of who may call a tool, and of a skill's files. */
import { appUriOf, uiMetaOf, visibilityOf } from "../../client/apps.ts";
import { AUDIENCES, DOMAIN_LISTS } from "../../protocol/apps.ts";
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { filesOf, folderOf } from "../../protocol/skills.ts";
import { shown } from "../../schema/keywords.ts";
import { transition, type Verdict } from "./change.ts";

const CALLERS = { model: "The model", app: "An app" };

function uriChanges(old: JsonObject, now: JsonObject): Verdict[] {
  const [before, after] = [appUriOf(old), appUriOf(now)];
  if (before === after) return [];
  return [{ severity: before ? "notable" : "safe", message: transition("The app", before, after) }];
}

function visibilityChanges(old: JsonObject, now: JsonObject): Verdict[] {
  return AUDIENCES.flatMap((audience): Verdict[] => {
    const [could, can] = [old, now].map((tool) => visibilityOf(tool).includes(audience));
    if (could === can) return [];
    const message = `${CALLERS[audience]} can ${can ? "now" : "no longer"} call it (visibility).`;
    return [{ severity: can ? "notable" : "breaking", message }];
  });
}

/** What a host is asked to allow: each domain of each list, and each permission. */
function grantsOf(item: JsonObject): Set<string> {
  const { csp, permissions } = uiMetaOf(item);
  return new Set([
    ...DOMAIN_LISTS.flatMap((list) =>
      [isObject(csp) && csp[list] || []].flat().map((domain) => `${shown(domain)} in ${list}`)
    ),
    ...isObject(csp) && csp.wasmUnsafeEval ? ["wasmUnsafeEval"] : [],
    ...Object.keys(isObject(permissions) ? permissions : {}).map((name) =>
      `the permission ${name}`
    ),
  ]);
}

function settingChanges(old: JsonObject, now: JsonObject): Verdict[] {
  const [before, after] = [uiMetaOf(old), uiMetaOf(now)];
  return Object.keys({ ...before, ...after })
    .filter((key) => !/^(?:resourceUri|visibility|csp|permissions)$/.test(key))
    .filter((key) => canonicalJson(before[key]) !== canonicalJson(after[key]))
    .map((key) => ({
      severity: key === "prefersBorder" ? "safe" : "notable",
      message: transition(
        `The app's ${key}`,
        ...[before, after].map((ui) => key in ui ? shown(ui[key]) : undefined),
      ),
    }));
}

export function appChanges(old: JsonObject, now: JsonObject): Verdict[] {
  const [had, has] = [grantsOf(old), grantsOf(now)];
  return [
    ...uriChanges(old, now),
    ...visibilityChanges(old, now),
    ...Array.from(
      has.difference(had),
      (grant): Verdict => ({ severity: "notable", message: `The app now asks for ${grant}.` }),
    ),
    ...Array.from(
      had.difference(has),
      (grant): Verdict => ({ severity: "safe", message: `The app no longer asks for ${grant}.` }),
    ),
    ...settingChanges(old, now),
  ];
}

/** A model follows these files, and a user's approval is of their digests, so any change is notable. */
export function skillFileChanges(old: JsonObject, now: JsonObject): Verdict[] {
  if ((old.resources === "dynamic") !== (now.resources === "dynamic")) {
    const message = now.resources === "dynamic"
      ? "It is now generated, and has no digests."
      : "It now has digests.";
    return [{ severity: "notable", message }];
  }
  const [before, after] = [old, now].map((skill) =>
    new Map(
      filesOf(skill).map(({ uri, digest }) => [String(uri).replace(folderOf(skill), ""), digest]),
    )
  ) as [Map<string, unknown>, Map<string, unknown>];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => {
      const verb = !before.has(path) ? "was added" : after.has(path) ? "changed" : "was removed";
      return { severity: "notable", message: `The file ${path} ${verb}.` };
    });
}
