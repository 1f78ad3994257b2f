/** Words each way in which a model's server fails as one line, with what to do about it. */
import { OverlongReply } from "../provider.ts";
import { Failure } from "../../failure.ts";
import { type JsonObject, objectsOf, tryParseJson } from "../../protocol/json.ts";
import { objectOf, stringOf } from "./dialect.ts";

const MAX_QUOTE = 300;
const MAX_SEARCHED = 2000;
const OVERFLOW =
  /context[_ ](?:length|window|size)|maximum (?:context|model length)|exceeds? the (?:available )?context|(?:prompt|input) is too long|input token count|too many tokens/i;
/** A chat template says this when Ollama has dropped the question to fit its context. */
const QUESTION_DROPPED = /no user query found in messages/i;
/** llama.cpp cannot make a grammar of the tools' schemas. */
export const NO_GRAMMAR = /(?:parse|parsing) grammar|JSON schema conversion failed/i;

const SEND_LESS = "Offer fewer tools with --tools, lower --max-result, or /reset the conversation.";
export const OLLAMA_HINT =
  `For Ollama, start it with a larger OLLAMA_CONTEXT_LENGTH, such as 32768. ${SEND_LESS}`;

export interface Whereabouts {
  model: string;
  baseUrl: string;
  apiKey?: string;
}

export function quote(text: string): string {
  const line = text.slice(0, 4 * MAX_QUOTE).replace(/\s+/g, " ").trim();
  return line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line;
}

function diagnose(status: number, said: string, where: Whereabouts): [string, hint: string] {
  const { host } = new URL(where.baseUrl);
  if (status === 401 || /invalid_api_key|API key not valid/i.test(said)) {
    return where.apiKey
      ? [`${host} rejected the API key`, "Check the key in OPENAI_API_KEY or --api-key-env."]
      : [`${host} wants an API key, and was sent none`, "Send one with --api-key-env NAME."];
  }
  if (said.includes("insufficient_quota") || status === 402) {
    return [`The account at ${host} has no quota left`, "Check its plan and billing."];
  }
  if (status === 429 || said.includes("rate_limit")) {
    return [`The rate limit of ${host} is reached`, "Wait, then ask again."];
  }
  if (OVERFLOW.test(said) || QUESTION_DROPPED.test(said)) {
    const mayBeOllama = QUESTION_DROPPED.test(said) || host.endsWith(":11434");
    return [
      `The conversation does not fit the context window of ${where.model}`,
      mayBeOllama ? OLLAMA_HINT : SEND_LESS,
    ];
  }
  if (NO_GRAMMAR.test(said)) {
    return [`${host} cannot use the schema of a tool`, "Leave that tool out with --tools GLOB."];
  }
  if (/does not support tools|enable-auto-tool-choice|--jinja|support tool use/.test(said)) {
    return [
      `${where.model} cannot call tools at ${host}`,
      "Choose a model that can, and start its server with tool calling switched on.",
    ];
  }
  if (
    /model_not_found|model\b.{0,100}(?:not found|not exist)|(?:unknown|invalid|valid) model/i.test(
      said,
    )
  ) {
    return [
      `${host} does not have the model ${where.model}`,
      "Name another with --model or OPENAI_MODEL.",
    ];
  }
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
    return [
      `There is no such API at ${where.baseUrl}`,
      "Check --base-url, which usually ends in /v1, and --api.",
    ];
  }
  return status >= 400 && status < 500
    ? [`${host} rejected the request`, "Check --model and --api; --trace-full shows what was sent."]
    : [`${host} failed`, "Ask again, or see that server's log."];
}

function reported(error: unknown): { codes: string; message: string } {
  // Gemini wraps its error in a list, and FastAPI servers call the message "detail".
  const outer = objectOf([error].flat()[0]);
  const fields = objectOf(outer.error ?? outer);
  const codes = `${stringOf(fields.code)} ${stringOf(fields.type)}`;
  const message = stringOf(error) || stringOf(outer.error) ||
    stringOf(fields.message ?? fields.detail) || (error ? JSON.stringify(error) : "");
  // OpenRouter says "Provider returned error", and passes on that provider's own reply here.
  const { raw, provider_name: name } = objectOf(fields.metadata);
  if (!raw) return { codes, message };
  const inner = reported(tryParseJson(stringOf(raw)) ?? raw);
  return {
    codes: `${codes} ${inner.codes}`,
    message: `${message}${name ? ` (${stringOf(name)})` : ""}: ${inner.message}`,
  };
}

/** An error that the server reported, as an HTTP status or in the middle of a stream. */
export class ApiFailure extends Failure {
  /** The server's own code and message. */
  readonly said: string;
  /** The same request would fail again. llama.cpp says so with a 500. */
  readonly rejectsRequest: boolean;
  readonly isTransient: boolean;

  constructor(status: number, error: unknown, where: Whereabouts) {
    const { codes, message: whole } = reported(error);
    const message = quote(whole);
    const said = `${codes} ${whole.slice(0, MAX_SEARCHED)}`;
    const [cause, hint] = diagnose(status, said, where);
    const http = status === 200 ? "" : ` (HTTP ${status})`;
    super("provider", `${cause}${http}${message ? `: ${message}` : "."}`, { hint });
    this.said = said;
    this.rejectsRequest = [400, 404, 422, 500].includes(status);
    this.isTransient = ([408, 409, 429].includes(status) || status >= 500) &&
      ![OVERFLOW, QUESTION_DROPPED, NO_GRAMMAR, /insufficient_quota|not supported|--jinja/].some((
        lasting,
      ) => lasting.test(said));
  }
}

/** The error inside an event or body that came with a status of 200, if there is one. */
export function errorIn(value: JsonObject): unknown {
  return value.error ?? objectOf(value.response).error ?? objectsOf(value.choices)[0]?.error ??
    (value.type === "error" ? value : undefined);
}

export function cutShort(cause?: unknown): Failure {
  return new Failure("provider", "The model's reply was cut off before its end.", {
    hint: "Ask again. If it recurs, check --api and any proxy on the way.",
    cause,
  });
}

export function unfinished(reason: string): Failure {
  const message = `The model did not finish its reply (${reason}).`;
  return /length|tokens/.test(reason)
    ? new OverlongReply("provider", message, {
      hint: "It ran out of tokens. Ask for less, or give the model a larger context.",
    })
    : new Failure("provider", message, { hint: "Ask again, in other words." });
}
