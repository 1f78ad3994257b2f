/** One request to a model's server: its credentials, its retries and its time limit. */
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI, { APIConnectionError, APIError } from "openai";
import { Failure, messageOf } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { LONGEST_WAIT_MS } from "../../system/timers.ts";
import type { ProviderSettings } from "../provider.ts";
import { isOpenAi } from "./address.ts";
import type { Piece } from "./dialect.ts";
import { ApiFailure, errorIn, type Whereabouts } from "./failures.ts";
import { piecesOf } from "./pieces.ts";

const MAX_RETRIES = 3;
const FIRST_BACKOFF_MS = 500;
const MAX_WAIT_MS = 60_000;

/** The wait that a server asks for, in seconds, in milliseconds or as a date. */
function requestedWaitMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") || "none";
  const waits = [
    Number(headers?.get("retry-after-ms") || NaN),
    Number(after) * 1000,
    Math.max(0, Date.parse(after) - Date.now()),
  ];
  return waits.find((wait) => wait >= 0);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export class Endpoint {
  readonly #settings: ProviderSettings & Whereabouts;
  readonly #client: OpenAI;
  readonly #host: string;

  constructor(settings: ProviderSettings & Whereabouts) {
    const { baseUrl, apiKey } = settings;
    // The library adds an organisation, a project and custom headers from the environment, which
    // are meant for OpenAI alone. Any other server gets these headers and no others.
    const headers = {
      "accept": "text/event-stream, application/json",
      "content-type": "application/json",
      "user-agent": "mcplab",
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    this.#settings = settings;
    this.#host = new URL(baseUrl).host;
    this.#client = new OpenAI({
      baseURL: baseUrl,
      apiKey: apiKey ?? "none",
      adminAPIKey: null,
      logLevel: "off",
      // Its own retries are silent and cut a long Retry-After short; its time limit skips the body.
      maxRetries: 0,
      timeout: LONGEST_WAIT_MS,
      fetch: (url, init) =>
        fetch(url, {
          ...init,
          client: settings.network?.client,
          redirect: "manual",
          ...(!isOpenAi(baseUrl) && { headers }),
        }),
    });
  }

  /** The pieces of the reply. A request is sent again only while none of its reply has come. */
  async *post(path: string, body: JsonObject, signal: AbortSignal): AsyncGenerator<Piece> {
    for (let retries = 0;; retries++) {
      try {
        return yield* this.#attempt(path, body, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof APIError)) throw error;
        const waitMs = this.#waitAfter(error, retries);
        await sleep(waitMs, undefined, { signal });
      }
    }
  }

  async *#attempt(path: string, body: JsonObject, signal: AbortSignal): AsyncGenerator<Piece> {
    const { timeoutMs } = this.#settings;
    const silence = new AbortController();
    const startTimer = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => silence.abort(), Math.min(timeoutMs, LONGEST_WAIT_MS));
    let timer = startTimer();
    try {
      const response = await this.#client
        .post(path, { body, stream: true, signal: AbortSignal.any([signal, silence.signal]) })
        .asResponse();
      for await (const piece of piecesOf(response)) {
        clearTimeout(timer);
        timer = startTimer();
        const error = piece.kind !== "done" && errorIn(piece.value);
        if (error) throw new ApiFailure(200, error, this.#settings);
        yield piece;
      }
    } catch (error) {
      if (!silence.signal.aborted) throw error;
      throw new Failure(
        "provider",
        `The model timed out: it sent nothing for ${timeoutMs / 1000} s.`,
        {
          hint: "Give a slow model more time with --timeout SECONDS.",
        },
      );
    } finally {
      clearTimeout(timer);
    }
  }

  /** How long to wait before the next try. Throws if there should be none. */
  #waitAfter(error: APIError, retries: number): number {
    let failure: Failure;
    let isTransient: boolean;
    if (error instanceof APIConnectionError) {
      const reason = messageOf(rootCause(error)).replace(/^.*: | \(os error \d+\)/g, "");
      isTransient = /reset|closed|broken pipe/i.test(reason);
      const { proxy } = this.#settings.network ?? {};
      const way = proxy ? `${this.#host} through the proxy ${proxy}` : this.#host;
      failure = new Failure("provider", `Cannot reach the model at ${way}: ${reason}.`, {
        hint: proxy
          ? "Check HTTP_PROXY and HTTPS_PROXY, or add the host to NO_PROXY."
          : "Check that it is running, and --base-url or OPENAI_BASE_URL.",
        cause: error,
      });
    } else {
      const said = error.error ?? error.message.replace(/^\d+ (?:status code \(no body\))?/, "");
      ({ isTransient } = failure = new ApiFailure(error.status ?? 0, said, this.#settings));
    }
    if (!isTransient || retries === MAX_RETRIES) throw failure;
    const waitMs = requestedWaitMs(error.headers) ?? FIRST_BACKOFF_MS * 2 ** retries;
    const wait = `${Math.ceil(waitMs / 100) / 10} s`;
    if (waitMs > MAX_WAIT_MS) {
      throw new Failure("provider", failure.message, { hint: `It asks for a wait of ${wait}.` });
    }
    const trouble = error.status ? `answered HTTP ${error.status}` : "dropped the connection";
    this.#settings.onNotice(`${this.#host} ${trouble}; trying again in ${wait}.`);
    return waitMs;
  }
}
