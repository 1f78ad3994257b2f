/** Lasting sessions with other people's servers, whose state must span commands. */
import assert from "node:assert/strict";
import { mcplab, type RunOptions, scratch } from "../support/process.ts";
import { LOOPBACK_ONLY } from "./offline.ts";
import { PEERS } from "./peers.ts";
import { POPULAR } from "./popular.ts";
import { run } from "./toolchains.ts";

function user(files?: Record<string, string>) {
  const [cwd, HOME] = [scratch(files), scratch()];
  async function command(args: string[], status = 0, options?: RunOptions) {
    const result = await mcplab(args, { cwd, env: { HOME, MCPLAB_SESSION: "s" }, ...options });
    assert.equal(result.code, status, `${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
    return result;
  }
  return {
    cwd,
    HOME,
    command,
    [Symbol.asyncDispose]: async () => void await command(["session", "close", "--all"]),
  };
}

for (const [protocol, version] of [["modern", "2026-07-28"], ["legacy", "2025-11-25"]]) {
  Deno.test(`a Python server's transaction spans commands, in ${version}`, async () => {
    await using me = user();
    const { command } = me;
    const open = [
      "session",
      "open",
      "s",
      "--json",
      "--protocol",
      protocol!,
      "--record",
      "run.jsonl",
    ];
    const opened = await command([...open, "--", ...await PEERS.python("ledger.py")]);
    assert.equal(opened.json.protocolVersion, version);
    for (const call of "begin, add amount=5, rollback, begin, add amount=7, commit".split(", ")) {
      await command(["call", ...call.split(" ")]);
    }
    assert.equal((await command(["call", "total", "--json"])).json.structuredContent.result, 7);
    // The result says only "Error executing tool commit".
    assert.match((await command(["call", "commit"], 1)).stderr, /no\s+transaction\s+is\s+active/);
    await command(["session", "close", "s"]);
    Deno.writeTextFileSync(
      `${me.cwd}/run.mcp.yaml`,
      (await command(["test", "--from", "run.jsonl"])).stdout,
    );
    await command(["test", "run.mcp.yaml"]);
  });
}

Deno.test("Playwright's server opens a page, clicks and reads it in three commands", async () => {
  await using me = user({
    "page.html": `<button onclick="this.after('Pressed ' + 6 * 7)">Press</button>`,
  });
  const { command } = me;
  const flags =
    "--headless --isolated --no-sandbox --allow-unrestricted-file-access --executable-path /usr/bin/chromium";
  const server = [...await POPULAR.playwright(), ...flags.split(" ")];
  await command(["session", "open", "s", "--", ...server], 0, { launcher: LOOPBACK_ONLY });
  await command(["call", "browser_navigate", `url=file://${me.cwd}/page.html`]);
  await command(["call", "browser_click", "target=button"]);
  assert.match((await command(["call", "browser_snapshot"])).stdout, /Pressed 42/);
});

Deno.test("200 sessions that are opened and closed leave no process, socket or file", async () => {
  await using me = user();
  const server = await PEERS.go();
  const mark = `MARK=${crypto.randomUUID()}`;
  const env = { HOME: me.HOME, MARK: mark.slice(5) };
  const marked = async () =>
    (await run(["ps", "axeww"])).split("\n").filter((line) => line.includes(mark));
  await Promise.all(["a", "b"].map(async (name) => {
    for (let cycle = 0; cycle < 100; cycle++) {
      await me.command(["session", "open", name, "-e", "MARK", "--", ...server], 0, { env });
      if (cycle === 0) assert.ok((await marked()).length >= 2);
      await me.command(["session", "close", name]);
    }
  }));
  assert.deepEqual(await marked(), []);
  assert.deepEqual([...Deno.readDirSync(`${me.HOME}/.config/mcplab/sessions`)], []);
});
