/** Runs mcplab as a user would: a real process, in a scratch folder, with a scratch home. */
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** MCPLAB_BIN points the same tests at a built executable. */
export const MCPLAB = Deno.env.get("MCPLAB_BIN")
  ? [Deno.env.get("MCPLAB_BIN")!]
  : [Deno.execPath(), "run", "-A", "--quiet", `--config=${ROOT}deno.json`, `${ROOT}main.ts`];

/** The options of a test that sends a signal. On Windows that ends a child at once, with no handler run. */
export const SENDS_SIGNALS = { ignore: Deno.build.os === "windows" };

const scratchRoot = Deno.makeTempDirSync({ prefix: "mcplab-test-" });
addEventListener("unload", () => Deno.removeSync(scratchRoot, { recursive: true }));

/** A new folder holding `files`, removed when the tests end. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: scratchRoot }));
  for (const [name, content] of Object.entries(files)) {
    Deno.mkdirSync(`${folder}/${name}`.replace(/\/[^/]*$/, ""), { recursive: true });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    Deno.writeFileSync(`${folder}/${name}`, bytes);
  }
  return folder;
}

const denoDir = Deno.env.get("DENO_DIR") ?? JSON.parse(
  new TextDecoder().decode(
    new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
  ),
).denoDir;

export function testEnv(env: Record<string, string> = {}) {
  return {
    PATH: Deno.env.get("PATH") ?? "",
    HOME: scratch(),
    // Windows opens no socket without it.
    ...Deno.build.os === "windows" && { SYSTEMROOT: Deno.env.get("SYSTEMROOT") ?? "" },
    DENO_DIR: denoDir,
    DENO_NO_UPDATE_CHECK: "1",
    DENO_NO_PACKAGE_JSON: "1",
    MCPLAB_CACHE_DIR: `${ROOT}.cache/unpacked`,
    ...env,
  };
}

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
  /** A command line that mcplab's own is added to. */
  launcher?: string[];
}

/** A running mcplab. `await using` ends it. */
export function start(args: string[], options: RunOptions = {}) {
  const [program, ...rest] = [...options.launcher ?? [], ...MCPLAB, ...args];
  const child = new Deno.Command(program!, {
    args: rest,
    cwd: options.cwd ?? scratch(),
    clearEnv: true,
    env: testEnv(options.env),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const seen = { stdout: "", stderr: "" };
  let changed = Promise.withResolvers<void>();
  let ended = false;
  const wake = () => {
    changed.resolve();
    changed = Promise.withResolvers();
  };
  const drain = async (name: "stdout" | "stderr") => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) {
      seen[name] += text;
      wake();
    }
  };
  const stdin = child.stdin.getWriter();
  const done = Promise.all([child.status, drain("stdout"), drain("stderr")]).then(
    async ([status]) => {
      await stdin.close().catch(() => {});
      ended = true;
      wake();
      return {
        code: status.code,
        ...seen,
        get json() {
          return JSON.parse(seen.stdout);
        },
      };
    },
  );
  const kill = (signal: Deno.Signal = "SIGTERM") => {
    try {
      child.kill(signal);
    } catch { /* It has ended. */ }
  };
  return {
    pid: child.pid,
    seen,
    done,
    kill,
    write: (text: string) => stdin.write(new TextEncoder().encode(text)),
    endInput: () => stdin.close().catch(() => {}),
    async waitFor(stream: "stdout" | "stderr", pattern: RegExp) {
      while (!pattern.test(seen[stream])) {
        if (ended) throw new Error(`Ended without ${pattern}:\n${seen.stdout}\n${seen.stderr}`);
        await changed.promise;
      }
      return pattern.exec(seen[stream])!;
    },
    async [Symbol.asyncDispose]() {
      kill();
      await done;
    },
  };
}

/** Runs mcplab to its end. */
export async function mcplab(args: string[], options: RunOptions = {}) {
  const run = start(args, options);
  if (options.stdin) await run.write(options.stdin).catch(() => {});
  await run.endInput();
  return await run.done;
}

/** Starts a command that listens (`serve`, `proxy`) on a free port, and gives its URL. */
export async function listen(args: string[], options: RunOptions = {}) {
  const run = start([args[0]!, "--port", "0", ...args.slice(1)], options);
  const [url] = await run.waitFor("stderr", /http:\/\/\S+(?=\s)/);
  return Object.assign(run, { url });
}
