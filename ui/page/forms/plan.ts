/** Which control a schema gets, and which branch of a union a value belongs to. */
import { asText, canonicalJson, isObject, type JsonObject } from "../../../protocol/json.ts";
import { oneLine } from "../../../report/text.ts";
import { branchesOf, type Shape, shapeOf, union } from "../../../schema/shape.ts";
import { type Cell, valueOf } from "./cell.ts";

const CONTROLS = ["string", "number", "boolean", "array", "object"] as const;
/** How many objects a new form opens by itself, since required ones may nest without end. */
const MAX_OPENED = 50;

export interface Variant {
  control: typeof CONTROLS[number] | "enum" | "json";
  shape: Shape;
  label: string;
}

export interface Plan {
  shape: Shape;
  /** There are several for a union. Null is not one of them. */
  variants: Variant[];
  /** The key whose value tells the variants apart. */
  tag?: string;
}

export function keysOf({ properties, required }: Shape): string[] {
  return [...new Set([...properties.keys(), ...required])];
}

function isSameObject(a: Shape, b: Shape): boolean {
  return a.extra === b.extra && a.properties.size === b.properties.size &&
    a.properties.entries().every(([key, schema]) => b.properties.get(key) === schema);
}

/** The plans of one schema's parts. Each is made when it is first drawn, so a `$ref` may recur. */
export class Planner {
  readonly #plans = new Map<unknown, Plan>();

  constructor(readonly root: JsonObject) {}

  planOf(schema: unknown): Plan {
    return this.#plans.getOrInsertComputed(schema, () => this.#plan(schema));
  }

