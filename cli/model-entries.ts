/** The values of `test --model`: a name, and perhaps settings of its own after commas. */
import type { ModelEntry } from "../app/models/model-choice.ts";
import { messageOf, usage } from "../failure.ts";
import { atLeastZero } from "./flag-values.ts";
import { APIS } from "./model-flags.ts";

function apiOf(text: string): ModelEntry["api"] {
  const api = APIS.find((one) => one === text);
  if (api) return api;
  throw new Error(`It must be ${APIS.join(" or ")}.`);
}

const SETTINGS = new Map<string, (value: string) => ModelEntry>([
  ["base-url", (baseUrl) => ({ baseUrl })],
  ["api-key-env", (apiKeyEnv) => ({ apiKeyEnv })],
  ["api", (text) => ({ api: apiOf(text) })],
  ["provider", (provider) => ({ provider })],
  ["temperature", (text) => ({ temperature: atLeastZero(text) })],
  ["label", (label) => ({ label })],
]);

const HINT = `Write --model NAME,KEY=VALUE with any of ${[...SETTINGS.keys()].join(", ")}.`;

/** No message repeats a value, which may be a key that was given by mistake. */
function entryOf(text: string): ModelEntry {
  const [model = "", ...settings] = text.split(/,\s*(?=[\w-]+=)/).map((part) => part.trim());
  if (model === "" || SETTINGS.has(model.split("=")[0]!) && model.includes("=")) {
    throw usage("A --model does not begin with the model's name.", HINT);
  }
  if (model.includes(",")) {
    throw usage("A --model names several models.", "Give each its own: --model A --model B.");
  }
  const seen = new Set<string>();
  return settings.reduce((entry: ModelEntry, setting) => {
    const [key, value] = setting.split(/=(.*)/s) as [string, string];
    const read = SETTINGS.get(key);
    if (!read) throw usage(`--model has no setting called ${key}.`, HINT);
    if (seen.has(key)) throw usage(`A --model gives ${key} twice.`, HINT);
    if (value === "") throw usage(`A --model gives ${key} no value.`, HINT);
    seen.add(key);
    try {
      return { ...entry, ...read(value) };
    } catch (error) {
      throw usage(`The ${key} of a --model is wrong. ${messageOf(error)}`, HINT);
    }
  }, { model });
}

export function modelEntries(texts: string[]): ModelEntry[] {
  const entries = texts.map(entryOf);
  const labels = entries.map(({ label, model }) => label ?? model);
  const twice = labels.find((label, index) => labels.indexOf(label) < index);
  if (twice === undefined) return entries;
  throw usage(
    `Two models are called ${twice}, so their results could not be told apart.`,
    `Give one another name, as in --model ${twice},label=second.`,
  );
}
