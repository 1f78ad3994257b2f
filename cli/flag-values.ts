/** Reads the values of flags that several commands have. */
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { parsePort } from "../system/urls.ts";

export const JSON_FLAG = ["--json", "print one JSON value on stdout"] as const;

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] | undefined): string[] {
  return [...earlier ?? [], value];
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) {
    throw new InvalidArgumentError("It must be a number above 0.");
  }
  return value;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError("It must be a whole number above 0.");
  }
  return Number(text);
}

export function atLeastZero(text: string): number {
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of 0 or more, such as 0.7.");
}

export function portFrom(least: 0 | 1): (text: string) => number {
  return (text) => {
    const port = parsePort(text);
    if (port !== undefined && port >= least) return port;
    throw new InvalidArgumentError(`It must be a port, from ${least} to 65535.`);
  };
}
