/** Between JSON on the wire and the values that a tool takes and returns. */
import { isExactNumber, type JsonObject, MAX_NESTING, parseJson } from "../../protocol/json.ts";

/** `container` with `change` applied to its items: itself, if none of them changes. */
function mapItems(container: object, change: (item: unknown) => unknown): unknown {
  const items = container as JsonObject;
  let copy: JsonObject | undefined;
  for (const key of Array.isArray(container) ? container.keys() : Object.keys(container)) {
    const item = items[key];
    const changed = change(item);
    if (changed === item) continue;
    copy ??= Array.isArray(container) ? [...container] as unknown as JsonObject : { ...items };
    copy[key] = changed;
  }
  return copy ?? container;
}

/** An integer that a double would round becomes a bigint, which `z.number()` then refuses. */
export function fromWire(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!isExactNumber(value)) return mapItems(value, fromWire);
  const digits = /^(-?\d+)(?:\.0+)?$/.exec(value.rawJSON)?.[1];
  return digits ? BigInt(digits) : Number(value.rawJSON);
}

/** Throws for an object such as a `Response` or an `Error`, whose content is not in its fields. */
export function refuseOpaque(value: unknown): void {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return;
  if ("toJSON" in value || Symbol.iterator in value) return;
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind === "Error") {
    throw new TypeError("The result holds an Error: throw it, or give its message.");
  }
  if (kind === "Object" || Object.keys(value).length > 0) return;
  throw new TypeError(`The result holds an object of type ${kind}: give its content instead.`);
}

/** A value that `JSON.stringify` writes without loss. Throws where there is none. */
export function toWire(value: unknown, depth: number = 0): unknown {
  if (typeof value === "bigint") return parseJson(String(value));
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new TypeError(`The result holds ${value}, which JSON does not have.`);
  }
  if (typeof value !== "object" || value === null || isExactNumber(value)) return value;
  if (depth > MAX_NESTING) throw new TypeError("The result contains itself, or nests too deep.");
  const inner = (item: unknown): unknown => toWire(item, depth + 1);
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || Array.isArray(value)) return mapItems(value, inner);
  if (value instanceof Uint8Array) return value.toBase64();
  if (value instanceof Promise) throw new TypeError("The result holds a promise: await it.");
  if (value instanceof Map) return inner(Object.fromEntries(value));
  if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
  refuseOpaque(value);
  return inner(Symbol.iterator in value ? [...value as Iterable<unknown>] : { ...value });
}
