/** Makes a module that runs in this process behave as a process of its own would. */
import { registerHooks } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { Failure, messageOf } from "../../failure.ts";
import { isFile } from "../../system/file-info.ts";
import type { Invocation } from "../invocation.ts";

/** How often each module has been started, by its URL. */
const starts = new Map<string, number>();
let isHooked = false;
let loads = 0;

/** The next import of `path` runs it and its own imports anew, with no state left from before. */
export function forgetModule(path: string): void {
  if (!isFile(path)) return;
  const url = pathToFileURL(Deno.realPathSync(path)).href;
  starts.set(url, loads++);
  if (isHooked || loads === 1) return;
  isHooked = true;
  registerHooks({
    resolve: (specifier, context, next) => {
      const inherited = /^\.\.?\//.test(specifier) &&
        /\?version=\d+$/.exec(context.parentURL ?? "")?.[0];
      const query = starts.has(specifier) ? `?version=${starts.get(specifier)}` : inherited;
      const resolved = next(specifier, context);
      return query ? { ...resolved, url: resolved.url + query } : resolved;
    },
  });
}

/** Fires if a module exits or throws where nobody catches it, which must not end the whole run. */
export function watchForCrash(invocation: Invocation): AbortSignal {
  const crashed = new AbortController();
  const crash = (what: string): void =>
    crashed.abort(
      new Failure("unreachable", `The server ${what}`, { hint: "Correct the module." }),
    );
  const onError = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    crash(
      `threw an error that nothing caught: ${
        messageOf("reason" in event ? event.reason : event.error)
      }`,
    );
  };
  const [denoExit, nodeExit] = [Deno.exit, process.exit];
  Deno.exit = process.exit = (code?: number | string | null): never => {
    // This is the second Ctrl-C.
    if (invocation.signal.aborted) denoExit(Number(code));
    crash(`exited with status ${code ?? 0}.`);
    throw crashed.signal.reason;
  };
  addEventListener("error", onError);
  addEventListener("unhandledrejection", onError);
  invocation.defer(() => {
    [Deno.exit, process.exit] = [denoExit, nodeExit];
    removeEventListener("error", onError);
    removeEventListener("unhandledrejection", onError);
  });
  return crashed.signal;
}
