/** Work on JSON as it is written, where parsing would respell its numbers or reorder its keys. */
import { createScanner, visit } from "jsonc-parser";
import { exactNumber, type JsonObject } from "./json.ts";

/** Gives valid `json` with the scalar at each dotted path replaced, and no other byte changed. */
export function splice(json: string, replacements: Record<string, unknown>): string {
  const paths = Object.keys(replacements).filter((path) => replacements[path] !== undefined);
  let spliced = "";
  let taken = 0;
  visit(json, {
    // Returning false skips the children, until the matching callback for the end.
    onArrayBegin: () => false,
    onArrayEnd: () => {},
    onObjectEnd: () => {},
    onObjectBegin: (_offset, _length, _line, _column, path) =>
      paths.some((wanted) => wanted.startsWith([...path(), ""].join("."))),
    onLiteralValue(_value, offset, length, _line, _column, path): void {
      const name = path().join(".");
      if (!paths.includes(name)) return;
      spliced += json.slice(taken, offset) + JSON.stringify(replacements[name]);
      taken = offset + length;
    },
  });
  return spliced + json.slice(taken);
}

/** The index just past the object that opens at `start`, or -1. */
export function endOfObject(text: string, start: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const token = text[scanner.getTokenOffset()];
    if (token === "{") depth++;
    else if (token === "}" && --depth === 0) return scanner.getPosition();
  }
  return -1;
}

/** Like `Object.fromEntries`, except that keys such as "10" and "2" keep their order. */
export function orderedObject(entries: [string, unknown][]): JsonObject {
  const object = Object.fromEntries(entries);
  if (Object.keys(object).every((key, index) => key === entries[index]![0])) return object;
  return new Proxy(object, { ownKeys: () => [...new Set(entries.map(([key]) => key))] });
}

const MAY_BE_RESPELT = /"\d+"\s*:|[\s:,[](?:-0\b|-?\d+\.(?:\d*0\b|0{6}|\d{15})|-?[\d.]+[eE])/;

/** False if `JSON.stringify` is sure to write the numbers and keys of `json` as they are. */
export function mayBeRespelt(json: string): boolean {
  return MAY_BE_RESPELT.test(json);
}

/** Parses valid `json` to a value that is only for writing again, with `19.90` and its key order. */
export function parseVerbatim(json: string): unknown {
  const open: [key: string, value: unknown][][] = [[["", undefined]]];
  const begin = (): void => {
    open.push([]);
  };
  const add = (value: unknown): void => {
    const entries = open.at(-1)!;
    const last = entries.at(-1);
    if (last && last[1] === undefined) last[1] = value;
    else entries.push(["", value]);
  };
  visit(json, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectProperty: (key) => open.at(-1)!.push([key, undefined]),
    onObjectEnd: () => add(orderedObject(open.pop()!)),
    onArrayEnd: () => add(open.pop()!.map(([, value]) => value)),
    onLiteralValue(value, offset, length): void {
      const source = json.slice(offset, offset + length);
      add(typeof value === "number" && source !== String(value) ? exactNumber(source) : value);
    },
  });
  return open[0]![0]![1];
}
