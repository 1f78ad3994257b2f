/** What one timeline shows. It holds only a window of the steps, around those in sight. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { Failure } from "../../../failure.ts";
import { anyWordOf } from "../../../report/view/search.ts";
import {
  type Filter,
  type FoundStep,
  LARGEST_WINDOW,
  NO_FILTER,
  type NumberedRow,
  type Position,
  type StepWindow,
  type Survey,
  type Target,
} from "../../../report/view/steps.ts";
import type { StepSource } from "./source.ts";

export const ROW_HEIGHT = 42;
/** How many steps are fetched beyond each end of those in sight. */
const MARGIN = 80;

export class TimelineState {
  readonly source: StepSource;
  readonly filter: Signal<Filter> = signal(NO_FILTER);
  readonly loaded: Signal<StepWindow | undefined> = signal();
  readonly survey: ReadonlySignal<Survey | undefined> = computed(() => this.loaded.value?.survey);
  readonly selected: Signal<NumberedRow | undefined> = signal();
  readonly failure: Signal<Failure | undefined> = signal();
  /** How far the list is scrolled, and how much of it can be seen, in pixels. */
  readonly offset: Signal<number> = signal(0);
  readonly height: Signal<number> = signal(0);
  /** Grows whenever `offset` is changed by anything but the user's scrolling. */
  readonly moves: Signal<number> = signal(0);
  /** The list stays at its end as steps arrive. */
  readonly isFollowing: Signal<boolean>;
  readonly #search = computed(() => this.filter.value.search);
  readonly pattern: ReadonlySignal<RegExp | undefined> = computed(() =>
    anyWordOf(this.#search.value)
  );
  #queue: Promise<unknown> = Promise.resolve();
  #isRefreshDue = false;
  /** Fires when the filter changes, which makes all that was asked before pointless. */
  #outdated = new AbortController();

  constructor(source: StepSource) {
    this.source = source;
    this.isFollowing = signal(source.live !== undefined);
  }

  get rowsInSight(): number {
    return Math.max(1, Math.floor(this.height.value / ROW_HEIGHT));
  }

  get isAtEnd(): boolean {
    return this.offset.value >= this.#lastOffset(this.loaded.value) - 2;
  }

  onScroll(offset: number): void {
    batch(() => {
      this.offset.value = offset;
      this.isFollowing.value = this.source.live !== undefined && this.isAtEnd;
    });
    if (!this.#covers(offset)) this.refresh();
  }

  /** A selected step that was in sight stays so, as when its details take half of the pane. */
  onResize(height: number): void {
    const { loaded, selected, offset } = this;
    const at = loaded.value?.steps.findIndex(({ index }) => index === selected.value?.index) ?? -1;
    const top = ((loaded.value?.place ?? 0) + at) * ROW_HEIGHT;
    const wasInSight = at >= 0 && top >= offset.value && top < offset.value + this.height.value;
    this.height.value = height;
    if (height <= 0) return;
    this.#moveTo(wasInSight ? Math.max(offset.value, top + ROW_HEIGHT - height) : offset.value);
    this.refresh();
  }

  /** Fetches the steps around those in sight, once however often it is asked for meanwhile. */
  refresh(): void {
    if (this.#isRefreshDue || this.height.peek() <= 0) return;
    this.#isRefreshDue = true;
    this.#inTurn((signal) => {
      this.#isRefreshDue = false;
      const { loaded, offset } = this;
      const place = Math.floor(offset.value / ROW_HEIGHT);
      const step = loaded.value?.steps[place - loaded.value.place];
      const last = loaded.value?.steps.at(-1);
      const anchor = step ? { index: step.index, place } : last &&
        { index: last.index, place: loaded.value!.place + loaded.value!.steps.length - 1 };
      return this.#load(signal, undefined, anchor);
    });
  }

  /** The selected step stays so if it matches. Otherwise a recording's first step is selected. */
  setFilter(changes: Partial<Filter>): Promise<unknown> {
    this.#outdated.abort();
    this.#outdated = new AbortController();
    this.filter.value = { ...this.filter.value, also: undefined, ...changes };
    return this.#inTurn(async (signal) => {
      const index = this.selected.value?.index;
      const kept = index === undefined
        ? undefined
        : await this.#find({ to: "index", index }, signal);
      if (kept && !kept.isHidden) return await this.#reveal(kept, signal, true);
      this.isFollowing.value = this.source.live !== undefined;
      await this.#load(signal, 0);
      this.selected.value = this.source.live ? undefined : this.loaded.value?.steps[0];
    });
  }

  resetFilter(): Promise<unknown> {
    return this.setFilter({ ...NO_FILTER, lane: undefined, method: undefined });
  }

  /** For a step that is in sight. */
  pick(step: NumberedRow): void {
    this.isFollowing.value = false;
    this.selected.value = step;
  }

  deselect(): void {
    this.selected.value = undefined;
    if (this.source.live && this.isAtEnd) this.follow();
  }

  /**
   * Selects a step, even one that the filter hides, and tells whether there is one. `target` runs
   * after the moves that came before it.
   */
  go(target: (selected: NumberedRow | undefined) => Target | undefined): Promise<boolean | void> {
    return this.#inTurn(async (signal) => {
      const wanted = target(this.selected.value);
      const found = wanted && await this.#find(wanted, signal);
      if (!found) return false;
      const { filter } = this;
      const { also } = filter.value;
      if (found.isHidden) {
        filter.value = { ...filter.value, also: found.step.index };
        if (also !== undefined && also < found.step.index) found.place--;
      }
      await this.#reveal(found, signal, found.isHidden);
      this.selected.value = found.step;
      return true;
    });
  }

  /** With nothing selected, it begins at the last step. */
  move(by: number): void {
    this.go((selected) => ({ to: "neighbour", from: selected?.index, by }));
  }

  goToProblem(by: 1 | -1): void {
    this.go((selected) => ({ to: "problem", from: selected?.index, by }));
  }

  goToPartner(): void {
    this.go((step) =>
      step?.partner === undefined ? undefined : { to: "index", index: step.partner }
    );
  }

  follow(): void {
    this.isFollowing.value = true;
    this.refresh();
  }

  /** Scrolls to the first step of `owner`, unless its steps are at the end that is being followed. */
  showOwner(owner: string): void {
    const selected = this.selected.value;
    if (selected?.owner === owner) {
      this.go(() => ({ to: "index", index: selected.index }));
      return;
    }
    this.#inTurn(async (signal) => {
      if (this.isFollowing.value) {
        await this.#load(signal);
        const inSight = this.loaded.value!.steps.slice(-this.rowsInSight);
        if (inSight.some((step) => step.owner === owner)) return;
      }
      const found = await this.#find({ to: "owner", owner }, signal);
      // An owner that has no steps yet is about to get them, at the end.
      if (!found) return this.follow();
      this.isFollowing.value = false;
      const anchor = { index: found.step.index, place: found.place };
      await this.#load(signal, Math.max(0, found.place - 1) * ROW_HEIGHT, anchor);
      this.isFollowing.value = this.isAtEnd;
    });
  }

  #inTurn<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result | void> {
    const { signal } = this.#outdated;
    const done = this.#queue.then(() => work(signal)).catch((error) => {
      if (!signal.aborted) this.failure.value = Failure.from(error);
    });
    this.#queue = done;
    return done;
  }

  async #find(target: Target, signal: AbortSignal): Promise<FoundStep | undefined> {
    signal.throwIfAborted();
    const found = await this.source.find(this.filter.value, target, signal);
    signal.throwIfAborted();
    return found;
  }

  /** Scrolls to a near step by as little as will do, and puts a far one in the middle. */
  async #reveal({ step, place }: FoundStep, signal: AbortSignal, isNew: boolean): Promise<void> {
    const [top, height, offset] = [place * ROW_HEIGHT, this.height.value, this.offset.value];
    const room = height < 4 * ROW_HEIGHT ? 0 : ROW_HEIGHT;
    const nearest = Math.min(top - room, Math.max(offset, top + ROW_HEIGHT + room - height));
    const isFar = Math.abs(nearest - offset) > height / 2;
    const wanted = Math.max(0, isFar ? top + (ROW_HEIGHT - height) / 2 : nearest);
    const { loaded } = this;
    this.isFollowing.value = false;
    const isLoaded = loaded.value?.steps[place - loaded.value.place]?.index === step.index;
    if (!isNew && isLoaded && this.#covers(wanted)) this.#moveTo(wanted);
    else await this.#load(signal, wanted, { index: step.index, place });
  }

  /** Without `wanted`, the list stays wherever the user has scrolled by the time the steps arrive. */
  async #load(signal: AbortSignal, wanted?: number, anchor?: Position): Promise<void> {
    signal.throwIfAborted();
    const { filter, offset, isFollowing, selected } = this;
    const place = Math.floor((wanted ?? offset.value) / ROW_HEIGHT) - MARGIN;
    const loaded = await this.source.window({
      filter: filter.value,
      place: isFollowing.value ? undefined : place,
      count: Math.min(LARGEST_WINDOW, this.rowsInSight + 2 * MARGIN),
      anchor,
    }, signal);
    signal.throwIfAborted();
    batch(() => {
      this.loaded.value = loaded;
      this.failure.value = undefined;
      selected.value = loaded.steps.find(({ index }) => index === selected.value?.index) ??
        (loaded.survey.steps > 0 ? selected.value : undefined);
      if (loaded.total === 0) isFollowing.value = this.source.live !== undefined;
      const next = (wanted ?? offset.value) + loaded.shift * ROW_HEIGHT;
      const isMoved = next !== offset.value || next > this.#lastOffset(loaded);
      if (isMoved || isFollowing.value) this.#moveTo(next);
    });
    if (!this.#covers(offset.value)) this.refresh();
  }

  #lastOffset(loaded: StepWindow | undefined): number {
    return Math.max(0, (loaded?.total ?? 0) * ROW_HEIGHT - this.height.value);
  }

  #moveTo(offset: number): void {
    const last = this.#lastOffset(this.loaded.value);
    batch(() => {
      this.offset.value = this.isFollowing.value ? last : Math.max(0, Math.min(last, offset));
      this.moves.value++;
    });
  }

  #covers(offset: number): boolean {
    if (!this.loaded.value) return false;
    const { place, steps, total } = this.loaded.value;
    const first = Math.floor(offset / ROW_HEIGHT);
    return place <= Math.max(0, first - MARGIN / 2) &&
      place + steps.length >= Math.min(total, first + this.rowsInSight + MARGIN / 2);
  }
}
