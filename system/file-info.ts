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
