import { resolve } from "node:path";

/** What is at `path`, or `undefined` if nothing there can be looked at. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** The path with its links followed, or `undefined` if nothing is there. */
export function realPath(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return infoOf(path)?.isFile === true;
}

/** Whether `path` is in `folder` or below it, once links are followed. Both must exist. */
export function isInside(folder: string, path: string): boolean {
  const [outer, inner] = [folder, path].map((one) =>
    Deno.realPathSync(one).replaceAll("\\", "/").replace(/\/?$/, "/")
  );
  return inner!.startsWith(outer!);
}

/** By identity, since a link is the same file too. A file that is yet to be made goes by its name. */
export function isSameFile(one: string, other: string): boolean {
  const [a, b] = [infoOf(one), infoOf(other)];
  if (!a || !b) return resolve(one) === resolve(other);
  return a.ino
    ? a.ino === b.ino && a.dev === b.dev
    : Deno.realPathSync(one) === Deno.realPathSync(other);
}
