/** One conversation with a recording, in whichever era the client speaks. */
import { Failure } from "../../failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { classify, type Rpc } from "../../protocol/jsonrpc.ts";
import { serialize } from "../../protocol/message.ts";
import {
  CAPABILITIES_KEY,
  claimsModern,
  metaOf,
  SERVER_INFO_KEY,
  SUBSCRIPTION_KEY,
  VERSION_KEY,
} from "../../protocol/meta.ts";
import { LEGACY_VERSIONS, MODERN_VERSION, unsupportedVersion } from "../../protocol/versions.ts";
import type { AskedQuestion } from "../../trace/exchanges.ts";
import type { HostLog } from "../host.ts";
import type { Peer } from "../proxy/peer.ts";
import type { Answer, RecordedReply } from "./calls.ts";
import { KINDS } from "./recorded-server.ts";
import type { Script } from "./script.ts";

type Request = Rpc & { kind: "request"; isModern: boolean };

const CACHEABLE = ["server/discover", "resources/read", ...KINDS.keys()];
const ANSWER_KEY = "question";
const MAX_OPEN_QUESTIONS = 1000;

function failing(code: number, message: string): RecordedReply {
  return { error: { code, message } };
}

function asModern(result: JsonObject, method: string, info: unknown): JsonObject {
  const meta = isObject(result._meta) ? result._meta : {};
  return {
    ...result,
    ...CACHEABLE.includes(method) && !("ttlMs" in result) && { ttlMs: 0, cacheScope: "private" },
    resultType: result.resultType ?? "complete",
    _meta: { [SERVER_INFO_KEY]: info, ...meta },
  };
}

/** The 2025 era knows structured content only as an object, so the rest is wrapped, and unchecked. */
function withObjectOutput(tool: unknown): unknown {
  if (!isObject(tool) || !isObject(tool.outputSchema)) return tool;
  const { outputSchema, ...rest } = tool;
  return (outputSchema as JsonObject).type === "object" ? tool : rest;
}

function asLegacy(recorded: JsonObject): JsonObject {
  if (!("resultType" in recorded)) return recorded;
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, _meta, ...result } = recorded;
  const { [SERVER_INFO_KEY]: _info, ...meta } = isObject(_meta) ? _meta : {};
  const { tools, structuredContent } = result;
  return {
    ...result,
    ...Array.isArray(tools) && { tools: tools.map(withObjectOutput) },
    ...structuredContent !== undefined && !isObject(structuredContent) &&
      { structuredContent: { result: structuredContent } },
    ...Object.keys(meta).length > 0 && { _meta: meta },
  };
}

/** The answers of earlier rounds travel in the request state. */
function answersIn({ requestState, inputResponses }: JsonObject): Answer[] {
  const state = typeof requestState === "string" && tryParseJson(requestState);
  const latest = isObject(inputResponses) ? inputResponses[ANSWER_KEY] : undefined;
  return [...Array.isArray(state) ? state : [], latest].filter(isObject);
}

function envelopeProblem(message: JsonObject): RecordedReply | undefined {
  const { [VERSION_KEY]: requested, [CAPABILITIES_KEY]: capabilities } = metaOf(message);
  if (requested !== MODERN_VERSION) return { error: unsupportedVersion(requested) };
  if (!isObject(capabilities)) return failing(-32602, `The _meta lacks "${CAPABILITIES_KEY}".`);
}

export class ReplayPeer implements Peer {
  readonly #end = Promise.withResolvers<Failure>();
  readonly ended: Promise<Failure> = this.#end.promise;
  readonly #script: Script;
  readonly #onLine: (line: string) => void;
  readonly #log: HostLog | undefined;
  /** The 2025-era requests that wait for the client's answer, by the id of the question. */
  readonly #waiting = new Map<unknown, { request: Request; answers: Answer[] }>();
  #questions = 0;

  constructor(script: Script, onLine: (line: string) => void, log?: HostLog) {
    this.#script = script;
    this.#onLine = onLine;
    this.#log = log;
  }

  send(line: string): void {
    const value = tryParseJson(line);
    if (value === undefined) {
      return this.#write({ id: null, ...failing(-32700, "Parse error: this is not valid JSON") });
    }
    for (const message of Array.isArray(value) ? value : [value]) this.#receive(message);
  }

