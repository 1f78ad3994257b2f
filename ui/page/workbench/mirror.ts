/** The state of the process, kept current. */
import { batch, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { Failure } from "../../../failure.ts";
import { parseJson } from "../../../protocol/json.ts";
import { LineSplitter } from "../../../system/lines.ts";
import { sleep } from "../../../system/timers.ts";
import type { CollectionName, Collections, StateChange } from "../../state.ts";
import { openState } from "./api.ts";

type Items = ReadonlyMap<string, Collections[CollectionName]>;

const RETRY_MS = 1500;
const collections = new Map<CollectionName, Signal<Items>>();

export const link = signal<"opening" | "open" | "ended" | "refused">("opening");

function signalOf(name: CollectionName): Signal<Items> {
  if (!collections.has(name)) collections.set(name, signal(new Map()));
  return collections.get(name)!;
}

/** The items by their ids, the oldest first. */
export function collection<Name extends CollectionName>(
  name: Name,
): ReadonlySignal<ReadonlyMap<string, Collections[Name]>> {
  return signalOf(name) as Signal<ReadonlyMap<string, Collections[Name]>>;
}

function apply(changes: StateChange[], isWhole: boolean): void {
  const byName = Map.groupBy(changes, ([name]) => name);
  batch(() => {
    for (const name of new Set([...byName.keys(), ...isWhole ? collections.keys() : []])) {
      const items = new Map(isWhole ? [] : signalOf(name).value);
      for (const [, id, value] of byName.get(name) ?? []) {
        value ? items.set(id, value) : items.delete(id);
      }
      signalOf(name).value = items;
    }
    link.value = "open";
  });
}

async function follow(signal: AbortSignal): Promise<void> {
  const reader = (await openState(signal)).body!.getReader();
  const lines = new LineSplitter(Infinity);
  for (let isWhole = true, chunk; (chunk = (await reader.read()).value);) {
    for (const line of lines.push(chunk)) {
      apply(parseJson(line) as StateChange[], isWhole);
      isWhole = false;
    }
  }
}

/** A browser has six connections for all tabs of one address, so a hidden tab gives up its own. */
export async function mirrorState(): Promise<void> {
  while (link.value !== "refused") {
    const hidden = new AbortController();
    document.onvisibilitychange = () => document.hidden && hidden.abort();
    const failure = await follow(hidden.signal).catch((error) => error);
    if (!hidden.signal.aborted) {
      const isRefused = failure instanceof Failure && failure.code === "unauthorized";
      // A refusal after a time of working comes from a later run on the same port.
      link.value = isRefused && link.value === "opening" ? "refused" : "ended";
      if (isRefused) return;
      await sleep(RETRY_MS);
    } else if (document.hidden) {
      await new Promise((resolve) => document.onvisibilitychange = resolve);
    }
  }
}
