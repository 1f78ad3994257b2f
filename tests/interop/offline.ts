/** Runs mcplab, and all that it starts, in a network namespace that has only loopback. */
import { mcplab, type RunOptions } from "../support/process.ts";

/**
 * Put before any command line, or give as `launcher`. Each use makes a new namespace, so programs
 * that talk over a port must be started by one command. Both programs replace themselves with the
 * command, so signals reach it.
 */
export const LOOPBACK_ONLY = [
  "unshare",
  "--net",
  ...(Deno.uid() === 0 ? [] : ["--map-root-user"]),
  ...["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"],
];

export function mcplabOffline(args: string[], options: RunOptions = {}) {
  return mcplab(args, { ...options, launcher: LOOPBACK_ONLY });
}
