/** Requests that run no tool, and that show whether a server keeps to the protocol. */
import type { Listings } from "../../client/catalog.ts";
import { subscribe } from "../../client/subscription.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import type { CheckedServer, Reply } from "./checked-server.ts";
import { madeUpName } from "./made-up-name.ts";
import { checkResult } from "./results.ts";
import { MILD } from "./rules.ts";

const UNKNOWN_METHOD = "mcplab/no-such-method";

/** A request that met a barrier, such as a sign-in or a rate limit, has shown nothing. */
function reportBarrier(server: CheckedServer, subject: string, reply: Reply): void {
  if (reply.kind !== "inconclusive" || !reply.failure || reply.failure.code === "usage") return;
  server.report("not-checked", subject, `It could not be tried. ${reply.text}`);
}

export async function checkUnknownMethod(server: CheckedServer): Promise<void> {
  const reply = await server.request(UNKNOWN_METHOD, {}, server.briefMs, "unknown method");
  const report = (what: string, unusual = {}): void =>
    server.report("unknown-method", "unknown method", `${UNKNOWN_METHOD} got ${what}`, unusual);
  reportBarrier(server, "unknown method", reply);
  server.ignoresRequests = reply.kind === "silent";
  if (reply.kind === "result") report("a result, as if the method existed.");
  else if (reply.kind === "silent") report(`${reply.text}, so a client is left waiting.`);
  else if (
    reply.kind !== "inconclusive" && !reply.text.includes(String(ErrorCode.methodNotFound))
  ) {
    report(reply.kind === "broken" ? `no JSON-RPC error. ${reply.text}` : reply.text, MILD);
  }
}

export async function checkUnknownTool(
  server: CheckedServer,
  tools: Listings["tools"],
): Promise<void> {
  const names = new Set(tools.map(({ name }) => name));
  let name = "mcplab_no_such_tool";
  while (names.has(name)) name += "_";
  const what = "the call of a tool that it does not list";
  const reply = await server.ask(
    "tools/call",
    what,
    server.briefMs,
    (session, options) => session.request("tools/call", { name, arguments: {} }, options),
  );
  const report = (what: string, unusual = {}): void =>
    server.report(
      "unknown-tool",
      "tools/call",
      `A call of ${name}, which is not listed, got ${what}`,
      unusual,
    );
  reportBarrier(server, "tools/call", reply);
  // A config entry's list of tools keeps the call from being sent.
  if (reply.kind === "inconclusive" && reply.failure?.code === "usage") {
    server.report("not-checked", "tools/call", `An unknown tool could not be tried. ${reply.text}`);
  }
  if (reply.kind === "result") {
    const asToolError = "an isError result, where the specification has a JSON-RPC error.";
    if (reply.result.isError === true) report(asToolError, { severity: "note" });
    else report("a result, as if it had worked.");
  } else if (reply.kind === "silent") report(`${reply.text}, so a client is left waiting.`);
  else if (reply.kind === "broken") report(`no JSON-RPC error. ${reply.text}`, MILD);
  else if (reply.kind === "refused" && reply.error.code !== ErrorCode.invalidParams) {
    report(reply.text, MILD);
  }
}

export async function checkPing(server: CheckedServer): Promise<void> {
  if (server.era === "modern") return;
  const reply = await server.request("ping", {}, server.optionalMs);
  reportBarrier(server, "ping", reply);
  if (reply.kind !== "result" && reply.kind !== "inconclusive") {
    server.report("no-ping", "ping", `It got ${reply.text}`);
  }
}

