import { RpcFailure, TimeoutFailure } from "../../client/failures.ts";
import { DEFAULT_TIMEOUT_MS, type RequestOptions } from "../../client/operation.ts";
import { Session, type SessionOptions } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { RpcError } from "../../protocol/jsonrpc.ts";
import { HttpFailure, InvalidReply } from "../../transport/failures.ts";
import type { Target } from "../../transport/target.ts";
import type { Finding } from "../finding.ts";
import { finding } from "./rules.ts";
import { handshakeFindings } from "./spec-schemas.ts";

/** `inconclusive` says nothing more about the server: a crash or a malformed reply, which is reported here, or a barrier such as a sign-in. */
export type Reply =
  | { kind: "result"; result: JsonObject }
  | { kind: "refused"; error: RpcError; text: string }
  | { kind: "silent" | "broken" | "inconclusive"; text: string; failure?: Failure };

export type Send = (session: Session, options: RequestOptions) => Promise<JsonObject>;

/** The wait for an answer that takes the server no work, on top of what it has been seen to need. */
const BRIEF_MS = 1500;
/** The same, where silence is to be expected and costs no more than a warning. */
const BRIEFEST_MS = 500;
/** The wait for one that may take work, unless --timeout sets it. */
const WORK_MS = 10_000;
/** Progress starts a wait anew, but only so often. */
const RENEWALS = 6;

function inFull({ message, details }: Failure): string {
  return [message, ...details].join("\n");
}

/** A server in one era, which is started again when a request has ended or hung it. */
export class CheckedServer {
  readonly findings: Finding[];
  /** Set once a request that deserves an error got nothing: others will go the same way. */
  ignoresRequests = false;
  readonly #target: Target;
  readonly #options: SessionOptions;
  readonly #startMs: number;
  #session: Session;
  #replyMs: number | undefined;
  #state: "fresh" | "used" | "needsRestart" | "lost" = "fresh";
  #previous = "";

  private constructor(
    target: Target,
    options: SessionOptions,
    findings: Finding[],
    session: Session,
    startMs: number,
  ) {
    this.#target = target;
    this.#options = options;
    this.findings = findings;
    this.#session = session;
    this.#startMs = startMs;
  }

  /** What an `earlier` session with this server took says how long this one may take. */
  static async open(
    target: Target,
    options: SessionOptions,
    findings: Finding[],
    earlier?: CheckedServer,
  ): Promise<CheckedServer> {
    const began = performance.now();
    const timeoutMs = earlier?.handshakeMs ?? options.timeoutMs;
    const unsubscribe = options.trace.subscribe((event) =>
      findings.push(...handshakeFindings(event))
    );
    const session = await Session.open(target, { ...options, timeoutMs }).finally(
      unsubscribe,
    );
    const server = new CheckedServer(target, options, findings, session, performance.now() - began);
    if (earlier) server.#replyMs = earlier.#replyMs;
    return server;
  }

  get session(): Session {
    return this.#session;
  }

  get era(): "modern" | "legacy" {
    return this.#session.isModern ? "modern" : "legacy";
  }

  get hasStderr(): boolean {
    return this.#target.kind === "stdio";
  }

  get briefMs(): number {
    return this.#capped(BRIEF_MS + 3 * (this.#replyMs ?? 0));
  }

  /** The wait for what a server can do without. */
  get optionalMs(): number {
    return this.ignoresRequests
      ? this.#capped(BRIEFEST_MS + 3 * (this.#replyMs ?? 0))
      : this.briefMs;
  }

  get workMs(): number {
    return this.#options.timeoutMs ?? WORK_MS;
  }

  /** The wait for what a declared capability promises. Silence is likelier than work if others met it. */
  get promisedMs(): number {
    return this.ignoresRequests ? this.#capped(2 * this.briefMs) : this.workMs;
  }

