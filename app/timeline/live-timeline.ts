/** The events of a process that runs for days: as steps to draw, and as a recording. */
import { parseJson } from "../../protocol/json.ts";
import type { Lane, Row } from "../../report/view/row.ts";
import { Sequencer } from "../../report/view/sequencer.ts";
import { payloadOf, type Steps } from "../../report/view/steps.ts";
import type { MessageEvent, TraceEvent } from "../../trace/event.ts";
import { eventJson, headerJson } from "../../trace/recorder.ts";
import { type Connection, Connections } from "./connections.ts";

export interface TimelineLimits {
  events: number;
  characters: number;
}

/** Beyond either, the oldest events go until a tenth of it is free. */
const TIMELINE_LIMITS: TimelineLimits = { events: 200_000, characters: 256 * 2 ** 20 };
const KEPT_SHARE = 0.9;

/** An event as text, which takes far less memory than its value. */
interface Entry extends Partial<Pick<MessageEvent, "server" | "from" | "channel">> {
  number: number;
  at: number;
  type: TraceEvent["type"];
  payload: string;
  owner: string | undefined;
  connection: Connection<Entry> | undefined;
}

/** Without `message`, which `eventJson` does not need. */
function eventOf({ at, type, server, from, channel, payload }: Entry): TraceEvent {
  const fields = type === "message"
    ? { server, from, ...channel && { channel }, text: payload }
    : parseJson(payload) as object;
  return { at, type, ...fields } as TraceEvent;
}

/** A recording has one turn of a model at a time, so one that overlaps another is put after it. */
function oneTurnAtATime(entries: Entry[]): Entry[] {
  const turns = new Map<string | undefined, { from: number; last: number }>();
  for (const { type, owner, number } of entries) {
    if (type.startsWith("model-")) turns.getOrInsert(owner, { from: 0, last: 0 }).last = number;
  }
  let end = 0;
  for (const turn of turns.values()) {
    turn.from = end;
    end = Math.max(end, turn.last) + 1 / (turns.size + 1);
  }
  const keyOf = ({ owner, number }: Entry): number => Math.max(number, turns.get(owner)?.from ?? 0);
  return entries.sort((one, other) => keyOf(one) - keyOf(other));
}

/** `entries`, with the start and the handshake of each connection that they use. */
function standingAlone(entries: Entry[]): Entry[] {
  const connections = new Set(entries.map(({ connection }) => connection));
  const setups = [...connections].flatMap((connection) => connection?.setup ?? []);
  const all = [...new Set([...setups, ...entries])];
  return oneTurnAtATime(all.sort((one, other) => one.number - other.number));
}

export class LiveTimeline implements Steps {
  /** The time from which `at` counts, in ms since 1970. */
  readonly began: number = Date.now();
  version = 0;
  readonly #limits: TimelineLimits;
  readonly #sequencer: Sequencer;
  readonly #connections = new Connections<Entry>();
  readonly #entries: Entry[] = [];
  #count = 0;
  #characters = 0;
  #clearedAt = 0;

  constructor(limits: TimelineLimits = TIMELINE_LIMITS) {
    this.#limits = limits;
    this.#sequencer = new Sequencer(limits.events);
  }

  get lanes(): readonly Lane[] {
    return this.#sequencer.lanes;
  }

  get rows(): readonly Row[] {
    return this.#sequencer.rows;
  }

  get first(): number {
    return this.#sequencer.first;
  }

  payloadOf({ event }: Row): string {
    return this.#entries[event - this.#entries[0]!.number]!.payload;
  }

  add(event: TraceEvent, owner?: string): void {
    const { server, from, channel } = event.type === "message" ? event : {} as Partial<Entry>;
    const entry: Entry = {
      number: this.#count++,
      at: event.at,
      type: event.type,
      server,
      from,
      channel,
      payload: payloadOf(event),
      owner,
      connection: undefined,
    };
    entry.connection = this.#connections.add(event, entry);
    if (event.type === "message") entry.owner = entry.connection!.ownerOf(event, owner);
    this.#entries.push(entry);
    this.#characters += entry.payload.length;
    this.#sequencer.add(event, entry.owner);
    this.version++;
    if (this.#exceeds(this.#entries.length, 1)) this.#dropOldest();
  }

  /** Removes every step. The events stay within the limits, so that a call can still become a test. */
  clear(): void {
    this.#sequencer.forgetBefore(this.#clearedAt = this.#count);
    this.version++;
  }

  /** The owners' events, with what their servers asked meanwhile, and how those were reached. */
  eventsOf(owners: string[]): TraceEvent[] {
    const wanted = new Set<string | undefined>(owners);
    return standingAlone(this.#entries.filter(({ owner }) => wanted.has(owner))).map((entry) => {
      const event = eventOf(entry);
      return event.type === "message" ? { ...event, message: parseJson(entry.payload) } : event;
    });
  }

  /** The lines of a recording of the steps, without their newlines. */
  *recording(): Generator<string> {
    const entries = standingAlone(this.#entries.filter(({ number }) => number >= this.#clearedAt));
    // A recording that is followed may have begun earlier.
    const start = Math.floor(entries.reduce((least, { at }) => Math.min(least, at), 0));
    yield headerJson(new Date(this.began + start).toISOString());
    for (const entry of entries) {
      yield eventJson({ ...eventOf(entry), at: Math.round((entry.at - start) * 100) / 100 });
    }
  }

  #exceeds(events: number, share: number): boolean {
    return events > this.#limits.events * share ||
      this.#characters > this.#limits.characters * share;
  }

  #dropOldest(): void {
    const entries = this.#entries;
    let gone = 0;
    while (gone < entries.length - 1 && this.#exceeds(entries.length - gone, KEPT_SHARE)) {
      const entry = entries[gone++]!;
      this.#characters -= entry.payload.length;
      // An exchange may be in the next connection's setup, which must not keep this one alive.
      entry.connection = undefined;
    }
    entries.splice(0, gone);
    this.#sequencer.forgetBefore(entries[0]!.number);
  }
}
