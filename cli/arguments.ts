import type { Command, OptionValues } from "@commander-js/extra-typings";
import type { GivenArguments } from "../app/calls/calls.ts";
import { targetAdvice } from "../app/targets/target-advice.ts";
import { Failure } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { type Assignment, jsonArgument } from "../schema/coerce.ts";
import { readTextFile } from "../system/text-file.ts";

export interface ArgumentFlags {
  args?: string;
  validate: boolean;
}

export function withArgumentFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<[...Args, string[]], Flags & ArgumentFlags> {
  return command
    .argument(
      "[key=value...]",
      "an argument, converted to the type in the schema. Write a.b=1 to nest, key:=JSON for JSON, and key=@file for a file's text. Repeat a key to make a list",
    )
    .option("--args <json|@file|->", "all the arguments as one JSON object")
    .option(
      "--no-validate",
      "send the arguments even if they do not match the schema",
    ) as unknown as Command<
      [...Args, string[]],
      Flags & ArgumentFlags
    >;
}

function textOrFile(written: string): string {
  if (written.startsWith("@") && written.length > 1) return readTextFile(written.slice(1));
  return written.replace(/^\\@/, "@");
}

/** Text as the value of `key=value`, where it must not name a file. */
export function valueText(text: string): string {
  return text.replace(/^@/, "\\@");
}

export function parseAssignment(
  word: string,
  index: number = 0,
  words: string[] = [word],
): Assignment {
  const [, key, isJson, written] = /^([^=]+?)(:?)=(.*)$/s.exec(word) ?? [];
  if (key === undefined || written === undefined) {
    throw new Failure("usage", `"${word}" is not of the form key=value.`, {
      hint: word.startsWith("{")
        ? "Give a JSON object with --args."
        : targetAdvice(words.slice(index)) ?? 'Quote a value that has spaces: key="two words".',
    });
  }
  return isJson
    ? { key, value: jsonArgument(key, textOrFile(written)) }
    : { key, text: textOrFile(written) };
}

/** Reads what was given, so that a mistake shows before any server starts. */
export async function readArguments(
  words: string[],
  { args = "{}", validate }: ArgumentFlags,
): Promise<GivenArguments> {
  const whole = jsonArgument(
    "--args",
    args === "-" ? await new Response(Deno.stdin.readable).text() : textOrFile(args),
  );
  if (!isObject(whole)) {
    throw new Failure("usage", "--args is not a JSON object.", {
      hint: `Write it as '{"key": "value"}'.`,
    });
  }
  return { whole, assignments: words.map(parseAssignment), validate };
}
