/** Answers a page's questions about steps. It runs in the workbench's process, and in a file's page. */
import { concernsProblem, isProblem, type Row } from "./row.ts";
import { Search } from "./search.ts";
import { detailsOf } from "./step-details.ts";
import {
  type Filter,
  firstReached,
  type FoundStep,
  layerOf,
  rowAt,
  type ShownStep,
  type StepDetails,
  type Steps,
  type StepWindow,
  type Target,
  type WindowRequest,
} from "./steps.ts";
import { type Surveyed, surveyOf } from "./survey.ts";

/** Several tabs may each have a search of their own. */
const MOST_REMEMBERED = 4;

interface Shown {
  indexes: number[];
  matches: number;
}

function remembered<Value>(values: Map<string, Value>, key: string, make: () => Value): Value {
  const value = values.get(key) ?? make();
  values.delete(key);
  values.set(key, value);
  if (values.size > MOST_REMEMBERED) values.delete(values.keys().next().value!);
  return value;
}

function placeOf(indexes: number[], index: number): number {
  return firstReached(indexes.length, (place) => indexes[place]! >= index);
}

export class StepIndex {
  readonly #steps: Steps;
  readonly #searches = new Map<string, Search>();
  /** These two hold for one version of the steps. */
  readonly #shown = new Map<string, Shown>();
  #surveyed: Surveyed | undefined;
  #version: number | undefined;

  constructor(steps: Steps) {
    this.#steps = steps;
  }

  async window(request: WindowRequest, signal?: AbortSignal): Promise<StepWindow> {
    const { filter, anchor, count } = request;
    const { indexes, matches } = this.#filtered(filter, await this.#hits(filter, signal));
    const { survey, scale, busyBefore } = this.#surveyed ??= surveyOf(this.#steps);
    const shift = anchor ? placeOf(indexes, anchor.index) - anchor.place : 0;
    const wanted = (request.place ?? Infinity) + shift;
    const place = Math.max(0, Math.min(indexes.length - count, wanted));
    const steps = indexes.slice(place, place + count).map((index): ShownStep => {
      const row = this.#row(index);
      return {
        ...row,
        index,
        busy: [busyBefore(index), busyBefore(index + 1)],
        share: scale.share(row.at),
        hasFailed: row.kind === "request" && rowAt(this.#steps, row.partner)?.isError || undefined,
      };
    });
    return { survey, total: indexes.length, matches, shift, place, steps };
  }

  async find(filter: Filter, target: Target, signal?: AbortSignal): Promise<FoundStep | undefined> {
    const { indexes } = this.#filtered(filter, await this.#hits(filter, signal));
    const index = this.#indexOf(target, indexes);
    const row = rowAt(this.#steps, index);
    if (index === undefined || !row) return undefined;
    const place = placeOf(indexes, index);
    return { step: { ...row, index }, place, isHidden: indexes[place] !== index };
  }

  details(index: number): StepDetails | undefined {
    return detailsOf(this.#steps, index);
  }

  #row(index: number): Row {
    return rowAt(this.#steps, index)!;
  }

  async #hits({ search }: Filter, signal?: AbortSignal): Promise<Set<number> | undefined> {
    if (search.trim() === "") return undefined;
    const found = remembered(this.#searches, search, () => new Search(this.#steps, search));
    await found.catchUp(signal);
    return found.hits;
  }

  #filtered(filter: Filter, hits: Set<number> | undefined): Shown {
    const steps = this.#steps;
    if (this.#version !== steps.version) {
      this.#version = steps.version;
      this.#surveyed = undefined;
      this.#shown.clear();
    }
    const { hiddenLayers, lane, method, onlyProblems, also } = filter;
    const isTrouble = (row: Row | undefined): boolean =>
      row !== undefined && concernsProblem(row, rowAt(steps, row.partner));
    const passes = (row: Row, index: number): boolean =>
      (hits?.has(index) ?? true) &&
      !hiddenLayers.includes(layerOf(row)) &&
      (lane === undefined || row.from === lane || row.to === lane) &&
      (method === undefined || row.method === method) &&
      (!onlyProblems || isTrouble(row) || isTrouble(rowAt(steps, row.during)));
    return remembered(this.#shown, JSON.stringify(filter), () => {
      const shown: Shown = { indexes: [], matches: 0 };
      steps.rows.forEach((row, place) => {
        const index = steps.first + place;
        const isMatch = row.partOf === undefined && passes(row, index);
        if (isMatch) shown.matches++;
        if (isMatch || index === also) shown.indexes.push(index);
      });
      return shown;
    });
  }

  #indexOf(target: Target, shown: number[]): number | undefined {
    const near = (place: number): number | undefined =>
      shown[Math.max(0, Math.min(shown.length - 1, place))];
    switch (target.to) {
      case "index":
        return rowAt(this.#steps, target.index)?.partOf ?? target.index;
      case "neighbour":
        return near(placeOf(shown, target.from ?? Infinity) + target.by);
      case "share": {
        const { scale } = this.#surveyed ??= surveyOf(this.#steps);
        return shown.find((index) => scale.share(this.#row(index).at) >= target.share) ??
          shown.at(-1);
      }
      case "owner":
        return shown.find((index) => this.#row(index).owner === target.owner);
      case "problem": {
        const { rows, first } = this.#steps;
        const { from, by } = target;
        const inSight = shown.filter((index) => isProblem(this.#row(index)));
        const problems = inSight.length > 0
          ? inSight
          : rows.flatMap((row, place) => isProblem(row) ? first + place : []);
        if (by < 0) problems.reverse();
        return problems.find((index) => from === undefined || by * (index - from) > 0) ??
          problems[0];
      }
    }
  }
}
