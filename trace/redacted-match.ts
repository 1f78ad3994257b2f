/** Compares with recorded data, whichever release redacted it and whatever secrets that run knew. */
import { canonicalJson, isObject } from "../protocol/json.ts";
import { REDACTED } from "./secret-shapes.ts";

/** Inside a text, a secret is one word or one parameter's value. */
const ONE_VALUE = /^[^\s&"']+$/;

function textFits(recorded: string, now: string): boolean {
  const [first, ...parts] = recorded.split(REDACTED);
  if (!now.startsWith(first!)) return false;
  let at = first!.length;
  return parts.every((part, index) => {
    const next = index === parts.length - 1 ? now.length - part.length : now.indexOf(part, at + 1);
    const fits = next > at && now.startsWith(part, next) && ONE_VALUE.test(now.slice(at, next));
    at = next + part.length;
    return fits;
  }) && at === now.length;
}

/** True if the two are equal, apart from what is redacted in `recorded`. */
export function fitsRedacted(recorded: unknown, now: unknown): boolean {
  if (Array.isArray(recorded)) {
    return Array.isArray(now) && recorded.length === now.length &&
      recorded.every((item, index) => fitsRedacted(item, now[index]));
  }
  if (isObject(recorded)) {
    return isObject(now) && Object.keys(recorded).length === Object.keys(now).length &&
      Object.keys(recorded).every((key) => key in now && fitsRedacted(recorded[key], now[key]));
  }
  if (recorded === REDACTED && typeof now === "number") return true;
  if (typeof recorded !== "string") return canonicalJson(recorded) === canonicalJson(now);
  return typeof now === "string" && (recorded === REDACTED || textFits(recorded, now));
}
