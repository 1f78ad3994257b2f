/** Lays a recording's events out as rows between lanes. It keeps their words, not their bodies. */
import type { MessageEvent, TraceEvent } from "../../trace/event.ts";
import { asText, isObject } from "../../protocol/json.ts";
import { classify } from "../../protocol/jsonrpc.ts";
import { PendingRequests } from "../../protocol/pending.ts";
import { Narrator, type Step } from "../narrator.ts";
import { oneLine, plural } from "../text.ts";
import { isStderr, type Lane, LISTEN, type Row, type Sequence, type Summary } from "./row.ts";

const [USER, MODEL, CLIENT] = [0, 1, 2];
const LONGEST_NAME = 40;
const LONGEST_METHOD = 120;
const LONGEST_USER_TEXT = 400;
/** Lines of stderr that follow each other this closely are one piece, such as a stack trace. */
const SAME_PIECE_MS = 100;
const LONGEST_PIECE = 200;
/** How clients, this one among them, word the cancellation of a request that took too long. */
const TIMEOUT = /time[d -]*out|deadline|did not answer|took (?:more|longer)/i;

function kindOf(event: TraceEvent, step: Step): Row["kind"] {
  if (event.type === "http-request" || event.type === "model-request") return "request";
  if (step.layer === "http" || step.layer === "model") return "reply";
  if (event.type === "stray" || event.type === "spawn") return "notification";
  if (event.type !== "message" && event.type !== "app-message") return "note";
  const { kind } = classify(event.message);
  if (kind === "result" || kind === "error") return "reply";
  return kind === "request" ? kind : "notification";
}

/** Its rows can be read at any time. A request that has no reply and no outcome is still waiting. */
export class Sequencer {
  readonly #narrator: Narrator;
  readonly #rows: Row[] = [];
  #first = 0;
  #events = 0;
  /** The row of each request that has no reply, by its event. */
  readonly #unanswered = new Map<number, number>();
  readonly #lanes: Lane[] = (["user", "model", "client"] as const)
    .map((role) => ({ role, name: role }));
  readonly #laneOfParty = new Map<string, number>();
  /** Requests that await a reply, by id and by progress token, for notifications that name them. */
  readonly #pending = new PendingRequests<Row>();
  readonly #keysOf = new Map<Row, unknown[]>();
  /** Each lane's last `server/discover`. */
  readonly #probes = new Map<number, Row>();
  /** The HTTP request whose messages, or whose response's, are going by. */
  #carrier: number | undefined;
  /** The open question of each owner. */
  readonly #questions = new Map<string | undefined, number>();
  /** Each lane's last request, and its last piece of stderr if no message has come since. */
  readonly #lastRequests = new Map<number, number>();
  readonly #lastStderr = new Map<number, Row>();
  #provider: string | undefined;
  #tokens = 0;

  /** Beyond `maxUnanswered` requests that wait, the oldest can no longer be paired. */
  constructor(maxUnanswered: number = Infinity) {
    this.#narrator = new Narrator(maxUnanswered);
  }

  /** The user's, the model's and the client's, used or not, and then the servers'. */
  get lanes(): readonly Lane[] {
    return this.#lanes;
  }

  get rows(): readonly Row[] {
    return this.#rows;
  }

  /** The number of `rows[0]`. A row keeps its number when earlier ones are forgotten. */
  get first(): number {
    return this.#first;
  }

