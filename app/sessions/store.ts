/** The files by which a lasting session is found: a lock, a record and a socket. */
import { Failure, usage } from "../../failure.ts";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import type { SessionTarget } from "../../transport/target.ts";
import type { Scope } from "../scope.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import type { Settings } from "../settings.ts";

/** It holds no secret. */
export interface SessionRecord {
  pid: number;
  address: string;
  label: string;
  protocolVersion: string | null;
  /** The server, as a test file would name it: redacted, and with whole paths. */
  spec?: ServerSpec;
  /** The `SamplingPlan` that it was opened with. */
  sampling?: object;
  /** A stdio server's process, with its start time to tell it from a later one with the same id. */
  child?: { pid: number; started: string };
}

const NAME = /^\w[\w.-]{0,39}$/;

export function sessionFolder({ configFolder }: Settings): string {
  return `${configFolder}/sessions`;
}

export function sessionPath(
  settings: Settings,
  name: string,
  ending: "json" | "lock" | "sock",
): string {
  if (NAME.test(name)) return `${sessionFolder(settings)}/${name}.${ending}`;
  throw usage(
    `"${name}" cannot be the name of a session.`,
    "Use up to 40 letters, digits, _, - and .",
  );
}

export function sessionNames(settings: Settings): string[] {
  try {
    return [...Deno.readDirSync(sessionFolder(settings))].flatMap(({ name }) =>
      /^(.*)\.json$/.exec(name)?.[1] ?? []
    ).filter((name) => NAME.test(name)).sort();
  } catch {
    return [];
  }
}

export function readRecord(settings: Settings, name: string): SessionRecord | undefined {
  const path = sessionPath(settings, name, "json");
  try {
    const record = tryParseJson(Deno.readTextFileSync(path));
    const isWhole = isObject(record) && typeof record.address === "string" &&
      typeof record.pid === "number";
    return isWhole ? record as unknown as SessionRecord : undefined;
  } catch {
    return undefined;
  }
}

export function requireRecord(settings: Settings, name: string): SessionRecord {
  const record = readRecord(settings, name);
  if (record) return record;
  const open = sessionNames(settings);
  const others = open.length > 0 ? `These are open: ${open.join(", ")}. ` : "";
  throw usage(
    `There is no session called ${name}.`,
    `${others}Open one with: mcplab session open ${name} TARGET`,
  );
}

export function holderGone(name: string): Failure {
  return new Failure("unreachable", `The session ${name} has ended, and its state is gone.`, {
    hint: `Open it again with: mcplab session open ${name} TARGET`,
  });
}

export function sessionTarget({ settings, notice }: Scope, name: string): SessionTarget {
  const { label, address, protocolVersion, sampling } = requireRecord(settings, name);
  return {
    kind: "session",
    name,
    label,
    address,
    protocolVersion,
    sampling,
    gone: holderGone(name),
    onNotice: notice,
  };
}
