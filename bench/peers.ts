/** The command lines of the programs that mcplab is measured beside. Each installs on first use. */
import { dirname } from "node:path";
import { PEERS } from "../tests/interop/peers.ts";
import {
  goProgram,
  npmBin,
  npmCommand,
  pythonWith,
  run,
  rustProgram,
} from "../tests/interop/toolchains.ts";
import { ROOT, scratch } from "../tests/support/process.ts";

const SOURCES = `${ROOT}bench/peers`;
const SDK = ["@modelcontextprotocol/server@2.6.0", "@modelcontextprotocol/node@2.1.2", "zod@4.6.7"];

export const { everything, filesystem, inspector } = PEERS;

/** On the same Node as Inspector, and kept to loopback in the same way. */
async function onNode(pinnedPackage: string, command: string): Promise<string[]> {
  return (await inspector()).with(-1, (await npmCommand(pinnedPackage, command)).script);
}

export const mcporter = (): Promise<string[]> => onNode("mcporter@0.12.3", "mcporter");
export const mcpc = (): Promise<string[]> => onNode("@apify/mcpc@0.2.6", "mcpc");

export async function mcpdo(): Promise<string[]> {
  const command = await inspector();
  return command.with(-1, `${dirname(command.at(-1)!)}/mcpdo`);
}

function interpreter(): Promise<string> {
  const lists = [`${ROOT}tests/interop/peers`, SOURCES].map((at) => `${at}/requirements.txt`);
  return pythonWith(lists.map((list) => Deno.readTextFileSync(list)).join(""));
}

export const fastmcp = async (): Promise<string[]> => [`${dirname(await interpreter())}/fastmcp`];

export const python = async (
  script: string,
  ...args: string[]
): Promise<string[]> => [await interpreter(), `${SOURCES}/${script}`, ...args];

export const go = async (
  library: "sdk" | "mcp-go",
): Promise<string[]> => [await goProgram(`${SOURCES}/go`), library];

export const rust = async (): Promise<string[]> => [await rustProgram(`${SOURCES}/rust`)];

/** The Go executable in its maker's wheel, without the Python script that starts it. */
export async function mcpAssert(): Promise<string[]> {
  const find = "import mcp_assert; print(mcp_assert.__path__[0])";
  return [`${(await run([await interpreter(), "-c", find])).trim()}/bin/mcp-assert`];
}

/** The server on the TypeScript SDK, in a project of its own. */
export async function sdkServer(mode: "http" | "stdio"): Promise<string[]> {
  const source = Deno.readTextFileSync(`${SOURCES}/sdk.mjs`);
  const project = scratch({ "sdk.mjs": source, "package.json": "{}" });
  Deno.symlinkSync(dirname(await npmBin(...SDK)), `${project}/node_modules`);
  return [(await inspector())[0]!, `${project}/sdk.mjs`, mode];
}
