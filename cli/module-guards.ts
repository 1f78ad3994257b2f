/** Keeps a user's module from writing among the results, and from making Ctrl-C useless. */
import { stderr } from "./output.ts";

// SIGTERM lets running calls finish, and one of them may just be computing.
const KILL_AFTER_MS = Deno.build.os === "windows"
  ? { SIGINT: 3000 }
  : { SIGINT: 3000, SIGTERM: 30_000 };

/**
 * A signal listener runs on the main thread, which a module's endless loop would block. This
 * watches from another thread, and kills the process if the main one does not answer.
 */
const WATCHER = `const timers = [];
onmessage = () => timers.splice(0).forEach(clearTimeout);
for (const [signal, ms] of ${JSON.stringify(Object.entries(KILL_AFTER_MS))}) {
  Deno.addSignalListener(signal, () => {
    postMessage(null);
    timers.push(setTimeout(() => {
      console.error("error: A module's code is blocking the event loop, so mcplab is killed.");
      Deno.kill(Deno.pid, "SIGKILL");
    }, ms));
  });
}`;

/** A thread takes 25 ms to start, which a person does not notice and a host's first request would. */
const UNATTENDED_DELAY_MS = 250;

let isGuarded = false;

function watch(): void {
  const watcher = new Worker(`data:text/javascript,${encodeURIComponent(WATCHER)}`, {
    type: "module",
  });
  watcher.onmessage = () => watcher.postMessage(null);
}

const PRINTING = [
  "log",
  "info",
  "debug",
  // Deno's own would throw into the module when the log's disk is full.
  "warn",
  "error",
  "dir",
  "dirxml",
  "table",
  "count",
  "countReset",
  "group",
  "groupCollapsed",
  "groupEnd",
  "time",
  "timeLog",
  "timeEnd",
  "clear",
] as const;

/** A filter on stderr holds for what a module prints too. */
function printedTo(): NodeJS.WritableStream {
  if (!stderr.filter) return process.stderr;
  return new (process.getBuiltinModule("node:stream").Writable)({
    decodeStrings: false,
    write(text, _encoding, done): void {
      stderr.write(text);
      done();
    },
  });
}

/** What a module prints must never land among results or protocol messages. */
function reserveStdout(): void {
  Object.assign(Deno, { stdout: Deno.stderr });
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  let onStderr: Console | undefined;
  for (const method of PRINTING) {
    console[method] = (...args: unknown[]) => {
      // Built at first use, since most modules never print.
      onStderr ??= new (process.getBuiltinModule("node:console").Console)(printedTo());
      Reflect.apply(onStderr[method], onStderr, args);
    };
  }
}

/** Call it before any of a user's code runs. */
export function guardAgainstModules(): void {
  if (isGuarded) return;
  isGuarded = true;
  reserveStdout();
  if (Deno.stderr.isTerminal()) watch();
  // Not setTimeout, which would load Node's timers.
  else AbortSignal.timeout(UNATTENDED_DELAY_MS).onabort = watch;
}