  /** Takes every event in order. `owner` tells apart the turns of models that work at once. */
  add(event: TraceEvent, owner?: string): void {
    const step = this.#narrator.describe(event, owner);
    const kind = kindOf(event, step);
    const far = step.layer === "model" ? MODEL : this.#laneOf(event);
    const isOut = step.direction === "out";
    const row: Row = {
      event: this.#events++,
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
      model: "provider" in event ? oneLine(event.provider, LONGEST_NAME) || "model" : undefined,
      owner,
    };
    if (event.type === "model-request") {
      this.#provider = (this.#provider ?? row.model) === row.model ? row.model : "models";
      this.#lanes[MODEL]!.name = this.#provider!;
      row.title = "next step?";
      const last = event.messages.at(-1);
      if (last?.role === "user") {
        this.#questions.set(owner, this.#addUserRow(row, "request", last.text));
        row.detail = `the question${event.tools ? ` · ${plural(event.tools.length, "tool")}` : ""}`;
      }
    }
    const request = step.replyTo ? this.#unanswered.get(step.replyTo.index) : this.#refusedBy(row);
    const index = this.#push(row, request);
    if (kind === "request") this.#unanswered.set(row.event, index);
    if (row.layer === "process") this.#linkProcess(event, row, index);
    if (event.type === "message") this.#linkMessage(event, row, index);
    else this.#carrier = row.layer === "http" ? row.partner ?? index : undefined;
    if (row.layer === "http") this.#judgeHttp(event, row);
    if (event.type === "model-reply") {
      this.#tokens += event.usage ? event.usage.inputTokens + event.usage.outputTokens : 0;
      if (event.calls.length === 0) this.#addUserRow(row, "reply", event.text);
    }
    const question = event.type === "model-error" && this.#at(this.#questions.get(owner));
    if (question) giveUp(question);
  }

