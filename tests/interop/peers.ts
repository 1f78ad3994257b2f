/** The programs that mcplab is tried against. Run by itself, this installs them all at once. */
import assert from "node:assert/strict";
import { mcplab, ROOT, scratch } from "../support/process.ts";
import { POPULAR } from "./popular.ts";
import { goProgram, npmCommand, pythonWith, run } from "./toolchains.ts";

const FOLDER = `${ROOT}tests/interop/peers`;

async function onNode(pinnedPackage: string, command: string) {
  const { node, script } = await npmCommand(`@modelcontextprotocol/${pinnedPackage}`, command);
  return [node, "--require", `${FOLDER}/loopback.cjs`, script];
}

/** Each gives a command line. */
export const PEERS = {
  everything: () => onNode("server-everything@2026.8.31", "mcp-server-everything"),
  filesystem: () => onNode("server-filesystem@2026.8.31", "mcp-server-filesystem"),
  memory: () => onNode("server-memory@2026.8.31", "mcp-server-memory"),
  budgetApp: async () => [
    ...await onNode("server-budget-allocator@2.0.3", "mcp-budget-allocator-server"),
    "--stdio",
  ],
  basicApp: async () => [
    ...await onNode("server-basic-vanillajs@2.0.3", "mcp-server-basic-vanillajs"),
    "--stdio",
  ],
  inspector: () => onNode("inspector@2.19.0", "mcp-inspector"),
  oidcProvider: async () => {
    const { node, script } = await npmCommand("oidc-provider@9.16.1", "..");
    return [node, `${FOLDER}/oidc-provider.mjs`, script];
  },
  go: async () => [await goProgram(`${FOLDER}/go`)],
  python: async (script = "") => [
    await pythonWith(Deno.readTextFileSync(`${FOLDER}/requirements.txt`)),
    `${FOLDER}/${script}`,
  ],
};

/** A peer sees none of the machine's keys, proxies or settings. */
function isolated(env: Record<string, string> = {}) {
  const HOME = scratch();
  return { cwd: HOME, clearEnv: true, env: { HOME, PATH: Deno.env.get("PATH") ?? "", ...env } };
}

/** Runs a peer that is a client, and gives the JSON that it prints. */
export async function askPeer(command: string[]) {
  return JSON.parse(await run(command, { ...isolated(), signal: AbortSignal.timeout(90_000) }));
}

/** Starts a peer that prints its address on stderr. `await using` ends it. */
export async function listeningPeer([program, ...args]: string[]) {
  const options = { ...isolated({ PORT: "0" }), args, stdout: "null", stderr: "piped" } as const;
  const child = new Deno.Command(program!, options).spawn();
  const origin = Promise.withResolvers<string>();
  const ended = (async () => {
    let seen = "";
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      const [found] = /http:\/\/127\.0\.0\.1:\d+(?=\n)/.exec(seen += text) ?? [];
      if (found) origin.resolve(found);
    }
    origin.reject(new Error(`${program} ended before it listened:\n${seen}`));
    await child.status;
  })();
  return {
    origin: await origin.promise,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

/** Runs mcplab commands against one target. A sound server must draw no warning. */
export function clientOf(target: string[]) {
  return async (args: string[], status = 0) => {
    const result = await mcplab([...args, ...target]);
    const shown = `mcplab ${args.join(" ")}\n${result.stdout}\n${result.stderr}`;
    assert.equal(result.code, status, shown);
    assert.doesNotMatch(result.stderr, /^warning:/m, shown);
    return result;
  };
}

export const namesOf = (items: { name: string }[]) => items.map(({ name }) => name).sort();

if (import.meta.main) {
  const all = [...Object.values(PEERS), ...Object.values(POPULAR)];
  await Promise.all(all.map((install) => install()));
}