function completionOf(
  { prompts = [], resourceTemplates = [] }: Partial<Listings>,
): JsonObject | undefined {
  for (const { name, arguments: listed } of prompts) {
    const [first] = Array.isArray(listed) ? listed.filter(isObject) : [];
    if (first) {
      return { ref: { type: "ref/prompt", name }, argument: { name: first.name, value: "" } };
    }
  }
  for (const { uriTemplate: uri } of resourceTemplates) {
    const [, name] = /\{\W?(\w+)/.exec(uri) ?? [];
    if (name) return { ref: { type: "ref/resource", uri }, argument: { name, value: "" } };
  }
}

/** Tries one request of each capability that the server declares. */
export async function checkCapabilities(
  server: CheckedServer,
  listings: Partial<Listings>,
): Promise<void> {
  const { capabilities } = server.session;
  const isLegacy = server.era === "legacy";

  /** A refusal counts against a request that is `certain` to be right; else only "no such method" does. */
  function judge(
    capability: string,
    method: string,
    reply: Reply,
    subject: string,
    isCertain: boolean,
  ): JsonObject | undefined {
    if (reply.kind === "result") return reply.result;
    reportBarrier(server, subject, reply);
    // The specification lets a server refuse a client that lacks a capability.
    if (reply.kind === "refused" && reply.error.code === ErrorCode.missingClientCapability) return;
    const isMissing = reply.kind === "refused"
      ? reply.error.code === ErrorCode.methodNotFound
      : reply.kind === "silent" && server.ignoresRequests;
    if (reply.kind === "inconclusive" || reply.kind === "refused" && !isMissing && !isCertain) {
      return;
    }
    const message = `The server declares "${capability}", but ${method} got ${reply.text}`;
    server.report("broken-capability", subject, message, isMissing ? {} : MILD);
  }

  async function attempt(
    capability: string,
    method: string,
    params: JsonObject,
    subject: string = method,
    isCertain: boolean = true,
  ): Promise<JsonObject | undefined> {
    const reply = await server.request(
      method,
      params,
      server.promisedMs,
      subject,
    );
    return judge(capability, method, reply, subject, isCertain);
  }

  const uri = listings.resources?.[0]?.uri;
  if (uri !== undefined) {
    const result = await attempt("resources", "resources/read", { uri }, `resource ${uri}`);
    if (result) {
      checkResult(server, `resource ${uri}`, "resources/read", "ReadResourceResult", result);
    }
  }
  if (
    uri !== undefined && isObject(capabilities.resources) &&
    capabilities.resources.subscribe === true
  ) {
    if (!isLegacy) {
      const reply = await server.ask(
        "subscriptions/listen",
        "subscriptions/listen",
        server.promisedMs,
        (session, { timeoutMs }) => subscribe(session, uri, () => {}, { timeoutMs }),
      );
      judge(
        "resources.subscribe",
        "subscriptions/listen",
        reply,
        "subscriptions/listen",
        false,
      );
    } else if (
      await attempt("resources.subscribe", "resources/subscribe", { uri }, undefined, false)
    ) {
      await attempt("resources.subscribe", "resources/unsubscribe", { uri }, undefined, false);
    }
  }
  const requiredOf = ({ arguments: listed }: JsonObject): JsonObject[] =>
    Array.isArray(listed) ? listed.filter((one) => one?.required) : [];
  const prompt = listings.prompts?.find((one) => requiredOf(one).length === 0) ??
    listings.prompts?.[0];
  if (prompt) {
    const madeUp = requiredOf(prompt).map(({ name }) => [name, madeUpName()]);
    const [params, subject] = [
      { name: prompt.name, arguments: Object.fromEntries(madeUp) },
      `prompt ${prompt.name}`,
    ];
    const result = await attempt("prompts", "prompts/get", params, subject, madeUp.length === 0);
    if (result) checkResult(server, subject, "prompts/get", "GetPromptResult", result);
  }
  const completion = capabilities.completions && completionOf(listings);
  if (isObject(completion)) {
    const result = await attempt(
      "completions",
      "completion/complete",
      completion,
      undefined,
      false,
    );
    if (result) {
      checkResult(server, "completion/complete", "completion/complete", "CompleteResult", result);
    }
  }
  if (capabilities.logging && isLegacy) {
    await attempt("logging", "logging/setLevel", { level: "error" });
  }
}
