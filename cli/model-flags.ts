import { type Command, Option, type OptionValues } from "@commander-js/extra-typings";
import { Failure } from "../failure.ts";
import { isOpenAi, OPENAI_URL } from "../providers/openai/address.ts";
import type { Provider, ProviderFactory, ProviderSettings } from "../providers/provider.ts";
import type { Secrets } from "../trace/secrets.ts";
import { isFile } from "../system/file-info.ts";
import type { Invocation } from "./invocation.ts";
import { credentials, keyFor, namedKey } from "./model-key.ts";
import { notice } from "./output.ts";
import { recordedProvider } from "./recordings.ts";
import { isRecording } from "./server-sources.ts";
import { setting } from "./settings.ts";

/** A local model can take minutes to read a long prompt. */
const DEFAULT_TIMEOUT_SECONDS = 300;

type Loader = () => Promise<{ default: ProviderFactory }>;

const BUILT_IN = new Map<string, Loader>([
  ["mock", () => import("../providers/mock/provider.ts")],
  ["openai", () => import("../providers/openai/provider.ts")],
]);

export type ModelFlags = {
  provider?: string;
  model?: string;
  baseUrl?: string;
  api?: "responses" | "chat";
  apiKeyEnv?: string;
  /** In seconds. It is one of the target flags. */
  timeout?: number;
};

export function withModelFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & ModelFlags> {
  const api = new Option("--api <api>", "default: responses for OpenAI, chat for other servers");
  return command.optionsGroup("Model:")
    .option("--provider <name>", `${[...BUILT_IN.keys()].join(", ")}, or a file`)
    .option("--model <name>", "the model (default: OPENAI_MODEL, or gpt-5.4-mini)")
    .option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL)")
    .addOption(api.choices(["responses", "chat"]))
    .option("--api-key-env <name>", "send the key that this variable holds")
    .optionsGroup("Options:") as unknown as Command<Args, Flags & ModelFlags>;
}

/** The provider for a command line that names none. */
export function defaultProvider(flags: ModelFlags): "openai" | "mock" {
  const wantsModel = flags.baseUrl ?? flags.model ?? flags.api ?? flags.apiKeyEnv ??
    setting("OPENAI_API_KEY") ?? setting("OPENAI_BASE_URL");
  return wantsModel === undefined ? "mock" : "openai";
}

/** Every kind of file that `--provider` takes is told apart here. */
function fileProvider(path: string, secrets: Secrets): Loader {
  if (!isFile(path)) {
    throw new Failure("usage", `"${path}" is neither a provider nor a file.`, {
      hint: `Give ${
        [...BUILT_IN.keys()].join(", ")
      }, or the path of a provider module or a recording.`,
    });
  }
  if (isRecording(path)) return recordedProvider(path, secrets);
  return async () => ({ default: (await import("./provider-module.ts")).providerModule(path) });
}

function checkedUrl(text: string, secrets: Secrets): string {
  const url = URL.parse(text);
  if (url) secrets.addUrl(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return text;
  throw new Failure("usage", `The base URL "${text}" is not a plain http or https URL.`, {
    hint: "Give one like http://127.0.0.1:11434/v1, and any key through --api-key-env.",
  });
}

/** The OPENAI_ variables are for the `openai` provider alone. */
function openAiSettings(flags: ModelFlags, secrets: Secrets): Partial<ProviderSettings> {
  const baseUrl = checkedUrl(flags.baseUrl ?? setting("OPENAI_BASE_URL") ?? OPENAI_URL, secrets);
  const known = credentials();
  for (const { key } of known) hide(key, secrets);
  const apiKey = flags.apiKeyEnv ? namedKey(flags.apiKeyEnv) : keyFor(baseUrl, known);
  if (!apiKey && known.length > 0) {
    notice(
      `OPENAI_API_KEY is not sent to ${new URL(baseUrl).host}, which it was not set up for. ` +
        "--api-key-env NAME sends a key on purpose.",
    );
  }
  if (!apiKey && isOpenAi(baseUrl)) {
    throw new Failure("provider", "There is no API key for OpenAI.", {
      hint: "Set OPENAI_API_KEY, or use --base-url for a local model, or --provider mock for none.",
    });
  }
  return { baseUrl, apiKey, model: flags.model ?? setting("OPENAI_MODEL") };
}

/** Local servers are given a word such as "ollama" or "none", which is no secret to blank out. */
function hide(key: string, secrets: Secrets): void {
  if (!/^[a-z]{1,7}$/i.test(key)) secrets.add(key);
}

/**
 * Checks the settings for `name`, a built-in provider or a file, and gives the function that loads
 * it, which can then run while the servers start.
 */
export function chooseProvider(
  invocation: Invocation,
  flags: ModelFlags,
  name: string,
): () => Promise<Provider> {
  const { secrets } = invocation.trace;
  const { model, baseUrl, api, apiKeyEnv, timeout = DEFAULT_TIMEOUT_SECONDS } = flags;
  const settings: ProviderSettings = {
    model,
    baseUrl,
    api,
    apiKey: apiKeyEnv && namedKey(apiKeyEnv),
    timeoutMs: timeout * 1000,
    onNotice: (text) => notice(secrets.redactText(text)),
    ...(name === "openai" && openAiSettings(flags, secrets)),
  };
  hide(settings.apiKey ?? "", secrets);
  if (/[^ -~]/.test(settings.apiKey ?? "")) {
    throw new Failure("usage", "The API key holds a character that no header can carry.", {
      hint: "Copy it again, without line breaks or typographic quotes.",
    });
  }
  const load = BUILT_IN.get(name) ?? fileProvider(name, secrets);
  return async () => await (await load()).default(settings);
}
