/** A server with no socket, which is still spoken to in HTTP's own terms. */
import { faultText } from "../../report/server-fault.ts";
import { Host } from "../../server/host.ts";
import { HttpEndpoint } from "../../server/http/endpoint.ts";
import type { BodyHandler } from "../../server/http/responses.ts";
import { createRegistry } from "../../server/registry.ts";
import { abortable } from "../../system/timers.ts";
import { readResponse } from "../../transport/http.ts";
import { type HttpTarget, IN_PROCESS_URL } from "../../transport/target.ts";
import { guardProcess } from "../modules.ts";
import type { Scope } from "../scope.ts";
import { isModule, isRecording, LAB } from "../targets/server-names.ts";
import { loadSources } from "./server-sources.ts";

interface Endpoint {
  respond: BodyHandler;
  close(): Promise<void>;
}

function targetOf(
  scope: Scope,
  label: string,
  endpoint: Endpoint,
  crashed?: AbortSignal,
): HttpTarget {
  scope.resources.defer(() => endpoint.close());
  return {
    kind: "http",
    label,
    url: IN_PROCESS_URL,
    headers: {},
    async inProcess({ url, method, headers, body = "", signal }): ReturnType<typeof readResponse> {
      for (const ending of [signal, crashed]) ending?.throwIfAborted();
      const responding = endpoint.respond(new Request(url, { method, headers, signal }), body);
      // As over a socket, a request that is aborted ends at once, whatever the tool does.
      return await readResponse(await abortable(abortable(responding, crashed), signal));
    },
  };
}

/** `name` is a built-in server, a module or a recording. None means the lab. */
export async function hostInProcess(scope: Scope, name?: string): Promise<HttpTarget> {
  const label = name?.replace(/^.*[/\\]|\.\w+$/g, "") ?? "lab";
  if (name !== undefined && isRecording(name)) {
    const replay = await (await import("./replay.ts")).replayOf(scope, [name]);
    return targetOf(scope, replay.label ?? label, replay.endpoint());
  }
  const log = (...fault: Parameters<typeof faultText>): void =>
    scope.interaction.serverOutput(scope.redact(faultText(...fault)));
  const crashed = name !== undefined && isModule(name)
    ? guardProcess(
      scope,
      (error) => log(undefined, "Background work", error),
      (await import("../../system/import-module.ts")).moduleUrl(name),
    )
    : undefined;
  const registry = await createRegistry(
    await loadSources(scope, name === undefined ? LAB : [name]),
  );
  // The caller's own timeout is the limit.
  const host = new Host(registry, { callSeconds: Infinity, log: { call: () => {}, fault: log } });
  return targetOf(scope, label, new HttpEndpoint(host), crashed);
}
