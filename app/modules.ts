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

/**
 * Until the scope ends, the signal fires with a `Failure` in place of an exit. It also fires for an
 * error that nothing caught, unless `onUncaught` takes that.
 */
export function guardProcess(
  scope: Pick<Scope, "signal" | "resources">,
  onUncaught?: (error: unknown) => void,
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
  const [denoExit, nodeExit] = [Deno.exit, process.exit];
  Deno.exit = process.exit = (code?: number | string | null): never => {
    if (scope.signal.aborted) denoExit(Number(code ?? 0));
    crash(`exited with status ${code ?? 0}.`);
    throw crashed.signal.reason;
  };
  addEventListener("error", onError);
  addEventListener("unhandledrejection", onError);
  scope.resources.defer(() => {
    [Deno.exit, process.exit] = [denoExit, nodeExit];
    removeEventListener("error", onError);
    removeEventListener("unhandledrejection", onError);
  });
  return crashed.signal;
}
