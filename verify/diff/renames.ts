/** Guesses which of the added items is a removed one under a new name. */
import { descriptionOf } from "../../client/catalog.ts";
import { isObject, type JsonObject, objectsOf } from "../../protocol/json.ts";
import { nameWordsOf, wordsOf } from "../check/similar.ts";

/** The least likeness, from 0 to 1, and the least lead over any other pairing of either item. */
const LIKELY = 0.5;
const LEAD = 0.05;
/** Beyond this many pairs, only an unchanged description counts. */
const MAX_PAIRS = 40_000;
/** `delete_user` is not `get_user` renamed, however alike the rest is. */
const ACTIONS = [["get", "find", "list"], ["create", "add"], ["update", "edit", "set"], [
  "delete",
  "remove",
]];

interface Traits {
  name: string;
  action: number;
  /** The words of its name and of its description, and its parameters. */
  sets: Set<string>[];
}

function traitsOf([name, item]: [string, JsonObject]): Traits {
  const { properties } = isObject(item.inputSchema) ? item.inputSchema : { properties: {} };
  const parameters = [
    ...isObject(properties) ? Object.keys(properties) : [],
    ...objectsOf(item.arguments).map(({ name }) => String(name)),
  ];
  const words = nameWordsOf(name);
  return {
    name,
    action: ACTIONS.findIndex((verbs) => verbs.some((verb) => words.has(verb))),
    sets: [words, wordsOf(descriptionOf(item)), new Set(parameters)],
  };
}

function likeness(a: Traits, b: Traits): number {
  if (a.action >= 0 && b.action >= 0 && a.action !== b.action) return 0;
  const shares = a.sets.map((ours, index) => {
    const theirs = b.sets[index]!;
    return 2 * ours.intersection(theirs).size / (ours.size + theirs.size || 1);
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

function leads(scores: number[], index: number): boolean {
  return scores.every((score, other) => other === index || score <= scores[index]! - LEAD);
}

/** From a removed item's name to its likely new one. Both maps are by name. */
export function likelyRenames(
  removed: Map<string, JsonObject>,
  added: Map<string, JsonObject>,
): Map<string, string> {
  const renames = new Map<string, string>();
  const described = Map.groupBy(added.keys(), (name) => descriptionOf(added.get(name)!));
  const sharing = Map.groupBy(removed.values(), descriptionOf);
  for (const [name, item] of removed) {
    const same = descriptionOf(item) ? described.get(descriptionOf(item)) : [];
    if (same?.length === 1 && sharing.get(descriptionOf(item))!.length === 1) {
      renames.set(name, same[0]!);
    }
  }
  const taken = new Set(renames.values());
  const old = [...removed].filter(([name]) => !renames.has(name));
  const now = [...added].filter(([name]) => !taken.has(name));
  if (old.length * now.length > MAX_PAIRS || old.length === 0) return renames;
  const candidates = now.map(traitsOf);
  const scores = old.map(traitsOf).map((ours) => candidates.map((one) => likeness(ours, one)));
  scores.forEach((row, index) => {
    const best = row.indexOf(Math.max(...row));
    if (row[best]! >= LIKELY && leads(row, best) && leads(scores.map((r) => r[best]!), index)) {
      renames.set(old[index]![0], candidates[best]!.name);
    }
  });
  return renames;
}
