import {
  type Command,
  InvalidArgumentError,
  Option,
  type OptionValues,
} from "@commander-js/extra-typings";
import type { ModelOptions } from "../app/providers.ts";

/** `timeout` is in seconds, and is one of the target flags. */
export type ModelFlags = Omit<ModelOptions, "timeoutMs"> & { timeout?: number };

export const MODEL_TIMEOUT = "how long the server, or the model (default: 300), may stay silent";

export const APIS = ["responses", "chat"] as const;

export function temperatureOf(text: string): number {
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of 0 or more, such as 0.7.");
}

/** `model` takes the place of the usual `--model`. */
export function withModelFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  heading: string = "Model:",
  model: Option = new Option("--model <name>", "the model (default: OPENAI_MODEL, or gpt-6-luna)"),
): Command<Args, Flags & ModelFlags> {
  const api = new Option("--api <api>", "default: responses for OpenAI, chat for other servers");
  return command.optionsGroup(heading)
    .option("--provider <name>", "mock, openai, or a file")
    .addOption(model)
    .option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL)")
    .addOption(api.choices(APIS))
    .option("--api-key-env <name>", "send the key that this variable holds")
    .option("--temperature <number>", "how freely it samples (default: its own)", temperatureOf)
    .optionsGroup("Options:") as unknown as Command<Args, Flags & ModelFlags>;
}

export function modelOptions(
  { provider, model, baseUrl, api, apiKeyEnv, temperature, timeout }: ModelFlags,
): ModelOptions {
  return {
    provider,
    model,
    baseUrl,
    api,
    apiKeyEnv,
    temperature,
    timeoutMs: timeout && timeout * 1000,
  };
}
