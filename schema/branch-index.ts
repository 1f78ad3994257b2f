/** The only values that a branch allows, as JSON: under a key of it, or under `ITSELF`. */
export type Tags = ReadonlyMap<string | symbol, readonly string[]>;

export const ITSELF: symbol = Symbol("itself");

/** Finds the branches of a union that a value may fit, without trying each. */
export class BranchIndex<Branch> {
  /** The tag that tells the most branches apart. */
  readonly key: string | symbol | undefined;
  readonly #branches: readonly Branch[];
  readonly #byValue: Map<string, number[]> = new Map();
  readonly #untagged: number[];

  constructor(branches: readonly Branch[], tagsOf: (branch: Branch) => Tags) {
    const tags = branches.map(tagsOf);
    const byKey = new Map<string | symbol, Map<string, number[]>>();
    for (const [index, own] of tags.entries()) {
      for (const [key, values] of own) {
        const byValue = byKey.getOrInsertComputed(key, () => new Map());
        for (const json of values) byValue.getOrInsert(json, []).push(index);
        if (byValue.size > this.#byValue.size) [this.key, this.#byValue] = [key, byValue];
      }
    }
    this.#branches = branches;
    this.#untagged = [...tags.keys()].filter((index) => !tags[index]!.has(this.key!));
  }

  get values(): Iterable<string> {
    return this.#byValue.keys();
  }

  /** In order, those that allow one of `values` for the key. Without values, all of them. */
  allowing(values: readonly string[] | undefined): readonly Branch[] {
    if (!values) return this.#branches;
    const tagged = new Set(values.flatMap((json) => this.#byValue.get(json) ?? []));
    return [...tagged, ...this.#untagged].sort((a, b) => a - b)
      .map((index) => this.#branches[index]!);
  }
}