  /** Arguments are an object, whatever else their schema allows. */
  get top(): Plan {
    return this.#plans.getOrInsertComputed(this, () => {
      const plan = this.planOf(this.root);
      const isObjects = plan.variants.every(({ control }) => control === "object");
      const variants: Variant[] = [{ control: "object", shape: plan.shape, label: "object" }];
      return isObjects ? plan : { shape: plan.shape, variants };
    });
  }

  shapeOf(schema: unknown): Shape {
    return this.#plans.get(schema)?.shape ?? shapeOf(schema, this.root);
  }

  tagValue({ properties }: Shape, key: string): unknown {
    const { values } = this.shapeOf(properties.get(key));
    return values?.length === 1 ? values[0] : undefined;
  }

  /** What a variant begins as: an object has its constants and the objects that it requires. */
  startOf(variant: Variant, tag?: string): unknown {
    let room = MAX_OPENED;
    const start = ({ control, shape }: Variant, above: Shape[]): unknown => {
      if (control !== "object" || above.includes(shape) || room-- <= 0) return undefined;
      const needed = new Set([...shape.required, ...above.length === 0 ? [tag] : []]);
      // The other keys are there without a value, so that all are sent in the schema's order.
      return Object.fromEntries(
        keysOf(shape).map((key) => {
          if (!needed.has(key)) return [key, undefined];
          const { variants, shape: { nullable } } = this.planOf(shape.properties.get(key));
          const isPlain = variants.length === 1 && !nullable;
          const opened = isPlain ? start(variants[0]!, [...above, shape]) : undefined;
          return [key, this.tagValue(shape, key) ?? opened];
        }),
      );
    };
    return start(variant, []);
  }

  #variantsOf(shape: Shape): Variant[] {
    if (shape.types.length === 0) return [{ control: "json", shape, label: "any" }];
    return shape.types.map((type) => {
      const control = CONTROLS.find((name) => name === (type === "integer" ? "number" : type));
      const isFree = type === "object" && keysOf(shape).length === 0 &&
        !(isObject(shape.extra) && Object.keys(shape.extra).length > 0);
      return { control: !control || isFree ? "json" : control, shape, label: type };
    });
  }

  #plan(schema: unknown): Plan {
    const shape = shapeOf(schema, this.root);
    if (shape.values?.length) {
      return { shape, variants: [{ control: "enum", shape, label: "enum" }] };
    }
    const branches = branchesOf(schema, this.root);
    const listed = branches.filter(({ values }) => values?.length);
    const all = branches.filter(({ values }) => !values?.length).flatMap((one) =>
      this.#variantsOf(one)
    );
    // Branches that differ only in their limits have one control.
    const variants = all.filter((variant, index) =>
      variant.control === "array" ||
      all.findIndex(({ control, shape }) =>
          control === variant.control &&
          (control !== "object" || isSameObject(shape, variant.shape))
        ) === index
    );
    if (listed.length > 0) {
      variants.unshift({ control: "enum", shape: union(listed), label: "enum" });
    }
    if (variants.length === 1) return { shape, variants: [{ ...variants[0]!, shape }] };
    const tag = this.#tagOf(variants);
    // Where there are several kinds of object, the words of one are not those of the field.
    const hasKinds = variants.filter(({ control }) => control === "object").length > 1;
    const own = (key: "title" | "description"): string | undefined =>
      hasKinds && branches.some((branch) => branch[key] === shape[key]) ? undefined : shape[key];
    return {
      shape: { ...shape, title: own("title"), description: own("description") },
      tag,
      variants: variants.map((one) => ({ ...one, label: this.#label(one, tag) })),
    };
  }

  #tagOf(variants: Variant[]): string | undefined {
    if (variants.some(({ control }) => control !== "object")) return undefined;
    return keysOf(variants[0]!.shape).find((key) => {
      const values = variants.map(({ shape }) => this.tagValue(shape, key));
      return !values.includes(undefined) && new Set(values).size === values.length;
    });
  }

  #label({ control, shape, label }: Variant, tag: string | undefined): string {
    if (tag !== undefined) return oneLine(asText(this.tagValue(shape, tag)), 60);
    if (control === "array") {
      return `array of ${this.shapeOf(shape.items).types.join(" or ") || "any"}`;
    }
    if (control !== "object" || shape.properties.size === 0) return label;
    const keys = keysOf(shape).slice(0, 9).map((key) => {
      const value = this.tagValue(shape, key);
      return value === undefined ? key : `${key}: ${asText(value)}`;
    });
    return oneLine(shape.title ?? `{ ${keys.join(", ")} }`, 60);
  }

  /** How well a variant's control shows what a cell holds. Below 0, it cannot. */
  #fit({ control, shape }: Variant, cell: Cell, tag: string | undefined): number {
    const content = cell.content.peek();
    if (control === "json") return 0;
    if (control === "enum") {
      if (content.type === "json") return -1;
      return indexAmong(shape.values!, valueOf(cell)) >= 0 ? 3 : "cells" in content ? -1 : 0;
    }
    if (control !== content.type) return -1;
    // A text control would change these characters.
    if (content.type === "string") return /[\r\0]/.test(content.text) ? -1 : 1;
    if (content.type === "array") {
      const first = content.cells[0]?.content.peek().type.replace("number", "integer");
      const { types } = this.shapeOf(shape.prefixItems?.[0] ?? shape.items);
      return types.some((type) => type.replace("number", "integer") === first) ? 2 : 1;
    }
    if (content.type !== "object") return 1;
    const given = content.cells.filter((one) => one.content.peek().type !== "unset");
    const matches = given.map((one) => {
      const key = one.key.peek();
      const fixed = this.tagValue(shape, key);
      if (fixed !== undefined) return indexAmong([fixed], valueOf(one)) === 0 ? 2 : 0;
      return Number(shape.properties.has(key));
    });
    const tagAt = given.findIndex((one) => one.key.peek() === tag);
    if (tag !== undefined && !matches[tagAt]) return -1;
    return matches.reduce((sum, one) => sum + one, 1);
  }

  /** The variant that shows a cell: `chosen` if it can, or else the best. Without one, JSON does. */
  variantFor({ variants, tag }: Plan, cell: Cell, chosen?: Variant): Variant | undefined {
    const { type } = cell.content.peek();
    const kept = variants.find((variant) => variant === chosen);
    if (type === "unset" || type === "null") return kept ?? variants[0];
    if (kept && this.#fit(kept, cell, tag) >= 0) return kept;
    const fits = variants.map((variant) => this.#fit(variant, cell, tag));
    return variants[fits.indexOf(Math.max(0, ...fits))];
  }
}

export function indexAmong(values: unknown[], value: unknown): number {
  if (typeof value !== "object") return values.indexOf(value);
  const json = canonicalJson(value);
  return values.findIndex((one) => typeof one === "object" && canonicalJson(one) === json);
}
