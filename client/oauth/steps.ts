/** Tells the trace of each step of a sign-in, and a failure of the step in which it happened. */
import { Failure } from "../../failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../../protocol/json.ts";
import type { SignInExchange, SignInStep } from "../../trace/event.ts";
import { cutBetweenWords } from "../../trace/secrets.ts";
import type { Trace } from "../../trace/trace.ts";
import { bodyText, type HttpRequest, type HttpResponse, isOk } from "../../transport/http.ts";

const MAX_SHOWN_LENGTH = 1000;

/** Of a successful reply only these are shown, since any other field may hold a credential. */
const SHOWN_FIELDS = [
  "resource",
  "authorization_servers",
  "issuer",
  "code_challenge_methods_supported",
  "scopes_supported",
  "client_id",
  "token_endpoint_auth_method",
  "dpop_bound_access_tokens_required",
  "issued_token_type",
  "token_type",
  "expires_in",
  "scope",
  "error",
  "error_description",
];

function summaryOf(reply: JsonObject): string {
  const shown = SHOWN_FIELDS.filter((name) => name in reply).map((name) => [name, reply[name]]);
  return JSON.stringify(Object.fromEntries(shown));
}

export class Steps {
  /** The last successful reply, with the fields that the SDK's types leave out. */
  lastReply: JsonObject = {};
  readonly #trace: Trace;
  readonly #server: string;
  readonly #past = new Map<SignInStep["name"], SignInExchange[]>();
  #exchanges: SignInExchange[] = [];

  constructor(trace: Trace, server: string) {
    this.#trace = trace;
    this.#server = server;
  }

  /** Steps do not overlap, so each exchange belongs to the one that is running. */
  async run<T>(
    name: SignInStep["name"],
    work: () => T | Promise<T>,
    describe: (result: T) => string,
  ): Promise<T> {
    this.#past.set(name, this.#exchanges = []);
    try {
      const result = await work();
      this.#emit(describe(result), { name, exchanges: this.#exchanges });
      return result;
    } catch (error) {
      throw this.#failed(name, this.#exchanges, error);
    }
  }

  /** Runs a check on what an earlier step received. A failure is that step's. */
  recheck(name: SignInStep["name"], check: () => void): void {
    try {
      check();
    } catch (error) {
      throw this.#failed(name, this.#past.get(name) ?? [], error);
    }
  }

  /** Gives the function that takes what came back. */
  sent(text: string): (received: string) => void {
    const exchange: SignInExchange = { sent: this.#shown(text) };
    this.#exchanges.push(exchange);
    return (received) => void (exchange.received = this.#shown(received));
  }

  sentRequest({ method, url, body }: HttpRequest): (response: HttpResponse) => void {
    const receive = this.sent(`${method} ${url} ${this.#trace.secrets.redactBody(body ?? "")}`);
    return (response) => {
      const text = bodyText(response);
      const reply = tryParseJson(text);
      if (isOk(response) && isObject(reply)) this.lastReply = reply;
      const shown = !isOk(response)
        ? this.#trace.secrets.redactBody(text)
        : isObject(reply)
        ? summaryOf(reply)
        : `with ${response.body.length} bytes that are not a JSON object`;
      receive(`HTTP ${response.status} ${shown}`);
    };
  }

  #failed(name: SignInStep["name"], exchanges: SignInExchange[], error: unknown): unknown {
    if (!(error instanceof Failure) || error.code === "interrupted") return error;
    this.#emit(error.message, { name, failed: true, exchanges });
    const lines = exchanges.flatMap(({ sent, received }) => [
      `Sent: ${sent}`,
      `Received: ${received ?? "nothing"}`,
    ]);
    const details = [...error.details, `Step: ${name}`, ...lines];
    return new Failure(error.code, error.message, { hint: error.hint, details, cause: error });
  }

  #shown(text: string): string {
    const line = this.#trace.secrets.redactText(text).replace(/\s+/g, " ").trim();
    return cutBetweenWords(line, MAX_SHOWN_LENGTH);
  }

  #emit(text: string, step: SignInStep): void {
    this.#trace.emit({ type: "note", server: this.#server, text, step });
  }
}
