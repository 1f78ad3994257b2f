/** A JSON value as a tree whose nodes are made only when they are looked at. */
import { asText, isObject, type JsonObject } from "../../../protocol/json.ts";
import { pathTo, ROOT_PATH, type Step } from "./json-path.ts";

/** A list or an object with more members is divided into ranges. */
const MOST_CHILDREN = 100;
/** About this many rows are open at first. */
const FIRST_ROWS = 200;
const LEAST_ROOM = 20;
const LONGEST_INLINE = 400;
const LONGEST_INLINE_WITH_BREAKS = 60;
const LONGEST_OPEN_TEXT = 4000;
export const MOST_MATCHES = 10_000;

export interface JsonNode {
  /** Its path, and its range if it has one. */
  id: string;
  path: string;
  step?: Step;
  value: unknown;
  /** It stands for only these members of `value`. The end is not included. */
  range?: [from: number, to: number];
  parent?: JsonNode;
  depth: number;
  hasComma: boolean;
}

const knownKeys = new WeakMap<JsonObject, string[]>();

export function keysOf(object: JsonObject): string[] {
  if (!knownKeys.has(object)) knownKeys.set(object, Object.keys(object));
  return knownKeys.get(object)!;
}

export function memberCount(value: unknown): number {
  return Array.isArray(value) ? value.length : isObject(value) ? keysOf(value).length : 0;
}

/** Such a string opens, to be read as text. */
function isLongText(value: unknown): value is string {
  return typeof value === "string" &&
    value.length > (value.includes("\n") ? LONGEST_INLINE_WITH_BREAKS : LONGEST_INLINE);
}

function canOpen({ value }: JsonNode): boolean {
  return memberCount(value) > 0 || isLongText(value);
}

export function rootOf(value: unknown, path: string = ROOT_PATH): JsonNode {
  return { id: path, path, value, depth: 0, hasComma: false };
}

function childrenOf(parent: JsonNode): JsonNode[] {
  const { value, path } = parent;
  const count = memberCount(value);
  const [from, to] = parent.range ?? [0, count];
  const depth = parent.depth + 1;
  let size = to - from > MOST_CHILDREN ? MOST_CHILDREN : 1;
  while ((to - from) / size > MOST_CHILDREN) size *= 10;
  return Array.from({ length: Math.ceil((to - from) / size) }, (_, place): JsonNode => {
    const index = from + place * size;
    if (size > 1) {
      const range: JsonNode["range"] = [index, Math.min(to, index + size)];
      return {
        id: `${path}[${range.join(":")}]`,
        path,
        value,
        range,
        parent,
        depth,
        hasComma: false,
      };
    }
    const step = isObject(value) ? keysOf(value)[index]! : index;
    const id = pathTo(path, step);
    const member = (value as Record<Step, unknown>)[step];
    return { id, path: id, step, value: member, parent, depth, hasComma: index < count - 1 };
  });
}

/** What a node stands for. */
export function valueOf({ value, range }: JsonNode): unknown {
  if (!range) return value;
  if (Array.isArray(value)) return value.slice(...range);
  const object = value as JsonObject;
  return Object.fromEntries(keysOf(object).slice(...range).map((key) => [key, object[key]]));
}

/** The nodes that are open at first, level by level while there is room. */
export function firstOpen(root: JsonNode): { ids: Set<string>; isWhole: boolean } {
  const ids = new Set<string>();
  const waiting = [root];
  let [room, isWhole] = [FIRST_ROWS, true];
  for (const node of waiting) {
    const { value, range } = node;
    const children = room > 0 ? childrenOf(node) : [];
    const rows = isLongText(value) ? Math.ceil(value.length / 100) : children.length + 1;
    const isLaterRange = range !== undefined && range[0] > 0;
    if (!canOpen(node)) continue;
    if (rows > room || isLaterRange || isLongText(value) && value.length > LONGEST_OPEN_TEXT) {
      isWhole = false;
      // Of nodes that are alike, only the shorter ones would still fit, which looks random.
      if (rows > room && room < LEAST_ROOM) room = 0;
      continue;
    }
    ids.add(node.id);
    room -= rows;
    waiting.push(...children);
  }
  return { ids, isWhole };
}

export interface Row {
  node: JsonNode;
  /** An "end" is the line with a closing bracket. */
  kind: "open" | "closed" | "leaf" | "end";
}

export function rowsOf(root: JsonNode, isOpen: (id: string) => boolean): Row[] {
  const rows: Row[] = [];
  function add(node: JsonNode): void {
    const kind = !canOpen(node) ? "leaf" : isOpen(node.id) ? "open" : "closed";
    rows.push({ node, kind });
    if (kind !== "open" || typeof node.value === "string") return;
    childrenOf(node).forEach(add);
    if (!node.range) rows.push({ node, kind: "end" });
  }
  add(root);
  return rows;
}

/** The keys and values that hold `pattern`. Each is given by its position at every level. */
export function findMatches(root: unknown, pattern: RegExp): number[][] {
  const matches: number[][] = [];
  const positions: number[] = [];
  function visit(value: unknown, key?: string): void {
    if (matches.length >= MOST_MATCHES) return;
    const keys = isObject(value) ? Object.keys(value) : undefined;
    const members = keys ?? (Array.isArray(value) ? value : undefined);
    if (key !== undefined && pattern.test(key) || !members && pattern.test(asText(value))) {
      matches.push([...positions]);
    }
    members?.forEach((member, index) => {
      positions.push(index);
      if (keys) visit((value as JsonObject)[member], member);
      else visit(member);
      positions.pop();
    });
  }
  visit(root);
  return matches;
}

/** The nodes from the root to a match. */
export function nodesTo(root: JsonNode, positions: number[]): JsonNode[] {
  const nodes = [root];
  for (const position of positions) {
    do {
      const node = nodes.at(-1)!;
      const children = childrenOf(node);
      nodes.push(
        children.find(({ range }) => range && position < range[1]) ??
          children[position - (node.range?.[0] ?? 0)]!,
      );
    } while (nodes.at(-1)!.range);
  }
  return nodes;
}
