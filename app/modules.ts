/** Runs a user's code in this process, which it must not be able to end. */
import { Failure, messageOf } from "../failure.ts";
import type { ImportOptions } from "../system/import-module.ts";
import type { Scope } from "./scope.ts";

/** Gives the default export. */
export async function importUserModule(
  scope: Scope,
  path: string,
  options?: ImportOptions,
): Promise<unknown> {
  await scope.options.beforeUserCode?.();
  const { importModule } = await import("../system/import-module.ts");
  return await importModule(path, { version: scope.options.moduleVersion, ...options });
}

type Exit = (code?: number | string | null) => never;

/** They end in any order, as the workbench's servers do. */
const guards: { url?: string; exit: Exit }[] = [];
let realExits: [typeof Deno.exit, typeof process.exit];

/** An exit is that of the module which is on the stack, or else of the one that came last. */
const guardedExit: Exit = (code) => {
  const { stack = "" } = new Error();
  const caller = guards.findLast(({ url }) => url && stack.includes(url)) ?? guards.at(-1);
  return caller ? caller.exit(code) : realExits[0](Number(code ?? 0));
};

/**
 * Until the scope ends, the signal fires with a `Failure` in place of an exit. It also fires for an
 * error that nothing caught, unless `onUncaught` takes that. `url` is the module's, where there
 * may be others.
 */
export function guardProcess(
  scope: Pick<Scope, "signal" | "resources">,
  onUncaught?: (error: unknown) => void,
  url?: string,
): AbortSignal {
  const crashed = new AbortController();
  const crash = (what: string): void =>
    crashed.abort(
      new Failure("unreachable", `The server ${what}`, { hint: "Correct the module." }),
    );
  const onError = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    const error = "reason" in event ? event.reason : event.error;
    if (error === crashed.signal.reason) return;
    if (onUncaught) onUncaught(error);
    else crash(`threw an error that nothing caught: ${messageOf(error)}`);
  };
  const exit: Exit = (code) => {
    if (scope.signal.aborted) realExits[0](Number(code ?? 0));
    crash(`exited with status ${code ?? 0}.`);
    throw crashed.signal.reason;
  };
  const guard = { url, exit };
  if (guards.length === 0) realExits = [Deno.exit, process.exit];
  guards.push(guard);
  Deno.exit = process.exit = guardedExit;
  addEventListener("error", onError);
  addEventListener("unhandledrejection", onError);
  scope.resources.defer(() => {
    guards.splice(guards.indexOf(guard), 1);
    if (guards.length === 0) [Deno.exit, process.exit] = realExits;
    removeEventListener("error", onError);
    removeEventListener("unhandledrejection", onError);
  });
  return crashed.signal;
}
