/** Loads built-in servers and modules. */
import { Failure } from "../../failure.ts";
import type { LoadedSource, ServerDefinition, Toolkit } from "../../server/definition.ts";
import { toolkit } from "../../server/toolkit.ts";
import type { ImportOptions } from "../../system/import-module.ts";
import { importUserModule } from "../modules.ts";
import type { Scope } from "../scope.ts";
import { isModule, isRecording } from "../targets/server-names.ts";

/** What points a built-in server at real data. */
export interface ExampleData {
  data?: string;
  docs?: string;
  kbName?: string;
  repo?: string;
  evidence?: string;
}

type Define = (toolkit: Toolkit, data: ExampleData) => Promise<ServerDefinition>;

const BUILT_IN = new Map<string, Define>([
  [
    "assets",
    async (toolkit, { data }) =>
      (await import("../../server/examples/assets/server.ts")).default(toolkit, { data }),
  ],
  [
    "release",
    async (toolkit, { repo, evidence }) =>
      (await import("../../server/examples/release/server.ts")).default(toolkit, {
        repo,
        evidence,
      }),
  ],
  [
    "kb",
    async (toolkit, { docs, kbName: name }) =>
      (await import("../../server/examples/kb/server.ts")).default(toolkit, { docs, name }),
  ],
  [
    "everything",
    async (toolkit) =>
      (await import("../../server/examples/everything/server.ts")).default(toolkit),
  ],
]);

export interface LoadOptions {
  data?: ExampleData;
  imports?: ImportOptions;
}

export async function loadSource(
  scope: Scope,
  source: string,
  { data = {}, imports }: LoadOptions = {},
): Promise<LoadedSource> {
  const define = BUILT_IN.get(source);
  if (define) return { source, definition: await define(toolkit, data) };
  if (isModule(source)) {
    const { loadModule } = await import("../../server/modules.ts");
    return {
      source,
      definition: await loadModule(source, () => importUserModule(scope, source, imports)),
    };
  }
  if (isRecording(source)) {
    throw new Failure(
      "usage",
      `The recording ${source} cannot share an endpoint with live servers.`,
      {
        hint: "Serve the recording separately. With mcplab ask, give each one its own --server.",
      },
    );
  }
  throw new Failure("usage", `"${source}" is not a server that can be served.`, {
    hint: `Give ${
      [...BUILT_IN.keys()].join(", ")
    }, a module such as ./tools.ts, or a recording such as run.jsonl.`,
  });
}

export function loadSources(
  scope: Scope,
  sources: string[],
  options?: LoadOptions,
): Promise<LoadedSource[]> {
  return Promise.all([...new Set(sources)].map((source) => loadSource(scope, source, options)));
}
