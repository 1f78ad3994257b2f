/**
 * The one rule about a project's files, which may be a stranger's: without consent, such a file
 * never chooses where a secret of the user's goes, takes the place of the user's own entry, or
 * opens a server to others.
 */
import { resolve } from "node:path";
import { Failure, messageOf, usage } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { isInside } from "../system/file-info.ts";
import { replaceFile } from "../system/new-file.ts";
import type { Scope } from "./scope.ts";
import type { Origins, ProjectChoice } from "./targets/server-spec.ts";

/** What the project's file would do that takes consent. Each completes "It would …". */
function effectsOf({ project, secrets = [], testFile }: Origins): string[] {
  // Who runs a test file runs its project's code, which could do all of this by itself.
  if (!project || testFile !== undefined && isInside(project.folder, testFile)) return [];
  return [
    ...project.effects ?? [],
    ...[...new Set(secrets)].map((secret) => `give ${secret} to ${project.destination}`),
  ];
}

/** A file that cannot be read holds no consent, so the user is asked again. */
function readConsents(path: string): JsonObject {
  try {
    const { consents } = JSON.parse(Deno.readTextFileSync(path));
    return isObject(consents) ? consents : {};
  } catch {
    return {};
  }
}

/** Only digests are kept, because an entry may hold secrets. */
async function digestOf(...parts: string[]): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(parts));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

async function ask(scope: Scope, project: ProjectChoice, effects: string[]): Promise<void> {
  const { interaction: { prompts }, redact, signal } = scope;
  const details = effects.map((effect) => redact(`It would ${effect}.`));
  const subject = redact(project.subject);
  if (!prompts) {
    throw usage(
      `${subject} needs your consent, and there is no terminal to ask on.`,
      `If you trust it, add ${project.flags}, or run this once on a terminal.`,
      details,
    );
  }
  if (await prompts.trust({ subject, details }, signal)) return;
  throw new Failure("refused", `${subject} was not allowed, so nothing was started or sent.`);
}

/** Returns once the user has agreed, now or earlier, to all that the project's file would do. */
export async function requireConsent(scope: Scope, origins: Origins): Promise<void> {
  const [{ project }, effects] = [origins, effectsOf(origins)];
  if (!project || effects.length === 0) return;
  const { configFolder } = scope.settings;
  const path = `${configFolder}/consents.json`;
  const key = `${resolve(project.file)}#${project.key}`;
  const wanted = await Promise.all(effects.map((effect) => digestOf(project.written, effect)));
  const entry = await digestOf(project.written);
  const stored = readConsents(path)[key];
  const given = isObject(stored) && stored.entry === entry ? [stored.effects].flat() : [];
  if (wanted.every((effect) => given.includes(effect))) return;
  await ask(scope, project, effects);
  const consent = { entry, effects: [...new Set([...given, ...wanted])] };
  try {
    Deno.mkdirSync(configFolder, { recursive: true, mode: 0o700 });
    const consents = { ...readConsents(path), [key]: consent };
    replaceFile(path, `${JSON.stringify({ version: 1, consents }, null, 2)}\n`, {
      overwrite: true,
    });
  } catch (error) {
    scope.warn(`Your consent holds for this run only. ${messageOf(error)}`);
  }
}
