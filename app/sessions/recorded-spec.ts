import { resolve } from "node:path";
import type { Secrets } from "../../trace/secrets.ts";
import { isModule, isRecording } from "../targets/server-names.ts";
import type { NamedSpec, ServerSpec } from "../targets/server-spec.ts";

/** What a session's record keeps of `spec`. It is read in other folders. */
export function recordedSpec(spec: ServerSpec, secrets: Secrets): ServerSpec {
  if ("url" in spec) {
    const headers = Object.entries(spec.headers ?? {})
      .map(([name, value]) => [name, secrets.redactHeader(name, value)]);
    return { url: secrets.redactUrl(spec.url), headers: Object.fromEntries(headers) };
  }
  if ("command" in spec) {
    const env = Object.entries(spec.env ?? {})
      .map(([name, value]) => [name, value && secrets.redactNamed(name, value)]);
    const command = secrets.redactCommand(spec.command);
    return { command, env: Object.fromEntries(env), cwd: resolve(spec.cwd ?? ".") };
  }
  const { name, config } = spec as NamedSpec;
  if (config !== undefined) return { name, config: resolve(config) };
  return { name: name && (isModule(name) || isRecording(name)) ? resolve(name) : name };
}
