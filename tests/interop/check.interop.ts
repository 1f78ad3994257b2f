/** `check` and `diff` on other people's servers. Each finding listed here has been read, and is true. */
import assert from "node:assert/strict";
import type { Finding } from "../../verify/finding.ts";
import { scratch } from "../support/process.ts";
import { clientOf, PEERS } from "./peers.ts";

const OLD_SDK = { "note unknown-tool": 1, "note one-era": 1 };
const SERVERS: Record<string, [target: () => Promise<string[]>, counts: Record<string, number>]> = {
  "server-everything": [async () => ["--", ...await PEERS.everything()], {
    ...OLD_SDK,
    "note undescribed-parameter": 1,
  }],
  "an official MCP App": [async () => ["--", ...await PEERS.budgetApp()], {
    "note one-era": 1,
    "note missing-annotations": 1,
  }],
};

for (const [name, [target, expected]] of Object.entries(SERVERS)) {
  Deno.test(`${name} has its known findings, and no change against its own snapshot`, async () => {
    const mcplab = clientOf(await target());
    const findings: Finding[] = (await mcplab(["check", "--probe", "--json"])).json.findings;
    const groups = Map.groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
    assert.deepEqual(
      Object.fromEntries([...groups].map(([key, all]) => [key, all.length])),
      expected,
    );
    const folder = scratch({ "old.json": (await mcplab(["inspect", "--json"])).stdout });
    assert.deepEqual((await mcplab(["diff", `${folder}/old.json`, "--json"])).json, {
      changes: [],
    });
  });
}

for (
  const [name, command] of Object.entries({
    "Python mcp": () => PEERS.python("sdk_server.py"),
    "Python FastMCP": () => PEERS.python("fastmcp_server.py"),
    "the Go SDK": PEERS.go,
  })
) {
  Deno.test(`a server on ${name} has no errors in either era`, async () => {
    const { json } = await clientOf(["--", ...await command()])(["check", "--probe", "--json"]);
    assert.deepEqual(json.revisions, ["2026-07-28", "2025-11-25"]);
  });
}
