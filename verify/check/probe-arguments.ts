/** Chooses arguments with which a tool can change nothing, even if its read-only mark is wrong. */
import { inputSchemaOf, type ToolInfo } from "../../client/catalog.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { loadPatternEngine } from "../../schema/pattern.ts";
import { MISSING, sampleArguments, STYLES } from "../../schema/sample.ts";
import { validate } from "../../schema/validate.ts";
import { shapeOf } from "../../schema/shape.ts";
import { changingVerb, isChangingValue, Parameter } from "./effects.ts";
import { RANDOM_LETTERS } from "./made-up-name.ts";

export interface Arguments {
  sets: JsonObject[];
  /** For a tool that refused them all: one optional parameter each, as some exclude each other. */
  spare: JsonObject[];
}

export type Plan = Arguments | { reason: string; fix?: string };

const PLACEHOLDER = new RegExp(`^(?:test|${MISSING})x*$`);
const RESERVED_ADDRESS = /mcplab\.invalid/;
const SPARE_SETS = 3;
const CORRECT_THE_MARK =
  "If it writes, set readOnlyHint to false. If not, try it with mcplab call.";

/** The value cannot be sent. Its message says why. */
class Unsafe extends Error {}

/** Makes sampled values harmless. */
class Chooser {
  readonly #tool: ToolInfo;
  readonly #root: JsonObject;
  readonly #name: string;

  constructor(tool: ToolInfo, name: string) {
    this.#tool = tool;
    this.#root = inputSchemaOf(tool);
    this.#name = name;
  }

  async object(value: JsonObject, schema: unknown = this.#root): Promise<JsonObject> {
    const { properties, required } = shapeOf(schema, this.#root);
    for (const [key, child] of properties) {
      if (new Parameter(key, shapeOf(child, this.#root)).writesByDefault) {
        throw new Unsafe(`It may write even when "${key}" is left out.`);
      }
    }
    const kept: [string, unknown][] = [];
    for (const [key, item] of Object.entries(value)) {
      const child = properties.get(key);
      const parameter = new Parameter(key, shapeOf(child, this.#root));
      const isRequired = required.includes(key);
      if (parameter.mayChange(this.#tool)) {
        if (isRequired) throw new Unsafe(`Its required "${key}" may name an output or a change.`);
      } else if (isRequired || parameter.onlySelects) {
        kept.push([key, await this.#value(key, item, child, parameter)]);
      }
    }
    return Object.fromEntries(kept);
  }

  async #value(key: string, value: unknown, schema: unknown, owner: Parameter): Promise<unknown> {
    if (isObject(value)) return this.object(value, schema);
    const { types, values, items, prefixItems } = shapeOf(schema, this.#root);
    if (Array.isArray(value)) {
      return Promise.all(
        value.map((item, index) => this.#value(key, item, prefixItems?.[index] ?? items, owner)),
      );
    }
    if (typeof value !== "string" || RESERVED_ADDRESS.test(value)) return value;
    if (values) {
      const harmless = [value, ...values].find((one) => !isChangingValue(one));
      if (harmless === undefined) throw new Unsafe(`Each value of its "${key}" names a change.`);
      return harmless;
    }
    if (types.includes("boolean") && PLACEHOLDER.test(value)) return false;
    // An example or a default may be the name of a real file, or a statement that writes.
    const isRisky = owner.mayNameFile(value) || isChangingValue(value);
    if (!isRisky && !PLACEHOLDER.test(value)) return value;
    const { $defs, definitions } = this.#root;
    const whole = { ...$defs ? { $defs } : {}, ...definitions ? { definitions } : {} };
    for (const text of this.#namesLike(value, owner.namesFile)) {
      const violations = isObject(schema) ? await validate({ ...whole, ...schema }, text) : [];
      if (violations.length === 0) return text;
    }
    if (isRisky) throw new Unsafe(`No name that is surely unused fits its "${key}".`);
    return value;
  }

  #namesLike(value: string, isFile: boolean): string[] {
    const name = this.#name;
    const [extension = ""] = /\.\w+$/.exec(value) ?? [];
    return [
      // Most attempts to write fail in a folder that does not exist.
      ...isFile ? [`${name}/${name}${extension}`] : [],
      name + extension,
      name.padEnd(value.length, "x"),
      name.slice(-RANDOM_LETTERS),
    ];
  }
}

async function spareSets(schema: JsonObject, sets: JsonObject[]): Promise<JsonObject[]> {
  const [least, full = {}] = sets as [JsonObject, JsonObject?];
  const optional = Object.keys(full).filter((key) => !Object.hasOwn(least, key));
  const spare: JsonObject[] = [];
  for (const key of optional.length > 1 ? optional.slice(0, SPARE_SETS) : []) {
    const args = { ...least, [key]: full[key] };
    if ((await validate(schema, args)).length === 0) spare.push(args);
  }
  return spare;
}

/** The sets of arguments to call a tool with, or why it is not called. `name` is a made-up one. */
export async function planProbe(tool: ToolInfo, name: string): Promise<Plan> {
  const verb = changingVerb(tool);
  if (verb) {
    const reason = `It is marked read-only, but its name or description says "${verb}".`;
    return { reason, fix: CORRECT_THE_MARK };
  }
  const schema = inputSchemaOf(tool);
  await loadPatternEngine(schema);
  const chooser = new Chooser(tool, name);
  const sets = new Map<string, JsonObject>();
  let unsafe: Unsafe | undefined;
  for (const style of STYLES) {
    const sample = sampleArguments(schema, style);
    try {
      const args = sample && await chooser.object(sample);
      if (args && (await validate(schema, args)).length === 0) sets.set(JSON.stringify(args), args);
    } catch (error) {
      if (!(error instanceof Unsafe)) throw error;
      unsafe = error;
    }
  }
  if (sets.size > 0) {
    return { sets: [...sets.values()], spare: await spareSets(schema, [...sets.values()]) };
  }
  return unsafe
    ? { reason: unsafe.message, fix: CORRECT_THE_MARK }
    : { reason: "No harmless arguments that fit its schema could be made up." };
}
