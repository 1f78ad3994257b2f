/** A model that the user picks while mcplab runs, in place of the one that it was started with. */
import { usage } from "../../failure.ts";
import { namedKey } from "./model-key.ts";
import type { Scope } from "../scope.ts";
import {
  baseUrlOf,
  BUILT_IN_PROVIDERS,
  checkedUrl,
  defaultProvider,
  modelHost,
  type ModelOptions,
} from "./providers.ts";
import { DEFAULT_MODEL } from "../../providers/openai/address.ts";

/** What "openai" leaves out is as it was at the start. */
export interface ModelChoice {
  kind: "default" | "mock" | "openai";
  model?: string;
  baseUrl?: string;
}

export interface ModelLabel {
  name: string;
  /** Where the conversation goes, if it leaves this process. */
  host?: string;
  isMock: boolean;
}

/** One of the models that a test run compares. */
export interface ModelEntry extends Omit<ModelOptions, "timeoutMs"> {
  label?: string;
}

function isSameServer(
  { settings, trace }: Scope,
  started: ModelOptions,
  baseUrl?: string,
): boolean {
  return !baseUrl || new URL(checkedUrl(baseUrl, trace.secrets)).origin ===
      URL.parse(baseUrlOf(settings, started))?.origin;
}

/** The key and the API of `shared` are for its server and its provider, and for no other. */
export function entryOptions(scope: Scope, shared: ModelOptions, entry: ModelEntry): ModelOptions {
  const { label: _, ...own } = entry;
  const isSame = isSameServer(scope, shared, own.baseUrl) &&
    (own.provider === undefined || own.provider === (shared.provider ?? "openai"));
  return { ...shared, ...!isSame && { apiKeyEnv: undefined, api: undefined }, ...own };
}

/** Finds a faulty URL or key before any model has been paid for. */
export function checkEntries(scope: Scope, shared: ModelOptions, entries: ModelEntry[]): void {
  if (entries.filter(({ provider = shared.provider }) => provider === "mock").length > 1) {
    throw usage("The mock has no models to compare.", "Leave out --provider mock.");
  }
  const keys = entries.flatMap((entry) => entryOptions(scope, shared, entry).apiKeyEnv ?? []);
  for (const name of keys) scope.trace.secrets.add(namedKey(scope.settings, name));
  if (entries.length === 0 || !shared.apiKeyEnv || keys.includes(shared.apiKeyEnv)) return;
  throw usage(
    "--api-key-env is the key for --base-url, and no model uses that server.",
    "Give a model its own key: --model NAME,base-url=URL,api-key-env=VARIABLE.",
  );
}

/** `--api-key-env` and `--api` were given for one server, so no other server gets them. */
export function chosenModel(
  scope: Scope,
  started: ModelOptions,
  { kind, model, baseUrl }: ModelChoice,
): ModelOptions {
  if (kind === "default") return started;
  if (kind === "mock") return { provider: "mock" };
  // The key of a provider module is for that module.
  const isForOpenAi = BUILT_IN_PROVIDERS.includes(started.provider ?? "openai") ||
    started.baseUrl !== undefined;
  return {
    ...isSameServer(scope, started, baseUrl) && isForOpenAi && started,
    provider: "openai",
    model: model || started.model,
    baseUrl: baseUrl || started.baseUrl,
    timeoutMs: started.timeoutMs,
    temperature: started.temperature,
  };
}

export function labelOf({ settings }: Scope, options: ModelOptions): ModelLabel {
  try {
    const name = options.provider ?? defaultProvider(settings, options);
    if (name !== "openai") return { name, isMock: name === "mock" };
    const model = options.model ?? settings.get("OPENAI_MODEL") ?? DEFAULT_MODEL;
    return { name: model, host: modelHost(settings, options), isMock: false };
  } catch {
    // A faulty setting is reported by the first question, and must not stop anything else.
    return { name: options.model ?? "openai", isMock: false };
  }
}
