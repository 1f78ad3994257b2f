/** Runs any program, mcplab or a peer, in one environment: timed, listening, or on stdio. */
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { MCPLAB, ROOT, scratch, testEnv } from "../tests/support/process.ts";
import { tryParseJson } from "../protocol/json.ts";
import type { Sample, Trial } from "./measure.ts";
import { OPENING, type Reply } from "./requests.ts";

const LIMIT_SECONDS = 120;

/** The folder that every program runs in. One home serves all runs, so caches warm as in use. */
export const FOLDER: string = scratch();
const ENV = testEnv({ PORT: "0", FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_LOG_LEVEL: "ERROR" });

export const mcplab = (...args: string[]): string[] => [...MCPLAB, ...args];
export const serverModule = (name: string): string => `${ROOT}bench/servers/${name}.ts`;

const alive = new Set<Deno.ChildProcess>();
addEventListener("unload", () => alive.forEach((child) => child.kill()));
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => Deno.exit(130));
}

function spawn([program, ...args]: string[], stdin: "piped" | "null"): Deno.ChildProcess {
  const options = { args, cwd: FOLDER, clearEnv: true, env: ENV, stdin };
  const child = new Deno.Command(program!, { ...options, stdout: "piped", stderr: "piped" })
    .spawn();
  alive.add(child);
  child.status.then(() => alive.delete(child));
  return child;
}

/** Runs a command to its end. Its peak is that of its largest process. */
export async function runWhole(command: string[], status = 0): Promise<Sample & { out: string }> {
  const peakFile = `${FOLDER}/peak`;
  const wrappers = ["timeout", "-k1", `${LIMIT_SECONDS}`, "time", "-qf%M", `-o${peakFile}`];
  const began = performance.now();
  const { code, stdout, stderr } = await spawn([...wrappers, ...command], "null").output();
  const value = performance.now() - began;
  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(code === status, `exit ${code}\n${errors!.slice(-700)}\n${out!.slice(-700)}`);
  return { value, mb: Number(Deno.readTextFileSync(peakFile)) / 1024, out: out! };
}

/** What a right run prints: a text, or whatever satisfies a function. */
export type Expected = string | ((out: string) => boolean);

export function timed(command: string[], expected: Expected, status = 0): Trial {
  return async () => {
    const { out, ...sample } = await runWhole(command, status);
    const isRight = typeof expected === "string" ? out.includes(expected) : expected(out);
    assert.ok(isRight, `${command.join(" ")} did not give ${expected}:\n${out.slice(-700)}`);
    return sample;
  };
}

export interface Running extends AsyncDisposable {
  /** In MB: what it holds now (VmRSS), or the most that it has held (VmHWM). */
  memory(field: "VmRSS" | "VmHWM"): number;
  descriptors(): number;
  /** The CPU time that it has used, in ms, without that of its children. */
  cpu(): number;
}

/** In MB. */
export function memoryOf(pid: number, field: "VmRSS" | "VmHWM"): number {
  const status = Deno.readTextFileSync(`/proc/${pid}/status`);
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}

function cpuOf(pid: number): number {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).replace(/^.*\) /, "").split(" ");
  // User time and system time, in ticks of 10 ms.
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

function watched(child: Deno.ChildProcess): Running {
  return {
    memory: (field) => memoryOf(child.pid, field),
    cpu: () => cpuOf(child.pid),
    descriptors: () => [...Deno.readDirSync(`/proc/${child.pid}/fd`)].length,
    async [Symbol.asyncDispose](): Promise<void> {
      if (alive.has(child)) child.kill("SIGKILL");
      await child.status;
    },
  };
}

/** Ends a child that keeps `work` waiting for too long. */
function bounded<T>(child: Deno.ChildProcess, work: Promise<T>): Promise<T> {
  const timer = setTimeout(() => child.kill("SIGKILL"), LIMIT_SECONDS * 1000);
  return work.finally(() => clearTimeout(timer));
}

/** Starts a program, and gives the first address that it prints. The rest is read and dropped. */
export async function announcing(
  command: string[],
  stream: "stdout" | "stderr",
  pattern: RegExp,
): Promise<Running & { url: string }> {
  const child = spawn(command, "null");
  child[stream === "stdout" ? "stderr" : "stdout"].pipeTo(new WritableStream());
  const address = async (): Promise<string> => {
    let seen = "";
    for await (const bytes of child[stream].values({ preventCancel: true })) {
      const found = pattern.exec(seen += new TextDecoder().decode(bytes));
      if (found) return found[0];
    }
    throw new Error(`${command.join(" ")} ended before it listened:\n${seen}`);
  };
  const url = await bounded(child, address());
  child[stream].pipeTo(new WritableStream());
  return { ...watched(child), url };
}

/** Starts a server that prints its address on stderr. */
export async function listening(command: string[]): Promise<Running & { url: string }> {
  const server = await announcing(command, "stderr", /http:\/\/127\.0\.0\.1:\d+(?=\D)/);
  return { ...server, url: `${server.url}/mcp` };
}

export interface StdioServer extends Running {
  /** Gives the result of a request. An error reply throws. */
  request(method: string, params?: object): Promise<Reply>;
  /** Closes its stdin, and waits for it to exit. */
  end(): Promise<unknown>;
}

/** Starts a server on stdio, and resolves when it has answered `initialize`. */
export async function onStdio(command: string[]): Promise<StdioServer> {
  const child = spawn(command, "piped");
  const errors = new Response(child.stderr).text();
  const stdin = child.stdin.getWriter();
  const send = (message: object): Promise<void> =>
    stdin.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`));
  const waiting = new Map<number, (reply: Reply) => void>();
  createInterface(Readable.from(child.stdout)).on("line", (line) => {
    const reply = tryParseJson(line) as Reply;
    if (!reply?.method) waiting.get(reply?.id)?.(reply);
  }).on("close", async () => {
    const error = `${command.join(" ")} ended before it answered: ${await errors}`;
    for (const answer of waiting.values()) answer({ error });
  });
  let lastId = 0;
  const exchange = async (method: string, params?: object): Promise<Reply> => {
    const [id, answered] = [++lastId, Promise.withResolvers<Reply>()];
    waiting.set(id, answered.resolve);
    await send({ id, method, params });
    const reply = await answered.promise;
    waiting.delete(id);
    if (reply.result && !reply.result.isError) return reply.result;
    throw new Error(`${method} gave ${JSON.stringify(reply)}`);
  };
  const server: StdioServer = {
    ...watched(child),
    request: (method, params) => bounded(child, exchange(method, params)),
    end: () => bounded(child, stdin.close().then(() => child.status)),
  };
  await server.request("initialize", OPENING).catch(async (error) => {
    await server[Symbol.asyncDispose]();
    throw error;
  });
  await send({ method: "notifications/initialized" });
  return server;
}

/** From the start of a stdio server until `use` is done with it, or until it has then exited. */
export function timedOnStdio(
  command: string[],
  use: (server: StdioServer) => Promise<unknown>,
  { toExit = false } = {},
): Trial {
  return async () => {
    const began = performance.now();
    await using server = await onStdio(command);
    await use(server);
    const mb = server.memory("VmHWM");
    if (toExit) await server.end();
    return { value: performance.now() - began, mb };
  };
}
