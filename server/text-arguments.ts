/** The arguments of a prompt and the variables of a template, which are text on the wire. */
import type { z } from "zod";
import { isObject, type JsonObject, tryParseJson } from "../protocol/json.ts";
import type { Completions } from "./definition.ts";
import type { Parsed } from "./tools/callee.ts";
import { jsonSchemaOf } from "./tools/schemas.ts";
import { ArgumentParser } from "./tools/arguments.ts";

export type Completer = (
  typed: string,
  context?: { arguments?: Record<string, string> },
) => Promise<string[]>;

function branchesOf(schema: JsonObject): JsonObject[] {
  const members = schema.anyOf ?? schema.oneOf;
  return Array.isArray(members) ? members.filter(isObject).flatMap(branchesOf) : [schema];
}

function takesText(schema: JsonObject): boolean {
  return branchesOf(schema).some(({ type = "string" }) => [type].flat().includes("string"));
}

export class TextArguments {
  readonly listing: { name: string; description?: string; required: boolean }[];
  readonly completers = new Map<string, Completer>();
  readonly #parser: ArgumentParser;
  /** Numbers, booleans and the like, whose text is read as JSON. */
  readonly #typed: string[];

  /** Throws for a schema that has no JSON form, and for completions of an unknown argument. */
  constructor(owner: string, input: z.ZodObject | undefined, complete: Completions = {}) {
    const schema = input ? jsonSchemaOf(input, "input") : {};
    const { properties = {}, required = [] } = schema as {
      properties?: Record<string, JsonObject & { description?: string }>;
      required?: string[];
    };
    const fields = Object.entries(properties);
    const unknown = Object.keys(complete).find((name) => !Object.hasOwn(properties, name));
    if (unknown) throw new Error(`complete names "${unknown}", which is none of its arguments`);
    this.listing = fields.map(([name, { description }]) => ({
      name,
      description,
      required: required.includes(name),
    }));
    this.#parser = new ArgumentParser(owner, input);
    this.#typed = fields.filter(([, field]) => !takesText(field)).map(([name]) => name);
    for (const [name, field] of fields) {
      const choices = Object.hasOwn(complete, name) && complete[name] ||
        branchesOf(field).flatMap((branch) => branch.enum ?? branch.const ?? []).map(String);
      if (typeof choices === "function") {
        this.completers.set(name, async (typed, context) => [
          ...await choices(typed, context?.arguments ?? {}),
        ]);
      } else if (choices.length > 0) {
        this.completers.set(name, (typed) =>
          Promise.resolve(
            choices.filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase())),
          ));
      }
    }
  }

  parse(texts: JsonObject): Promise<Parsed> {
    const values = { ...texts };
    for (const name of this.#typed) {
      // A host's form sends an empty text for a field that was left alone.
      if (texts[name] === "") delete values[name];
      else if (typeof texts[name] === "string") {
        values[name] = tryParseJson(texts[name]) ?? texts[name];
      }
    }
    return this.#parser.parse(values);
  }
}
