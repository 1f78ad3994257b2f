/** Reads a recording, or a folder of them, as they grow. */
import { basename, dirname, join, resolve } from "node:path";
import { Failure, messageOf, usage } from "../../failure.ts";
import { infoOf } from "../../system/file-info.ts";
import { onceEach } from "../../system/once-each.ts";
import { fileFailure } from "../../system/text-file.ts";
import { sleep } from "../../system/timers.ts";
import { FileWatcher } from "../../system/watch.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { CHUNK_BYTES, GrowingRecording } from "../../trace/recording.ts";

/** Of a folder with more, those that changed last are read. */
const MAX_FOLLOWED = 200;
/** macOS and Windows may report no write to a file until it is closed. */
const POLL_MS = 500;
const REST_MS = 50;
/** A file whose first bytes change has been replaced. They include the time at which it began. */
const START_BYTES = 1024;
/** Each recording numbers its HTTP exchanges from 1. */
const EXCHANGES_EACH = 1e9;

export interface Follower {
  /** The time from which `at` is to count, in ms since 1970. */
  began: number;
  /** `source` is the same for the events of one recording. */
  onEvent(event: TraceEvent, source: string): void;
  warn(text: string): void;
}

/** One recording, from its first byte to what has been written so far. */
class Tail {
  /** Events that have been read, the next one last. */
  waiting: TraceEvent[] = [];
  readonly source: string;
  readonly #path: string;
  readonly #number: number;
  readonly #follower: Follower;
  readonly #recording: GrowingRecording;
  #start = "";
  #offset = 0;
  #shift: number | undefined;
  #isRefused = false;

  constructor(path: string, number: number, follower: Follower) {
    this.source = `recording${number}`;
    this.#path = path;
    this.#number = number;
    this.#follower = follower;
    this.#recording = new GrowingRecording(basename(path), follower.warn);
  }

  isReplaced(size: number): boolean {
    try {
      return size < this.#offset || !this.#read(0, START_BYTES).toHex().startsWith(this.#start);
    } catch {
      // Reading on tells the user why it cannot be read.
      return false;
    }
  }

  /** Reads on until an event waits, or the file ends. */
  fill(): void {
    try {
      while (!this.#isRefused && this.waiting.length === 0) {
        const chunk = this.#read(this.#offset, CHUNK_BYTES);
        this.#start += chunk.subarray(0, Math.max(0, START_BYTES - this.#offset)).toHex();
        this.#offset += chunk.length;
        const events = chunk.length > 0 ? this.#recording.push(chunk) : this.#recording.takeLast();
        this.waiting = events.map((event) => this.#placed(event)).reverse();
        if (chunk.length === 0) return;
      }
    } catch (error) {
      this.#isRefused = true;
      this.#follower.warn(messageOf(error));
    }
  }

  #read(offset: number, length: number): Uint8Array {
    try {
      using file = Deno.openSync(this.#path);
      const bytes = new Uint8Array(length);
      file.seekSync(offset, Deno.SeekMode.Start);
      return bytes.subarray(0, file.readSync(bytes) ?? 0);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return new Uint8Array();
      throw fileFailure("read", this.#path, error);
    }
  }

  /** Puts it on the common clock, and keeps its ids apart from those of other recordings. */
  #placed(event: TraceEvent): TraceEvent {
    this.#shift ??= (Date.parse(this.#recording.header!.started ?? "") || Date.now() - event.at) -
      this.#follower.began;
    event.at += this.#shift;
    if ("exchange" in event) event.exchange += this.#number * EXCHANGES_EACH;
    if (event.type === "message") event.channel = `${this.source} ${event.channel ?? ""}`.trim();
    return event;
  }
}

function recordingsAt(path: string): [path: string, info: Deno.FileInfo][] {
  const paths = infoOf(path)?.isDirectory
    ? [...Deno.readDirSync(path)].map(({ name }) => name).filter((name) =>
      /^[^.].*\.jsonl$/.test(name)
    )
      .map((name) => join(path, name))
    : [path];
  return paths.flatMap((path): [string, Deno.FileInfo][] => {
    const info = infoOf(path);
    return info?.isFile ? [[path, info]] : [];
  }).sort(([, one], [, other]) => Number(one.mtime) - Number(other.mtime));
}

class FollowedRecordings {
  readonly #path: string;
  readonly #follower: Follower;
  /** `stamp` changes whenever the file does. */
  readonly #files = new Map<string, { tail: Tail; stamp: string }>();
  #tails = 0;

  constructor(path: string, follower: Follower) {
    this.#path = path;
    this.#follower = follower;
  }

  /** Passes on all that is new, in the order of time. */
  async catchUp(signal: AbortSignal): Promise<void> {
    let tails = this.#changed();
    for (const tail of tails) tail.fill();
    const nextAt = ({ waiting }: Tail): number => waiting.at(-1)!.at;
    while ((tails = tails.filter(({ waiting }) => waiting.length > 0)).length > 0) {
      const tail = tails.reduce((one, other) => nextAt(other) < nextAt(one) ? other : one);
      this.#follower.onEvent(tail.waiting.pop()!, tail.source);
      if (tail.waiting.length > 0) continue;
      await sleep(0, signal);
      tail.fill();
    }
  }

  #changed(): Tail[] {
    const found = recordingsAt(this.#path);
    if (found.length > MAX_FOLLOWED) {
      this.#follower.warn(`Only the ${MAX_FOLLOWED} recordings that changed last are followed.`);
    }
    return found.slice(-MAX_FOLLOWED).flatMap(([path, { size, mtime, ino }]) => {
      const [known, stamp] = [this.#files.get(path), `${size} ${Number(mtime)} ${ino}`];
      if (known?.stamp === stamp) return [];
      const tail = known && !known.tail.isReplaced(size)
        ? known.tail
        : new Tail(path, ++this.#tails, this.#follower);
      this.#files.set(path, { tail, stamp });
      return [tail];
    });
  }
}

/** Runs until `signal` fires. `place` need not exist yet, but the folder that is to hold it must. */
export function followRecordings(place: string, follower: Follower, signal: AbortSignal): void {
  const path = resolve(place);
  const info = infoOf(path);
  if (info ? !info.isFile && !info.isDirectory : !infoOf(dirname(path))?.isDirectory) {
    throw usage(
      `${place} cannot be followed: ${
        info ? "it is not a file or a folder" : "its folder does not exist"
      }.`,
      "Name the file or the folder that --record writes to.",
    );
  }
  const warn = onceEach(follower.warn);
  const following = new FollowedRecordings(path, { ...follower, warn });
  let changed = new AbortController();
  (async () => {
    using watcher = new FileWatcher((file) => file.startsWith(path), () => changed.abort(), 0);
    while (!signal.aborted) {
      changed = new AbortController();
      try {
        await following.catchUp(signal);
        watcher.add([infoOf(path)?.isDirectory ? path : dirname(path)]);
      } catch (error) {
        if (signal.aborted) return;
        warn((error instanceof Failure ? error : fileFailure("read", place, error)).message);
      }
      await sleep(POLL_MS, AbortSignal.any([signal, changed.signal])).catch(() => {});
      await sleep(REST_MS, signal).catch(() => {});
    }
  })();
}
