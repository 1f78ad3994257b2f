/** Stops synchronous work, such as a search that backtracks for ever and would not even heed Ctrl-C. */

let run: ((job: () => unknown, timeout: number) => unknown) | undefined;

/** Throws what `onTimeout` gives if `job` takes longer than `ms`. */
export function runWithin<T>(ms: number, job: () => T, onTimeout: () => Error): T {
  if (!run) {
    // Loading this module is slow, and few commands get here.
    const { createContext, Script } = process.getBuiltinModule("node:vm");
    const [script, context] = [new Script("job()"), createContext()];
    run = (job, timeout) => script.runInContext(Object.assign(context, { job }), { timeout });
  }
  try {
    return run(job, ms) as T;
  } catch (error) {
    const isTimeout = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isTimeout ? onTimeout() : error;
  }
}
