/** Whether two specs name one server, however each is spelt. */
import { resolve } from "node:path";
import { isModule, isRecording } from "../targets/server-names.ts";
import type { ServerSpec } from "../targets/server-spec.ts";

function identityOf(spec: ServerSpec): unknown[] {
  if ("url" in spec) return ["url", URL.parse(spec.url)?.href ?? spec.url];
  if ("session" in spec) return ["session", spec.session];
  if ("command" in spec) {
    const cwd = resolve(spec.cwd ?? ".");
    return ["command", cwd, ...spec.command.map((word) => resolve(cwd, word))];
  }
  const { name = "lab", config } = spec;
  return [isModule(name) || isRecording(name) ? resolve(name) : name, config && resolve(config)];
}

/** Headers and variables do not count: they hold secrets, which each file gets in its own way. */
export function isSameServer(one: ServerSpec, other: ServerSpec): boolean {
  return JSON.stringify(identityOf(one)) === JSON.stringify(identityOf(other));
}
