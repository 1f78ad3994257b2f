/** What the name of a server can stand for, short of a config entry. */

export const BUILT_IN_SERVERS: string[] = ["assets", "release", "kb", "everything"];
export const LAB: string[] = ["assets", "release", "kb"];

export function isModule(name: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(name);
}

/** `run.jsonl`, or `run.jsonl#NAME` for one of its servers. */
export function isRecording(name: string): boolean {
  return /\.jsonl(?:#[^/\\]+)?$/i.test(name);
}

export function isServerSource(name: string): boolean {
  return BUILT_IN_SERVERS.includes(name) || isModule(name) || isRecording(name);
}
