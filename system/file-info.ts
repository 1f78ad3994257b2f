/** What is at `path`, or `undefined` if nothing there can be looked at. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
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
