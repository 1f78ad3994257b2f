import * as clack from "@clack/prompts";
import process from "node:process";
import type { Input } from "../client/config/variables.ts";
import { Failure } from "../failure.ts";
import { oneLine } from "../report/text.ts";

/** Asks for a value that the config entry of `server` needs. */
export async function askForInput(
  server: string,
  input: Input,
  signal: AbortSignal,
): Promise<string> {
  const message = oneLine(`${server} needs: ${input.description ?? input.id}`);
  const common = { message, signal, output: process.stderr };
  const options = input.options?.map(({ value, label }) => ({
    value,
    label: oneLine(label ?? value),
  }));
  const answer = options
    ? await clack.select({ ...common, options, initialValue: input.default })
    : input.password
    ? await clack.password(common)
    : await clack.text({ ...common, initialValue: input.default && oneLine(input.default) });
  if (typeof answer === "symbol") throw new Failure("interrupted", "Interrupted.");
  return answer || (input.password && input.default) || "";
}
