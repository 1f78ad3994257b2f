/** Lays a recording's events out as rows between lanes. It keeps their words, not their bodies. */
import type { MessageEvent, TraceEvent } from "../../trace/event.ts";
import { asText, isObject } from "../../protocol/json.ts";
import { classify } from "../../protocol/jsonrpc.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import { Narrator, type Step } from "../narrator.ts";
import { oneLine, plural } from "../text.ts";
import type { Lane, Row, Sequence, Summary } from "./row.ts";

const [USER, MODEL, CLIENT] = [0, 1, 2];
const LONGEST_NAME = 40;
const LONGEST_METHOD = 120;
const LONGEST_SPEECH = 400;
/** How clients, this one among them, word the cancellation of a request that took too long. */
const TIMEOUT = /time[d -]*out|deadline|did not answer|took (?:more|longer)/i;

function kindOf(event: TraceEvent, step: Step): Row["kind"] {
  if (event.type === "http-request" || event.type === "model-request") return "request";
  if (step.layer === "http" || step.layer === "model") return "reply";
  if (event.type === "stray" || event.type === "spawn") return "notification";
  if (event.type !== "message") return "note";
  const { kind } = classify(event.message);
  if (kind === "result" || kind === "error") return "reply";
  return kind === "request" ? kind : "notification";
}

export class Sequencer {
  readonly #narrator = new Narrator(Infinity);
  readonly #rows: Row[] = [];
  readonly #rowOfEvent: number[] = [];
  readonly #lanes: Lane[] = (["user", "model", "client"] as const)
    .map((role) => ({ role, name: role }));
  readonly #laneOfServer = new Map<string, number>();
  /** Requests that await a reply, by id and by progress token, for notifications that name them. */
  readonly #pending = new PendingRequests<Row>();
  readonly #keysOf = new Map<Row, unknown[]>();
  /** Each lane's last `server/discover`. */
  readonly #probes = new Map<number, Row>();
  /** The HTTP request whose messages, or whose response's, are going by. */
  #carrier: number | undefined;
  #question: number | undefined;
  #tokens = 0;

  /** Takes every event of one recording, in order. */
  add(event: TraceEvent): void {
    const step = this.#narrator.describe(event);
    const kind = kindOf(event, step);
    const far = step.layer === "model" ? MODEL : this.#laneOf(event);
    const isOut = step.direction === "out";
    const row: Row = {
      event: this.#rowOfEvent.length,
      at: event.at,
      layer: step.layer,
      kind,
      from: isOut ? CLIENT : far,
      to: isOut || kind === "note" ? far : CLIENT,
      title: step.title || "note",
      detail: step.detail,
      id: step.id,
      method: step.method && oneLine(step.method, LONGEST_METHOD),
      isError: step.isError || undefined,
    };
    if (event.type === "model-request") {
      this.#lanes[MODEL]!.name = oneLine(event.provider, LONGEST_NAME) || "model";
      row.title = "next step?";
      const last = event.messages.at(-1);
      if (last?.role === "user") {
        this.#question = this.#speak(row, "request", last.text);
        row.detail = `the question${event.tools ? ` · ${plural(event.tools.length, "tool")}` : ""}`;
      }
    }
    const request = step.replyTo ? this.#rowOfEvent[step.replyTo.index] : this.#refusedBy(row);
    const index = this.#push(row, request);
    this.#rowOfEvent.push(index);
    if (event.type === "message") this.#linkMessage(event, row);
    else this.#carrier = row.layer === "http" ? row.partner ?? index : undefined;
    if (row.layer === "http") this.#judgeHttp(event, row);
    if (event.type === "exit") this.#judgeExit(event.signal, row);
    if (event.type === "model-reply") {
      this.#tokens += event.usage ? event.usage.inputTokens + event.usage.outputTokens : 0;
      if (event.calls.length === 0) this.#speak(row, "reply", event.text);
    }
  }

  /** Called once, after the last event. */
  finish(): Sequence {
    const rows = this.#rows;
    // Without a model there is no question either, and the two lanes would stand empty.
    const unused = rows.some((row) => row.layer === "model") ? 0 : CLIENT;
    for (const row of rows) {
      row.from -= unused;
      row.to -= unused;
      if (row.kind !== "request" || row.partner !== undefined || row.isRoutine) continue;
      row.outcome ??= row.method === "subscriptions/listen" ? "open" : "unanswered";
    }
    return { lanes: this.#lanes.slice(unused), rows, summary: this.#summary() };
  }

  #summary(): Summary {
    const count = (test: (row: Row) => unknown): number => this.#rows.filter(test).length;
    const asked = (row: Row, layer: Row["layer"]): boolean =>
      row.kind === "request" && row.layer === layer;
    return {
      events: this.#rowOfEvent.length,
      ms: elapsed(this.#rows[0], this.#rows.at(-1)),
      requests: count((row) => asked(row, "mcp")),
      toolCalls: count((row) => asked(row, "mcp") && row.method === "tools/call"),
      modelTurns: count((row) => asked(row, "model")),
      tokens: this.#tokens,
      errors: count((row) => row.isError),
      unanswered: count((row) => row.outcome === "unanswered"),
    };
  }

  #laneOf(event: TraceEvent): number {
    const server = "server" in event ? event.server : undefined;
    if (server === undefined) return CLIENT;
    if (!this.#laneOfServer.has(server)) {
      this.#laneOfServer.set(server, this.#lanes.length);
      this.#lanes.push({ role: "server", name: oneLine(server, LONGEST_NAME) || "server" });
    }
    return this.#laneOfServer.get(server)!;
  }

