/** Reads the values out of a URI by its template, in one pass: a long URI cannot hold the server up. */

const EXPRESSION = /\{([^{}]*)\}/;
const QUERY = /\{\?(\w+(?:,\w+)*)\}$/;

export type Variables = Record<string, string>;

export class UriPattern {
  readonly names: string[];
  /** Those of the query, which may be left out. */
  readonly optional: string[];
  /** The text before, between and after the variables of the path. */
  readonly #literals: string[];
  readonly #variables: string[];
  /** The variable that takes what the others leave. */
  readonly #widest: number;

  /** Throws for a template that it cannot match. */
  constructor(template: string) {
    this.optional = QUERY.exec(template)?.[1]?.split(",") ?? [];
    const parts = template.replace(QUERY, "").split(EXPRESSION);
    this.#literals = parts.filter((_, index) => index % 2 === 0);
    this.#variables = parts.filter((_, index) => index % 2 === 1);
    this.names = [...this.#variables.map((name) => name.replace("+", "")), ...this.optional];
    const wide = this.#variables.filter((name) => name.startsWith("+"));
    this.#widest = wide[0] ? this.#variables.indexOf(wide[0]) : this.#variables.length - 1;
    if (
      wide.length > 1 || this.#variables.some((name) => !/^\+?\w+$/.test(name)) ||
      this.#literals.some((text) => /[{}]/.test(text))
    ) {
      throw new Error("a template may have {name}, one {+name}, and {?name,name} at its end");
    }
    if (this.#literals.slice(1, -1).includes("")) {
      throw new Error("two variables need some text between them");
    }
    if (new Set(this.names).size < this.names.length) throw new Error("it has a variable twice");
    const sample = this.#literals.join("1");
    const href = URL.parse(sample)?.href;
    if (href === undefined) throw new Error('it is not a URI such as "notes://titles"');
    if (this.names.length > 0 && !this.match(href)) {
      throw new Error(`it matches no URI, since ${sample} is read as ${href}`);
    }
  }

  /** The values, decoded. */
  match(uri: string): Variables | undefined {
    const cut = this.optional.length > 0 ? uri.indexOf("?") : -1;
    const values = this.#split(cut < 0 ? uri : uri.slice(0, cut));
    if (!values) return undefined;
    const found: [string, string][] = [];
    for (const [index, value] of values.entries()) {
      if (value === "" || this.#variables[index]![0] !== "+" && /[/?#]/.test(value)) {
        return undefined;
      }
      found.push([this.names[index]!, value]);
    }
    for (const pair of cut < 0 ? [] : uri.slice(cut + 1).split("&").filter(Boolean)) {
      const [name = "", ...value] = pair.split("=");
      if (!this.optional.includes(name)) return undefined;
      found.push([name, value.join("=")]);
    }
    try {
      return Object.fromEntries(found.map(([name, value]) => [name, decodeURIComponent(value)]));
    } catch {
      return undefined;
    }
  }

  #split(path: string): string[] | undefined {
    const literals = this.#literals;
    const [first, last] = [literals[0]!, literals.at(-1)!];
    if (literals.length === 1) return path === first ? [] : undefined;
    if (!path.startsWith(first) || !path.endsWith(last)) return undefined;
    let rest = path.slice(first.length, path.length - last.length);
    const values: string[] = [];
    for (let index = 0; index < this.#widest; index++) {
      const after = literals[index + 1]!;
      const end = rest.indexOf(after, 1);
      if (end < 0) return undefined;
      values[index] = rest.slice(0, end);
      rest = rest.slice(end + after.length);
    }
    for (let index = this.#variables.length - 1; index > this.#widest; index--) {
      const before = literals[index]!;
      const start = rest.lastIndexOf(before, rest.length - before.length - 1);
      if (start < 0) return undefined;
      values[index] = rest.slice(start + before.length);
      rest = rest.slice(0, start);
    }
    values[this.#widest] = rest;
    return values;
  }
}
