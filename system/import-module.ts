/** Imports a user's module, anew if that is wanted. */
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf } from "../failure.ts";
import { fileFailure } from "./text-file.ts";

export interface ImportOptions {
  /** Modules of one version share their state. Another version runs them and their imports anew. */
  version?: number;
  /** Hears of each file that is imported by a relative path, however indirectly. */
  onFile?(path: string): void;
}

const fileListeners = new Map<string | undefined, ImportOptions["onFile"]>();
let hooks: Promise<unknown> | undefined;

async function passVersionsOn(): Promise<unknown> {
  return (await import("node:module")).registerHooks({
    resolve(specifier, context, next): ReturnType<typeof next> {
      const resolved = next(specifier, context);
      const query = /^\.\.?\//.test(specifier) &&
        /\?version=\d+$/.exec(context.parentURL ?? "")?.[0];
      if (!query) return resolved;
      fileListeners.get(query)?.(fileURLToPath(resolved.url));
      return { ...resolved, url: resolved.url + query };
    },
  });
}

export function moduleUrl(path: string): string {
  try {
    return pathToFileURL(Deno.realPathSync(path)).href;
  } catch (error) {
    throw fileFailure("read", path, error);
  }
}

/** An executable from `deno compile` has no npm client, and Deno's error does not say so. */
export function explainImportError(error: unknown, isCompiled: boolean): unknown {
  const [problem = ""] = messageOf(error).split("\n");
  const isPackage = /\bnpm\b|^Could not find constraint|^Import "(?!zod\b).*" not a dependency/
    .test(problem);
  if (!isCompiled || !isPackage) return error;
  return new Error(
    "This executable cannot fetch npm packages. Bundle them into the file with " +
      `"npx -y deno bundle FILE -o bundled.js", or install mcplab with npm.\n${problem}`,
    { cause: error },
  );
}

function importDefault(url: string): Promise<unknown> {
  return import(url).then((module) => module.default, (error) => {
    throw explainImportError(error, Deno.build.standalone);
  });
}

/** Gives the default export. */
export async function importModule(
  path: string,
  { version = 0, onFile }: ImportOptions = {},
): Promise<unknown> {
  const url = moduleUrl(path);
  if (version === 0 && !onFile) return await importDefault(url);
  const query = `?version=${version}`;
  if (onFile) fileListeners.set(query, onFile);
  onFile?.(fileURLToPath(url));
  await (hooks ??= passVersionsOn());
  return await importDefault(url + query);
}