  stop(): Promise<void> {
    this.#end.resolve(new Failure("unreachable", "The replay has ended."));
    return Promise.resolve();
  }

  #receive(message: JsonObject): void {
    const rpc = classify(message);
    if (rpc.kind === "invalid") {
      const id = isObject(message) ? message.id ?? null : null;
      this.#write({ id, ...failing(-32600, `Invalid request: ${rpc.problem}`) });
    } else if (rpc.kind === "request") {
      const request = { ...rpc, isModern: claimsModern(message) };
      const outcome = request.isModern && envelopeProblem(message) || this.#plainOutcome(request);
      if (outcome) this.#reply(request, outcome);
      else if (request.isModern && rpc.method === "subscriptions/listen") {
        const params = { notifications: {}, _meta: { [SUBSCRIPTION_KEY]: rpc.id } };
        this.#write({ method: "notifications/subscriptions/acknowledged", params });
      } else this.#play(request, request.isModern ? answersIn(rpc.params) : []);
    } else if (rpc.kind !== "notification") {
      const { request, answers = [] } = this.#waiting.get(rpc.id) ?? {};
      this.#waiting.delete(rpc.id);
      if (request) this.#play(request, [...answers, rpc.kind === "result" ? rpc.result : null]);
    } else if (rpc.method === "notifications/cancelled") {
      for (const [id, { request }] of this.#waiting) {
        if (request.id === rpc.params.requestId) this.#waiting.delete(id);
      }
    }
  }

  #plainOutcome({ method, params, isModern }: Request): RecordedReply | undefined {
    const { capabilities, instructions, info: serverInfo } = this.#script;
    if (KINDS.has(method)) return this.#script.list(method);
    if (isModern) {
      const result = { supportedVersions: [MODERN_VERSION], capabilities, instructions };
      return method === "server/discover" ? { result } : undefined;
    }
    if (method === "ping" || method === "logging/setLevel") return { result: {} };
    if (method !== "initialize") return undefined;
    const protocolVersion = LEGACY_VERSIONS.find((known) => known === params.protocolVersion) ??
      LEGACY_VERSIONS[0];
    return { result: { protocolVersion, capabilities, serverInfo, instructions } };
  }

  #play(request: Request, answers: Answer[]): void {
    const { id, method, params } = request;
    const began = performance.now();
    const { question, miss, result, error } = this.#script.calls.play(method, params, answers);
    if (method === "tools/call") {
      const isError = error !== undefined || result?.isError === true;
      const outcome = question ? "asked" : miss ? "invalid" : isError ? "error" : "ok";
      // The name of a call that was not recorded is the caller's own text.
      const name = String(params.name).replace(/[^\w./-]/g, "?").slice(0, 128);
      this.#log?.call(id, name, outcome, performance.now() - began);
    }
    if (question) this.#ask(request, answers, question);
    else this.#reply(request, { result, error });
  }

  #ask(request: Request, answers: Answer[], { method, params }: AskedQuestion): void {
    if (request.isModern) {
      const inputRequests = { [ANSWER_KEY]: { method, params } };
      const requestState = JSON.stringify(answers);
      const result = { resultType: "input_required", inputRequests, requestState };
      return this.#write({ id: request.id, result });
    }
    if (this.#waiting.size >= MAX_OPEN_QUESTIONS) {
      const message = `${MAX_OPEN_QUESTIONS} questions are waiting for an answer already.`;
      return this.#reply(request, failing(-32603, message));
    }
    const id = ++this.#questions;
    this.#waiting.set(id, { request, answers });
    const named = params.mode === "url" ? { elicitationId: String(id), ...params } : params;
    this.#write({ id, method, params: named });
  }

  #reply({ id, method, isModern }: Request, { result, error }: RecordedReply): void {
    const { info } = this.#script;
    this.#write({
      id,
      result: result && (isModern ? asModern(result, method, info) : asLegacy(result)),
      error,
    });
  }

  #write(fields: JsonObject): void {
    this.#onLine(serialize({ jsonrpc: "2.0", ...fields }));
  }
}
