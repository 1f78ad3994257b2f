/** A model that the user picks while mcplab runs, in place of the one that it was started with. */
import type { Scope } from "./scope.ts";
import {
  baseUrlOf,
  BUILT_IN_PROVIDERS,
  checkedUrl,
  defaultProvider,
  modelHost,
  type ModelOptions,
} from "./providers.ts";
import { DEFAULT_MODEL } from "../providers/openai/address.ts";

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

/** `--api-key-env` and `--api` were given for one server, so no other server gets them. */
export function chosenModel(
  { settings, trace }: Scope,
  started: ModelOptions,
  { kind, model, baseUrl }: ModelChoice,
): ModelOptions {
  if (kind === "default") return started;
  if (kind === "mock") return { provider: "mock" };
  const isSameServer = !baseUrl ||
    new URL(checkedUrl(baseUrl, trace.secrets)).origin ===
      URL.parse(baseUrlOf(settings, started))?.origin;
  // The key of a provider module is for that module.
  const isForOpenAi = BUILT_IN_PROVIDERS.includes(started.provider ?? "openai") ||
    started.baseUrl !== undefined;
  return {
    ...isSameServer && isForOpenAi && started,
    provider: "openai",
    model: model || started.model,
    baseUrl: baseUrl || started.baseUrl,
    timeoutMs: started.timeoutMs,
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
