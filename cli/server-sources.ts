/** What a SERVER on the command line can be. Hosting code is loaded only when one is used. */
import { Failure } from "../failure.ts";
import type { ServerDefinition, Toolkit } from "../server/definition.ts";
import type { BodyHandler } from "../server/http/responses.ts";
import type { Member } from "../server/registry.ts";
import type { FetchFunction } from "../trace/http-tap.ts";
import { stderr } from "./output.ts";
import { faultText } from "./server-log.ts";
import { guardAgainstStuckCode } from "./stuck-guard.ts";

/** The flags that point a built-in server at real data. */
export interface DataFlags {
  data?: string;
  docs?: string;
  kbName?: string;
  repo?: string;
  evidence?: string;
}

type Define = (toolkit: Toolkit, flags: DataFlags) => Promise<ServerDefinition>;

const GIT_PLACES = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY"];

const BUILT_IN = new Map<string, Define>([
  [
    "assets",
    async (toolkit, { data }) =>
      (await import("../server/examples/assets/server.ts")).default(toolkit, { data }),
  ],
  [
    "release",
    async (toolkit, { repo, evidence }) => {
      // Inside a git hook these name another repository, and would overrule --repo.
      if (repo) GIT_PLACES.forEach((name) => Deno.env.delete(name));
      return (await import("../server/examples/release/server.ts")).default(toolkit, {
        repo,
        evidence,
      });
    },
  ],
  [
    "kb",
    async (toolkit, { docs, kbName: name }) =>
      (await import("../server/examples/kb/server.ts")).default(toolkit, { docs, name }),
  ],
  [
    "everything",
    async (toolkit) => (await import("../server/examples/everything/server.ts")).default(toolkit),
  ],
]);

export const BUILT_IN_SERVERS: string[] = [...BUILT_IN.keys()];
export const LAB: string[] = ["assets", "release", "kb"];

export function isModule(name: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(name);
}

/** `run.jsonl`, or `run.jsonl#NAME` for one of its servers. */
export function isRecording(name: string): boolean {
  return /\.jsonl(?:#[^/\\]+)?$/i.test(name);
}

export function isServerSource(name: string): boolean {
  return BUILT_IN.has(name) || isModule(name) || isRecording(name);
}

const PRINTING = [
  "log",
  "info",
  "debug",
  "dir",
  "dirxml",
  "table",
  "count",
  "countReset",
  "group",
  "groupCollapsed",
  "groupEnd",
  "time",
  "timeLog",
  "timeEnd",
  "clear",
] as const;

/** A module's `console.log` must never land among results or protocol messages. */
function keepConsoleOffStdout(): void {
  let onStderr: Console | undefined;
  for (const method of PRINTING) {
    console[method] = (...args: unknown[]) => {
      // Built at first use, since most modules never print.
      onStderr ??= new (process.getBuiltinModule("node:console").Console)(process.stderr);
      Reflect.apply(onStderr[method], onStderr, args);
    };
  }
}

/** `version` counts reloads of a module. */
export async function loadMember(
  source: string,
  flags: DataFlags = {},
  version = 0,
): Promise<Member> {
  const define = BUILT_IN.get(source);
  if (define) {
    return {
      source,
      definition: await define((await import("../server/toolkit.ts")).toolkit, flags),
    };
  }
  if (isModule(source)) {
    keepConsoleOffStdout();
    guardAgainstStuckCode();
    const { loadModule } = await import("../server/modules.ts");
    return { source, definition: await loadModule(source, version) };
  }
  if (isRecording(source)) {
    throw new Failure(
      "usage",
      `The recording ${source} cannot share an endpoint with live servers.`,
      {
        hint: "Serve it apart, or give each to ask with a --server of its own.",
      },
    );
  }
  throw new Failure("usage", `"${source}" is not a server that can be served.`, {
    hint: `Give ${
      [...BUILT_IN.keys()].join(", ")
    }, a module such as ./tools.ts, or a recording such as run.jsonl.`,
  });
}

/** None means the lab. */
export function loadMembers(names: string[], flags: DataFlags = {}): Promise<Member[]> {
  const sources = names.length > 0 ? [...new Set(names)] : LAB;
  return Promise.all(sources.map((source) => loadMember(source, flags)));
}

export interface InProcessServer {
  fetch: FetchFunction;
  close(): Promise<void>;
  /** For a recording of one server: the label that it had. */
  label?: string;
}

interface Endpoint {
  respond: BodyHandler;
  close(): Promise<void>;
}

async function hostedEndpoint(names: string[], onLog: (text: string) => void): Promise<Endpoint> {
  const [members, { createRegistry }, { Host }, { HttpEndpoint }] = await Promise.all([
    loadMembers(names),
    import("../server/registry.ts"),
    import("../server/host.ts"),
    import("../server/http/endpoint.ts"),
  ]);
  const host = new Host(await createRegistry(members), {
    // The caller's own --timeout is the limit.
    callSeconds: Infinity,
    log: { call: () => {}, fault: (...fault) => onLog(faultText(...fault)) },
  });
  return new HttpEndpoint(host);
}

/** A server with no socket. `onLog` gets the detail of an error that a tool kept from its caller. */
export async function hostInProcess(
  names: string[],
  onLog: (text: string) => void = (text) => stderr.line(text),
): Promise<InProcessServer> {
  const replay = names.length > 0 && names.every(isRecording)
    ? await (await import("./recordings.ts")).replayOf(names)
    : undefined;
  const endpoint = replay?.endpoint() ?? await hostedEndpoint(names, onLog);
  return {
    label: replay?.label,
    async fetch(request): Promise<Response> {
      const { signal } = request;
      signal.throwIfAborted();
      const body = await request.text();
      // As over a socket, a request that is aborted ends at once, whatever the tool does.
      return await new Promise((resolve, reject) => {
        const abort = (): void => reject(signal.reason);
        signal.addEventListener("abort", abort, { once: true });
        endpoint.respond(request, body).then(resolve, reject)
          .finally(() => signal.removeEventListener("abort", abort));
      });
    },
    close: () => endpoint.close(),
  };
}
