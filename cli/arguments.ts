import type { Command, OptionValues } from "@commander-js/extra-typings";
import { Failure } from "../failure.ts";
import { signature } from "../report/signature.ts";
import { assign, type Assignment, jsonArgument } from "../schema/coerce.ts";
import { suggestion } from "../schema/nearest.ts";
import { describeViolations, validateTyped } from "../schema/validate.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { readTextFile } from "../system/text-file.ts";

export interface ArgumentFlags {
  args?: string;
  validate: boolean;
}

export interface GivenArguments {
  whole: JsonObject;
  assignments: Assignment[];
}

export function withArgumentFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<[...Args, string[]], Flags & ArgumentFlags> {
  return command
    .argument(
      "[key=value...]",
      "typed by the schema; also a.b=1, key:=JSON, key=@file, a key repeated",
    )
    .option("--args <json|@file|->", "all the arguments as one JSON object")
    .option("--no-validate", "send arguments that the schema refuses") as unknown as Command<
      [...Args, string[]],
      Flags & ArgumentFlags
    >;
}

function textOf(written: string): string {
  if (written.startsWith("@") && written.length > 1) return readTextFile(written.slice(1));
  return written.replace(/^\\@/, "@");
}

export function parseAssignment(word: string): Assignment {
  const [, key, isJson, written] = /^([^=]+?)(:?)=(.*)$/s.exec(word) ?? [];
  if (key === undefined || written === undefined) {
    throw new Failure("usage", `"${word}" is not of the form key=value.`, {
      hint: word.startsWith("{")
        ? "Give a JSON object with --args."
        : 'Quote a value that has spaces: key="two words".',
    });
  }
  return isJson
    ? { key, value: jsonArgument(key, textOf(written)) }
    : { key, text: textOf(written) };
}

/** Reads what was given, so that a mistake shows before any server starts. */
export async function readArguments(
  words: string[],
  { args = "{}" }: ArgumentFlags,
): Promise<GivenArguments> {
  const whole = jsonArgument(
    "--args",
    args === "-" ? await new Response(Deno.stdin.readable).text() : textOf(args),
  );
  if (!isObject(whole)) {
    throw new Failure("usage", "--args is not a JSON object.", {
      hint: `Write it as '{"key": "value"}'.`,
    });
  }
  return { whole, assignments: words.map(parseAssignment) };
}

/** The arguments for the tool or prompt `name`, typed and checked by its schema. */
export async function argumentsFor(
  name: string,
  schema: JsonObject,
  given: GivenArguments,
  flags: ArgumentFlags,
): Promise<JsonObject> {
  const values = assign(schema, given.assignments, given.whole);
  const violations = flags.validate ? await validateTyped(schema, values) : [];
  if (violations.length === 0) return values;
  throw new Failure("usage", `Bad arguments for ${name}: ${describeViolations(violations)}.`, {
    hint: `It takes ${signature(name, schema)}. With --no-validate they are sent as they are.`,
  });
}

/** The item called `name`. A near miss is suggested, never run. */
export function pick<Item extends { name: string }>(
  noun: string,
  name: string,
  items: Item[],
): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  const guess = suggestion(name, items.map((item) => item.name));
  throw new Failure(
    "usage",
    `The server has no ${noun} called ${name}.${guess ? ` Did you mean ${guess}?` : ""}`,
    {
      hint: /^https?:\/\//.test(name)
        ? "A server's address is given with --url."
        : "mcplab inspect lists what it has.",
    },
  );
}
