import type { Catalog, Listings } from "../../client/catalog.ts";
import { Failure, messageOf } from "../../failure.ts";
import { isObject, type JsonObject, parseJson, tryParseJson } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { shown } from "../../schema/keywords.ts";
import { readTextFile } from "../../system/text-file.ts";

/** A catalog, or the part of one that a bare list result holds. */
export type Snapshot = Partial<Catalog>;

export const KINDS = Object.keys(LISTINGS) as (keyof Listings)[];

/** Files that are easily given by mistake, by a key that only they have. */
const LOOKALIKES: [key: string, what: string][] = [
  ["error", "holds the error of a run that failed"],
  ["findings", "is the output of mcplab check"],
  ["changes", "is the output of mcplab diff"],
  ["mcpServers", "is a config file"],
  ["servers", "is a config file"],
  ["inputSchema", "holds one tool, not a catalog"],
  ["content", "is the result of a call"],
];

function refused(path: string, problem: string): Failure {
  return new Failure("usage", `${path} ${problem}.`, {
    hint: "Make a snapshot with: mcplab inspect --json > catalog.json",
  });
}

function valueIn(path: string): unknown {
  const text = readTextFile(path);
  if (text.trim() === "") throw refused(path, "is empty");
  try {
    return parseJson(text);
  } catch (error) {
    const lines = text.trim().split("\n", 2);
    const isJsonLines = lines.length > 1 && lines.every((line) => isObject(tryParseJson(line)));
    throw refused(
      path,
      isJsonLines
        ? "has a JSON value on each line, as a recording has, and is not a snapshot"
        : `is not JSON: ${messageOf(error)}`,
    );
  }
}

/** Opens what `inspect --json` prints, a list result with or without its envelope, or a list of tools. */
export function readSnapshot(path: string): Snapshot {
  const value = valueIn(path);
  const outer: JsonObject = Array.isArray(value) ? { tools: value } : isObject(value) ? value : {};
  const snapshot = isObject(outer.result) ? outer.result : outer;
  const kinds = KINDS.filter((kind) => kind in snapshot);
  if (kinds.length === 0 || "findings" in snapshot) {
    const [, what = "is not a snapshot: it lists no tools, resources or prompts"] =
      LOOKALIKES.find(([key]) => key in snapshot) ?? [];
    throw refused(path, what);
  }
  if (typeof snapshot.nextCursor === "string") {
    throw refused(path, "holds only one page of a list: it has a nextCursor");
  }
  for (const kind of kinds) {
    const items = snapshot[kind] ??= [];
    if (!Array.isArray(items)) throw refused(path, `is not a snapshot: its ${kind} is not a list`);
    const { key } = LISTINGS[kind];
    const index = items.findIndex((item) => !isObject(item) || typeof item[key] !== "string");
    if (index >= 0) {
      throw refused(
        path,
        `is not a snapshot: ${kind}[${index}] has no ${key}: ${shown(items[index])}`,
      );
    }
  }
  return snapshot as Snapshot;
}
