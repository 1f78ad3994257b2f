/** Popular servers, pinned. Run them only through offline.ts. peers.ts installs them beforehand. */
import { dirname, join } from "node:path";
import { ROOT } from "../support/process.ts";
import { npmCommand, pythonWith } from "./toolchains.ts";

/** Part of the command line, so that it holds in a recording and in a test made from one. */
const NO_TELEMETRY = [
  "env",
  "DO_NOT_TRACK=1",
  "OTEL_SDK_DISABLED=true",
  "FASTMCP_CHECK_FOR_UPDATES=off",
  "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1",
  "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1",
];

async function fromNpm(pinnedPackage: string, command: string, ...args: string[]) {
  const { node, script } = await npmCommand(pinnedPackage, command);
  return [...NO_TELEMETRY, node, script, ...args];
}

async function fromPypi(requirements: string, command: string) {
  const list = Deno.readTextFileSync(`${ROOT}tests/interop/peers/${requirements}`);
  return [...NO_TELEMETRY, join(dirname(await pythonWith(list)), command)];
}

const reference = (name: string) =>
  fromNpm(`@modelcontextprotocol/server-${name}@2026.8.31`, `mcp-server-${name}`);

const chromeDevtools = (version: string) =>
  fromNpm(`chrome-devtools-mcp@${version}`, "chrome-devtools-mcp", "--no-usage-statistics");

const notion = (version: string) =>
  fromNpm(`@notionhq/notion-mcp-server@${version}`, "notion-mcp-server");

/** Each installs its server if need be, and gives the command line that starts it on stdio. */
export const POPULAR = {
  filesystem: () => reference("filesystem"),
  memory: () => reference("memory"),
  sequentialThinking: () => reference("sequential-thinking"),
  playwright: () => fromNpm("@playwright/mcp@0.0.88", "playwright-mcp"),
  chromeDevtools: () => chromeDevtools("1.17.0"),
  oldChromeDevtools: () => chromeDevtools("1.0.1"),
  notion: () => notion("2.5.2"),
  oldNotion: () => notion("1.9.1"),
  context7: () => fromNpm("@upstash/context7-mcp@4.7.1", "context7-mcp"),
  git: () => fromPypi("reference-requirements.txt", "mcp-server-git"),
  time: () => fromPypi("reference-requirements.txt", "mcp-server-time"),
  fetch: () => fromPypi("reference-requirements.txt", "mcp-server-fetch"),
  atlassian: () => fromPypi("atlassian-requirements.txt", "mcp-atlassian"),
};
