/** From the choice of a model to its provider. */
import { Failure, usage } from "../../failure.ts";
import { isOpenAi, OPENAI_URL } from "../../providers/openai/address.ts";
import type { Provider, ProviderFactory, ProviderSettings } from "../../providers/provider.ts";
import { isFile } from "../../system/file-info.ts";
import { protectRecording } from "../../trace/recorder.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { httpClient } from "../../transport/network.ts";
import { credentials, namedKey, usualKey } from "./model-key.ts";
import { networkOptions } from "../targets/network.ts";
import type { Scope } from "../scope.ts";
import { isRecording } from "../targets/server-names.ts";
import type { Settings } from "../settings.ts";
import { requireConsent } from "../trust.ts";

export interface ModelOptions {
  /** A built-in provider, a module or a recording. */
  provider?: string;
  model?: string;
  baseUrl?: string;
  api?: "responses" | "chat";
  apiKeyEnv?: string;
  temperature?: number;
  timeoutMs?: number;
}

/** A local model can take minutes to read a long prompt. */
const DEFAULT_TIMEOUT_MS = 300_000;

type Loader = () => Promise<{ default: ProviderFactory }>;

const BUILT_IN = new Map<string, Loader>([
  ["mock", () => import("../../providers/mock/provider.ts")],
  ["openai", () => import("../../providers/openai/provider.ts")],
]);

export const BUILT_IN_PROVIDERS: string[] = [...BUILT_IN.keys()];

export function wantsModel({ baseUrl, model, api, apiKeyEnv }: ModelOptions): boolean {
  return (baseUrl ?? model ?? api ?? apiKeyEnv) !== undefined;
}

/** The provider for a user who names none. */
export function defaultProvider(settings: Settings, options: ModelOptions): "openai" | "mock" {
  const isSetUp = settings.get("OPENAI_API_KEY") ?? settings.get("OPENAI_BASE_URL");
  return wantsModel(options) || isSetUp ? "openai" : "mock";
}

function fileProvider(scope: Scope, path: string): Loader {
  if (!isFile(path)) {
    throw usage(
      `"${path}" is neither a provider nor a file.`,
      `Give ${BUILT_IN_PROVIDERS.join(", ")}, or the path of a provider module or a recording.`,
    );
  }
  if (!isRecording(path)) {
    return async () => ({
      default: (await import("./provider-module.ts")).providerModule(scope, path),
    });
  }
  protectRecording(path);
  return async () => {
    const [{ readRecording }, { replayProvider }] = await Promise.all([
      import("../../trace/recording.ts"),
      import("../../providers/replay/provider.ts"),
    ]);
    const [events, { secrets }] = [readRecording(path, scope.warn), scope.trace];
    return { default: ({ onNotice }) => replayProvider(path, events, { secrets, onNotice }) };
  };
}

export function checkedUrl(text: string, secrets: Secrets): string {
  const url = URL.parse(text);
  secrets.addUrl(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return text;
  throw usage(
    `The base URL "${text}" is not a plain http or https URL.`,
    "Give one like http://127.0.0.1:11434/v1, and any key through --api-key-env.",
  );
}

export function baseUrlOf(settings: Settings, options: ModelOptions): string {
  return options.baseUrl ?? settings.get("OPENAI_BASE_URL") ?? OPENAI_URL;
}

/** Where the `openai` provider sends the conversation, as a notice names it. */
export function modelHost(settings: Settings, options: ModelOptions): string {
  const isFromDotenv = options.baseUrl === undefined && settings.isFromDotenv("OPENAI_BASE_URL");
  return new URL(baseUrlOf(settings, options)).host + (isFromDotenv ? ", which .env names" : "");
}

/** The OPENAI_ variables are for the `openai` provider alone. */
async function openAiSettings(
  scope: Scope,
  options: ModelOptions,
): Promise<Partial<ProviderSettings>> {
  const { settings, trace: { secrets } } = scope;
  const { apiKeyEnv } = options;
  const baseUrl = checkedUrl(baseUrlOf(settings, options), secrets);
  const known = credentials(settings);
  for (const { key } of known) secrets.add(key);
  const apiKey = apiKeyEnv ? namedKey(settings, apiKeyEnv) : usualKey(settings, baseUrl);
  if (apiKeyEnv && settings.isFromShell(apiKeyEnv) && options.baseUrl === undefined) {
    const choice = { destination: new URL(baseUrl).origin, flags: "--base-url with that URL" };
    const project = settings.dotenvChoice(["OPENAI_BASE_URL"], choice);
    await requireConsent(scope, { project, secrets: [`$${apiKeyEnv}`] });
  }
  if (!apiKey && known.length > 0) {
    scope.notice(
      `OPENAI_API_KEY is not sent to ${new URL(baseUrl).host}, which it was not set up for. ` +
        "--api-key-env NAME sends a key on purpose.",
    );
  }
  if (!apiKey && isOpenAi(baseUrl)) {
    throw new Failure("provider", "There is no API key for OpenAI.", {
      hint: "Set OPENAI_API_KEY, or use --base-url for a local model, or --provider mock for none.",
    });
  }
  const network = networkOptions(settings);
  return {
    baseUrl,
    apiKey,
    model: options.model ?? settings.get("OPENAI_MODEL"),
    network: { client: httpClient(baseUrl, network), proxy: network.proxyFor?.(baseUrl) },
  };
}

/**
 * Checks the settings for `name`, a built-in provider or a file, and gives the function that loads
 * it, which can then run while the servers start.
 */
export async function chooseProvider(
  scope: Scope,
  options: ModelOptions,
  name: string,
): Promise<() => Promise<Provider>> {
  const { model, baseUrl, api, apiKeyEnv, temperature, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const settings: ProviderSettings = {
    model,
    baseUrl,
    api,
    apiKey: apiKeyEnv && namedKey(scope.settings, apiKeyEnv),
    temperature,
    timeoutMs,
    onNotice: scope.notice,
    ...(name === "openai" && await openAiSettings(scope, options)),
  };
  scope.trace.secrets.add(settings.apiKey ?? "");
  if (/[^ -~]/.test(settings.apiKey ?? "")) {
    throw usage(
      "The API key holds a character that no header can carry.",
      "Copy it again, without line breaks or typographic quotes.",
    );
  }
  const load = BUILT_IN.get(name) ?? fileProvider(scope, name);
  return async () => await (await load()).default(settings);
}
