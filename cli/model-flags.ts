import { type Command, Option, type OptionValues } from "@commander-js/extra-typings";
import type { ModelOptions } from "../app/providers.ts";

/** `timeout` is in seconds, and is one of the target flags. */
export type ModelFlags = Omit<ModelOptions, "timeoutMs"> & { timeout?: number };

export const MODEL_TIMEOUT = "how long the server, or the model (default: 300), may stay silent";

export function withModelFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  heading: string = "Model:",
): Command<Args, Flags & ModelFlags> {
  const api = new Option("--api <api>", "default: responses for OpenAI, chat for other servers");
  return command.optionsGroup(heading)
    .option("--provider <name>", "mock, openai, or a file")
    .option("--model <name>", "the model (default: OPENAI_MODEL, or gpt-6-luna)")
    .option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL)")
    .addOption(api.choices(["responses", "chat"]))
    .option("--api-key-env <name>", "send the key that this variable holds")
    .optionsGroup("Options:") as unknown as Command<Args, Flags & ModelFlags>;
}

export function modelOptions(
  { provider, model, baseUrl, api, apiKeyEnv, timeout }: ModelFlags,
): ModelOptions {
  return { provider, model, baseUrl, api, apiKeyEnv, timeoutMs: timeout && timeout * 1000 };
}