  /** Forgets the rows of the events before this one. */
  forgetBefore(event: number): void {
    const kept = this.#rows.findIndex((row) => row.event >= event);
    const gone = this.#rows.splice(0, kept < 0 ? Infinity : kept);
    this.#first += gone.length;
    for (const row of gone) this.#stopWaiting(row);
    for (const [owner, index] of this.#questions) {
      if (index < this.#first) this.#questions.delete(owner);
    }
    for (const row of this.#rows) {
      if (row.partOf === undefined || row.partOf >= this.#first) break;
      row.partOf = undefined;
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
      giveUp(row);
    }
    return { lanes: this.#lanes.slice(unused), rows, summary: this.#summary() };
  }

  #summary(): Summary {
    const count = (test: (row: Row) => unknown): number => this.#rows.filter(test).length;
    const asked = (row: Row, layer: Row["layer"]): boolean =>
      row.kind === "request" && row.layer === layer;
    return {
      events: this.#events,
      ms: elapsed(this.#rows[0], this.#rows.at(-1)),
      requests: count((row) => asked(row, "mcp")),
      toolCalls: count((row) => asked(row, "mcp") && row.method === "tools/call"),
      modelTurns: count((row) => asked(row, "model")),
      tokens: this.#tokens,
      errors: count((row) => row.isError),
      unanswered: count((row) => row.outcome === "unanswered"),
    };
  }

  #at(index: number | undefined): Row | undefined {
    return index === undefined || index < this.#first ? undefined : this.#rows[index - this.#first];
  }

  #laneOf(event: TraceEvent): number {
    const server = "server" in event ? event.server : undefined;
    if (server === undefined) return CLIENT;
    // The apps of one server share a lane.
    const role = event.type.startsWith("app-") ? "app" : "server";
    const key = `${role} ${server}`;
    if (!this.#laneOfParty.has(key)) {
      const name = oneLine(server, LONGEST_NAME) || "server";
      this.#laneOfParty.set(key, this.#lanes.length);
      this.#lanes.push({ role, name: role === "app" ? `${name} app` : name });
    }
    return this.#laneOfParty.get(key)!;
  }

  /** An HTTP server may refuse a request before it reads the id. The exchange says which it was. */
  #refusedBy(row: Row): number | undefined {
    if (row.kind !== "reply" || row.id !== "null" || this.#carrier === undefined) return;
    const request = this.#at(this.#carrier + 1);
    if (request?.kind !== "request" || request.carrier !== this.#carrier) return;
    if (request.partner !== undefined || request.to !== row.from) return;
    row.method = request.method;
    return this.#carrier + 1;
  }

  /** A failed probe that `initialize` follows is how an older server is met, and no fault. */
  #clearProbeError(lane: number): void {
    const probe = this.#probes.get(lane);
    this.#probes.delete(lane);
    if (!probe) return;
    if (probe.partner === undefined) probe.outcome = "dropped";
    for (const request of [probe, this.#at(probe.carrier)]) {
      const reply = this.#at(request?.partner);
      if (reply) reply.isError = undefined;
    }
  }

  #push(row: Row, requestIndex?: number): number {
    const index = this.#first + this.#rows.push(row) - 1;
    const request = this.#at(requestIndex);
    if (request) {
      const ms = elapsed(request, row);
      Object.assign(request, { partner: index, ms, outcome: undefined });
      Object.assign(row, { partner: requestIndex, ms, carrier: request.carrier });
      this.#stopWaiting(request);
    }
    return index;
  }

  #stopWaiting(request: Row): void {
    if (request.layer !== "user") this.#unanswered.delete(request.event);
    for (const key of this.#keysOf.get(request) ?? []) {
      if (this.#pending.get(key) === request) this.#pending.remove(key);
    }
    this.#keysOf.delete(request);
  }

  /** The user's words are recorded only within the model's turns, and get a row of their own. */
  #addUserRow({ event, at, owner, model }: Row, kind: "request" | "reply", text: string): number {
    const isAnswer = kind === "reply";
    const question = isAnswer ? this.#questions.get(owner) : undefined;
    this.#questions.delete(owner);
    return this.#push({
      event,
      at,
      layer: "user",
      kind,
      from: isAnswer ? CLIENT : USER,
      to: isAnswer ? USER : CLIENT,
      title: isAnswer ? "answer" : "question",
      detail: oneLine(text, LONGEST_USER_TEXT),
      model,
      owner,
    }, question);
  }

  #linkProcess(event: TraceEvent, row: Row, index: number): void {
    if (event.type === "stderr") return this.#linkStderr(row, index);
    if (event.type !== "exit") return;
    this.#judgeExit(event.signal, row);
    const lastStderr = this.#lastStderr.get(row.from);
    if (lastStderr && row.isError) lastStderr.during ??= index;
    this.#lastStderr.delete(row.from);
    this.#lastRequests.delete(row.from);
  }

  #linkStderr(row: Row, index: number): void {
    const isClose = (other: Row): boolean => row.at - other.at < SAME_PIECE_MS;
    const previous = this.#at(index - 1);
    if (previous && isStderr(previous) && previous.from === row.from && isClose(previous)) {
      const start = previous.partOf ?? index - 1;
      if (index - start < LONGEST_PIECE) {
        row.partOf = start;
        this.#at(start)!.lines = index - start + 1;
        return;
      }
    }
    this.#lastStderr.set(row.from, row);
    const last = this.#lastRequests.get(row.from);
    const request = this.#at(last);
    const reply = this.#at(request?.partner);
    // Stderr has a pipe of its own, so it may arrive just after the reply.
    if (!request || reply && !isClose(reply) || request.outcome) return;
    row.during = last;
    row.owner ??= request.owner;
  }

  #linkMessage({ server, channel, from, message }: MessageEvent, row: Row, index: number): void {
    if (from === "server") this.#lastStderr.delete(row.from);
    const carrier = this.#at(this.#carrier);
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
      if (from === "client" && rpc.method !== LISTEN) this.#lastRequests.set(row.to, index);
      if (rpc.method === "server/discover") this.#probes.set(row.to, row);
      if (rpc.method === "initialize") this.#clearProbeError(row.to);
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
      giveUp(request);
    }
  }

  #judgeHttp(event: TraceEvent, row: Row): void {
    row.title = `HTTP ${row.title}`;
    const request = this.#at(row.partner);
    if (event.type === "http-request" && event.method === "GET") {
      row.isRoutine = event.headers.accept === "text/event-stream" || undefined;
    }
    // 405 is how a server says that it has no stream of its own, or lets no client end a session.
    if (row.title === "HTTP 405" && /^HTTP (GET|DELETE)$/.test(request?.title ?? "")) {
      row.isError = undefined;
    }
    if (request?.isRoutine && !row.isError) row.isRoutine = true;
    const carried = request && this.#at(row.partner! + 1);
    if (row.isError && carried && carried.carrier === row.partner) giveUp(carried);
  }
}

/** Says why a request that waits has no reply. A reply that comes all the same takes that back. */
function giveUp(row: Row): void {
  if (row.kind !== "request" || row.partner !== undefined || row.isRoutine) return;
  row.outcome ??= row.method === LISTEN ? "open" : "unanswered";
}

function elapsed(first?: Row, last?: Row): number {
  return first && last ? Math.max(0, Math.round((last.at - first.at) * 100) / 100) : 0;
}
