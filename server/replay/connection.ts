/** One conversation with a recording, in whichever era the client speaks. */
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import { classify, ErrorCode, type Rpc } from "../../protocol/jsonrpc.ts";
import { createMessage, parseMessage, type RawMessage } from "../../protocol/message.ts";
import {
  CAPABILITIES_KEY,
  claimsModern,
  metaOf,
  SUBSCRIPTION_KEY,
  VERSION_KEY,
} from "../../protocol/meta.ts";
import { idKey, PendingRequests } from "../../protocol/pending.ts";
import {
  LEGACY_VERSIONS,
  MODERN_VERSION,
  toLegacyResult,
  toModernResult,
  unsupportedVersion,
} from "../../protocol/versions.ts";
import type { InputRequest } from "../../trace/requests.ts";
import type { HostLog } from "../host.ts";
import type { Answer, RecordedReply } from "./calls.ts";
import { KINDS } from "./recorded-server.ts";
import type { Script } from "./script.ts";

type Request = Rpc & { kind: "request"; isModern: boolean };

const ANSWER_KEY = "question";
const MAX_OPEN_QUESTIONS = 1000;

function failing(code: number, message: string): RecordedReply {
  return { error: { code, message } };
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
  if (!isObject(capabilities)) {
    return failing(ErrorCode.invalidParams, `The _meta lacks "${CAPABILITIES_KEY}".`);
  }
}

export class ReplayConnection {
  readonly #script: Script;
  readonly #send: (message: RawMessage) => void;
  readonly #log: HostLog | undefined;
  /** The 2025-era requests that wait for the client's answer, by the id of the question. */
  readonly #waiting = new PendingRequests<{ id: number; request: Request; answers: Answer[] }>();
  #questions = 0;

  constructor(script: Script, send: (message: RawMessage) => void, log?: HostLog) {
    this.#script = script;
    this.#send = send;
    this.#log = log;
  }

  receive({ value }: RawMessage): void {
    if (value === undefined) {
      return this.#write({
        id: null,
        ...failing(ErrorCode.parseError, "Parse error: this is not valid JSON"),
      });
    }
    for (const message of Array.isArray(value) ? value : [value]) this.#receive(message);
  }

  #receive(message: JsonObject): void {
    const rpc = classify(message);
    if (rpc.kind === "invalid") {
      const id = isObject(message) ? message.id ?? null : null;
      this.#write({ id, ...failing(ErrorCode.invalidRequest, `Invalid request: ${rpc.problem}`) });
    } else if (rpc.kind === "request") {
      const request = { ...rpc, isModern: claimsModern(message) };
      const outcome = request.isModern && envelopeProblem(message) || this.#plainOutcome(request);
      if (outcome) this.#reply(request, outcome);
      else if (request.isModern && rpc.method === "subscriptions/listen") {
        const params = { notifications: {}, _meta: { [SUBSCRIPTION_KEY]: rpc.id } };
        this.#write({ method: "notifications/subscriptions/acknowledged", params });
      } else this.#play(request, request.isModern ? answersIn(rpc.params) : []);
    } else if (rpc.kind !== "notification") {
      const { request, answers = [] } = this.#waiting.takeReply(rpc.id) ?? {};
      if (request) this.#play(request, [...answers, rpc.kind === "result" ? rpc.result : null]);
    } else if (rpc.method === "notifications/cancelled") {
      for (const { id, request } of this.#waiting.values()) {
        if (idKey(request.id) === idKey(rpc.params.requestId)) this.#waiting.remove(id);
      }
    }
  }

  #plainOutcome({ method, params, isModern }: Request): RecordedReply | undefined {
    const { capabilities, instructions, info: serverInfo } = this.#script;
    if (KINDS.has(method)) return this.#script.list(method);
    const ofTask = method.startsWith("tasks/") &&
      this.#script.tasks.reply(method, params, isModern);
    if (ofTask) return ofTask;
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
    const { question, miss, result, error, task } = this.#script.calls.play(
      method,
      params,
      answers,
    );
    if (method === "tools/call") {
      const isError = error !== undefined || result?.isError === true;
      const outcome = question ? "asked" : miss ? "invalid" : isError ? "error" : "ok";
      // The name of a call that was not recorded is the caller's own text.
      const name = String(params.name).replace(/[^\w./-]/g, "?").slice(0, 128);
      this.#log?.call(id, name, outcome, performance.now() - began);
    }
    if (question) this.#ask(request, answers, question);
    else if (!task) this.#reply(request, { result, error });
    else {
      const started = this.#script.tasks.start({ result, error, task }, params, request.isModern);
      this.#reply(request, started);
    }
  }

  #ask(request: Request, answers: Answer[], { method, params }: InputRequest): void {
    if (request.isModern) {
      const inputRequests = { [ANSWER_KEY]: { method, params } };
      const requestState = JSON.stringify(answers);
      const result = { resultType: "input_required", inputRequests, requestState };
      return this.#write({ id: request.id, result });
    }
    if (this.#waiting.size >= MAX_OPEN_QUESTIONS) {
      const message = `${MAX_OPEN_QUESTIONS} input requests are already waiting for an answer.`;
      return this.#reply(request, failing(ErrorCode.internalError, message));
    }
    const id = ++this.#questions;
    this.#waiting.add(id, { id, request, answers });
    const named = params.mode === "url" ? { elicitationId: String(id), ...params } : params;
    this.#write({ id, method, params: named });
  }

  #reply({ id, method, isModern }: Request, { result, error }: RecordedReply): void {
    const { info } = this.#script;
    this.#write({
      id,
      result: result && (isModern ? toModernResult(result, method, info) : toLegacyResult(result)),
      error,
    });
  }

  #write(fields: JsonObject): void {
    const message = createMessage(fields);
    // Read back from its text, since a recorded result may hold numbers as they were written.
    this.#send(parseMessage(message.text));
  }
}
