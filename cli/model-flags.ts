import { type Command, Option, type OptionValues } from "@commander-js/extra-typings";
import type { ModelOptions } from "../app/models/providers.ts";
import { atLeastZero } from "./flag-values.ts";

/** `timeout` is in seconds, and is one of the target flags. */
export type ModelFlags = Omit<ModelOptions, "timeoutMs"> & { timeout?: number };

export const MODEL_TIMEOUT = "how long to wait for the server or the model";

export const APIS = ["responses", "chat"] as const;

/** `model` takes the place of the usual `--model`. */
export function withModelFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  heading: string = "Model:",
  model: Option = new Option("--model <name>", "the model (default: OPENAI_MODEL, or gpt-6-luna)"),
): Command<Args, Flags & ModelFlags> {
  const api = new Option(
    "--api <api>",
    "the API to use (default: responses for OpenAI, chat for other servers)",
  );
  return command.optionsGroup(heading)
    .option("--provider <name>", "mock (offline), openai, a provider module or a recording")
    .addOption(model)
    .option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL)")
    .addOption(api.choices(APIS))
    .option("--api-key-env <name>", "the environment variable that holds the API key")
    .option(
      "--temperature <number>",
      "the sampling temperature (default: the model's own)",
      atLeastZero,
    )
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