  /** An HTTP server may refuse a request before it reads the id. The exchange says which it was. */
  #refusedBy(row: Row): number | undefined {
    if (row.kind !== "reply" || row.id !== "null" || this.#carrier === undefined) return;
    const request = this.#rows[this.#carrier + 1];
    if (request?.kind !== "request" || request.carrier !== this.#carrier) return;
    if (request.partner !== undefined || request.to !== row.from) return;
    row.method = request.method;
    return this.#carrier + 1;
  }

  /** A failed probe that `initialize` follows is how an older server is met, and no fault. */
  #excuseProbe(lane: number): void {
    const probe = this.#probes.get(lane);
    this.#probes.delete(lane);
    if (!probe) return;
    if (probe.partner === undefined) probe.outcome = "dropped";
    for (const request of [probe, this.#rows[probe.carrier ?? -1]]) {
      const reply = this.#rows[request?.partner ?? -1];
      if (reply) reply.isError = undefined;
    }
  }

  #push(row: Row, requestIndex?: number): number {
    const index = this.#rows.push(row) - 1;
    const request = this.#rows[requestIndex ?? -1];
    if (request) {
      const ms = elapsed(request, row);
      Object.assign(request, { partner: index, ms, outcome: undefined });
      Object.assign(row, { partner: requestIndex, ms, carrier: request.carrier });
      for (const key of this.#keysOf.get(request) ?? []) this.#pending.remove(key);
      this.#keysOf.delete(request);
    }
    return index;
  }

  /** The user's words are recorded only within the model's turns, and get a row of their own. */
  #speak({ event, at }: Row, kind: "request" | "reply", text: string): number {
    const isAnswer = kind === "reply";
    const question = isAnswer ? this.#question : undefined;
    this.#question = undefined;
    return this.#push({
      event,
      at,
      layer: "user",
      kind,
      from: isAnswer ? CLIENT : USER,
      to: isAnswer ? USER : CLIENT,
      title: isAnswer ? "answer" : "question",
      detail: oneLine(text, LONGEST_SPEECH),
    }, question);
  }

  #linkMessage({ server, channel, from, message }: MessageEvent, row: Row): void {
    const carrier = this.#rows[this.#carrier ?? -1];
    if (carrier?.kind === "request" && [row.from, row.to].includes(carrier.to)) {
      row.carrier ??= this.#carrier;
      if (from === "client") carrier.isRoutine = true;
    }
    const rpc = classify(message);
    if (!("params" in rpc)) return;
    const { _meta, requestId, progressToken, reason } = rpc.params;
    const key = (...parts: unknown[]): unknown[] => [server, channel, ...parts];
    if (rpc.kind === "request") {
      const token = isObject(_meta) ? _meta.progressToken : undefined;
      const keys = [key(from, rpc.id), ...token === undefined ? [] : [key("progress", token)]];
      for (const one of keys) this.#pending.add(one, row);
      this.#keysOf.set(row, keys);
      if (rpc.method === "server/discover") this.#probes.set(row.to, row);
      if (rpc.method === "initialize") this.#excuseProbe(row.to);
    } else if (rpc.method === "notifications/cancelled") {
      const request = this.#pending.get(key(from, requestId));
      const hasTimedOut = TIMEOUT.test(asText(reason));
      if (request && hasTimedOut) row.isError = true;
      if (request) request.outcome = hasTimedOut ? "unanswered" : "cancelled";
    } else if (rpc.method === "notifications/progress") {
      row.carrier = this.#pending.get(key("progress", progressToken))?.carrier ?? row.carrier;
    }
  }

  /** A client ends a server only when it awaits nothing more, so any other signal came from outside. */
  #judgeExit(signal: string | null, row: Row): void {
    for (const request of this.#keysOf.keys()) {
      if (request.to !== row.from) continue;
      this.#keysOf.delete(request);
      const isOwed = !request.outcome &&
        !/^(?:server\/discover|subscriptions\/listen)$/.test(request.method ?? "");
      if (signal && isOwed) row.isError = true;
    }
  }

  #judgeHttp(event: TraceEvent, row: Row): void {
    row.title = `HTTP ${row.title}`;
    const request = this.#rows[row.partner ?? -1];
    if (event.type === "http-request" && event.method === "GET") {
      row.isRoutine = event.headers.accept === "text/event-stream" || undefined;
    }
    // 405 is how a server says that it has no stream of its own, or lets no client end a session.
    if (row.title === "HTTP 405" && /^HTTP (GET|DELETE)$/.test(request?.title ?? "")) {
      row.isError = undefined;
    }
    if (request?.isRoutine && !row.isError) row.isRoutine = true;
  }
}

function elapsed(first?: Row, last?: Row): number {
  return first && last ? Math.max(0, Math.round((last.at - first.at) * 100) / 100) : 0;
}
