/** Everything that happened in the workbench, and in the recordings that it follows. */
import { z } from "zod";
import { followRecordings } from "../../app/timeline/follow.ts";
import { LiveTimeline } from "../../app/timeline/live-timeline.ts";
import { StepIndex } from "../../report/view/step-index.ts";
import { LARGEST_WINDOW, LAYERS, LONGEST_SEARCH } from "../../report/view/steps.ts";
import { after } from "../../system/timers.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { action } from "./action.ts";
import type { Context } from "./context.ts";

/** Pages hear of new steps at most this often, and then ask for those that they show. */
const PUBLISH_MS = 100;
/** Each time costs a pass over all the steps, so a long timeline is published less often. */
const PUBLISH_MS_PER_STEP = 0.002;
/** A trace's clock stands still while the computer sleeps. */
const MOST_DRIFT_MS = 5000;
const CHUNK_LENGTH = 256 * 1024;

const filter = z.object({
  search: z.string().max(LONGEST_SEARCH),
  hiddenLayers: z.array(z.enum(LAYERS)),
  lane: z.int().optional(),
  method: z.string().optional(),
  onlyProblems: z.boolean(),
  also: z.int().optional(),
});
const target = z.discriminatedUnion("to", [
  z.object({ to: z.literal("index"), index: z.int() }),
  z.object({ to: z.literal("neighbour"), from: z.int().optional(), by: z.int() }),
  z.object({ to: z.literal("problem"), from: z.int().optional(), by: z.int() }),
  z.object({ to: z.literal("share"), share: z.number() }),
  z.object({ to: z.literal("owner"), owner: z.string() }),
]);

function* chunksOf(lines: Iterable<string>): Generator<Uint8Array> {
  let chunk = "";
  for (const line of lines) {
    if ((chunk += `${line}\n`).length < CHUNK_LENGTH) continue;
    yield new TextEncoder().encode(chunk);
    chunk = "";
  }
  yield new TextEncoder().encode(chunk);
}

export class Timeline {
  readonly #context: Context;
  readonly #follows: string | undefined;
  readonly #live = new LiveTimeline();
  readonly #index = new StepIndex(this.#live);
  #traceBegan = -Infinity;
  #cancelPublish: (() => void) | undefined;

  readonly actions = {
    steps: action({
      filter,
      place: z.int().optional(),
      count: z.int().min(1).max(LARGEST_WINDOW),
      anchor: z.object({ index: z.int(), place: z.int() }).optional(),
    }, (request, signal) => this.#index.window(request, signal)),
    findStep: action(
      { filter, target },
      ({ filter, target }, signal) => this.#index.find(filter, target, signal),
    ),
    stepDetails: action({ index: z.int() }, ({ index }) => this.#index.details(index)),
    clearTimeline: action({}, () => (this.#live.clear(), this.#publish())),
    exportTimeline: action(
      {},
      () => new Response(ReadableStream.from(chunksOf(this.#live.recording()))),
    ),
  };

  constructor(context: Context, follows?: string) {
    const { resources, signal, interaction } = context.workspace;
    const stop = new AbortController();
    this.#context = context;
    this.#follows = follows;
    context.eventListeners.add((event, owner) => {
      const began = Date.now() - this.began - event.at;
      if (Math.abs(began - this.#traceBegan) > MOST_DRIFT_MS) this.#traceBegan = began;
      this.#add({ ...event, at: event.at + Math.round(this.#traceBegan) }, owner);
    });
    resources.defer(() => (stop.abort(), this.#cancelPublish?.()));
    this.#publish();
    if (follows === undefined) return;
    followRecordings(follows, {
      began: this.began,
      onEvent: (event, source) => this.#add(event, source),
      warn: (text) => {
        interaction.warn(text);
        this.#add({ type: "note", at: Date.now() - this.began, text });
      },
    }, AbortSignal.any([signal, stop.signal]));
  }

  /** The time from which the events' `at` counts, in ms since 1970. */
  get began(): number {
    return this.#live.began;
  }

  /**
   * The events of these calls and turns, for `draftTests`. With them come each server's start and
   * handshake, and what it asked meanwhile. An owner whose events have been dropped has none.
   */
  eventsOf(owners: string[]): TraceEvent[] {
    return this.#live.eventsOf(owners);
  }

  #add(event: TraceEvent, owner?: string): void {
    this.#live.add(event, owner);
    const wait = Math.max(PUBLISH_MS, this.#live.rows.length * PUBLISH_MS_PER_STEP);
    this.#cancelPublish ??= after(wait, () => {
      this.#cancelPublish = undefined;
      this.#publish();
    });
  }

  #publish(): void {
    const { version, began } = this.#live;
    this.#context.store.set("timeline", { id: "timeline", version, began, follows: this.#follows });
  }
}