  /** The first list of tools may wait for the server to load. */
  get toolsMs(): number {
    return this.#options.timeoutMs ??
      (this.#replyMs === undefined ? DEFAULT_TIMEOUT_MS : 2 * this.briefMs);
  }

  /** How long another handshake with this server may take. */
  get handshakeMs(): number {
    return this.#capped(BRIEF_MS + 2 * this.#startMs);
  }

  report(...args: Parameters<typeof finding>): void {
    this.findings.push(finding(...args));
  }

  /** Notes how long an ordinary reply took. */
  tookMs(ms: number): void {
    this.#replyMs = Math.max(this.#replyMs ?? 0, ms);
  }

  request(
    method: string,
    params: JsonObject,
    timeoutMs: number,
    subject: string = method,
  ): Promise<Reply> {
    return this.ask(
      subject,
      method,
      timeoutMs,
      (to, options) => to.request(method, params, options),
    );
  }

  /** `what` names the request in a sentence. */
  async ask(
    subject: string,
    what: string,
    timeoutMs: number,
    send: Send,
  ): Promise<Reply> {
    const crash = (culprit: string, failure: Failure, place: string = subject): Reply => {
      this.report("crash", place, `The server broke off ${culprit}. ${inFull(failure)}`);
      return { kind: "inconclusive", text: failure.message };
    };
    if (!await this.isReady()) return { kind: "inconclusive", text: "The server is gone." };
    const [wasFresh, previous] = [this.#state === "fresh", this.#previous];
    this.#previous = what;
    const first = await this.#send(subject, send, timeoutMs);
    if (!(first instanceof Failure)) return first;
    // What ended the server may have been an earlier request, which a second try shows.
    if (wasFresh || !await this.isReady()) return crash(`on ${what}`, first);
    const second = await this.#send(subject, send, timeoutMs);
    if (second instanceof Failure) return crash(`on ${what}`, second);
    // Over HTTP, one dropped connection may be the network's doing.
    if (this.#target.kind === "stdio") crash(`some time after ${previous}`, first, "server");
    return second;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#session.close();
  }

  #capped(ms: number): number {
    return Math.min(Math.ceil(ms / 100) * 100, this.#options.timeoutMs ?? Infinity);
  }

  /** A failure is given only for a server that went down. */
  async #send(subject: string, send: Send, timeoutMs: number): Promise<Reply | Failure> {
    const longest = RENEWALS * timeoutMs;
    const signal = longest < 2 ** 31 ? AbortSignal.timeout(longest) : undefined;
    this.#state = "used";
    try {
      return { kind: "result", result: await send(this.#session, { timeoutMs, signal }) };
    } catch (failure) {
      if (!(failure instanceof Failure) || this.#options.signal?.aborted) throw failure;
      if (failure instanceof RpcFailure) {
        const { error } = failure;
        return {
          kind: "refused",
          error,
          text: `error ${error.code}: ${error.message.slice(0, 300)}`,
        };
      }
      if (failure instanceof InvalidReply) {
        this.report("invalid-message", subject, failure.message);
        return { kind: "inconclusive", text: failure.message };
      }
      const isHttp = failure instanceof HttpFailure;
      if (
        failure.code === "unauthorized" || failure.code === "usage" ||
        isHttp && failure.status === 429
      ) {
        return { kind: "inconclusive", text: failure.message, failure };
      }
      const isSilent = failure instanceof TimeoutFailure || signal?.aborted;
      const isDown = !isSilent && !isHttp && failure.code === "unreachable";
      // A process that does not answer may be stuck, and the next request would get the blame.
      if (isDown || this.#session.ended || isSilent && this.#target.kind === "stdio") {
        this.#state = "needsRestart";
      }
      if (isDown) return failure;
      return isSilent
        ? {
          kind: "silent",
          text: `no answer within ${(signal?.aborted ? longest : timeoutMs) / 1000} s`,
          failure,
        }
        : { kind: "broken", text: inFull(failure), failure };
    }
  }

  /** Starts it again if a request has ended or hung it. */
  async isReady(): Promise<boolean> {
    if (this.#state !== "needsRestart") return this.#state !== "lost";
    await this.#session.close();
    try {
      const timeoutMs = Math.max(this.handshakeMs, this.workMs);
      this.#session = await Session.open(this.#target, {
        ...this.#options,
        protocol: this.era,
        timeoutMs,
      });
      this.#state = "fresh";
    } catch (failure) {
      if (!(failure instanceof Failure) || failure.code === "interrupted") throw failure;
      this.report(
        "not-checked",
        "server",
        `The server did not come back after ${this.#previous}, so the remaining requests were not made. ${failure.message}`,
      );
      this.#state = "lost";
    }
    return this.#state === "fresh";
  }
}
