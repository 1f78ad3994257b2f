import assert from "node:assert/strict";
import { withoutSecrets } from "../../client/config/hiding.ts";
import { readEntry } from "../../client/config/entry.ts";
import { readConfiguration } from "../../client/config/servers.ts";
import { HOST_SAMPLES, load, machineWith, servers } from "./config-setup.ts";

const ENV = { TOKEN: "open-sesame" };
const URL = "http://127.0.0.1:9/mcp";
const X = servers({ x: { command: "x" } });

Deno.test("each host's file is found, and means what it means to the host", async () => {
  const files = {
    gemini: ".gemini/settings.json",
    opencode: ".config/opencode/opencode.jsonc",
    zed: ".config/zed/settings.json",
    windsurf: ".codeium/windsurf/mcp_config.json",
    cline:
      ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
  };
  for (const [host, path] of Object.entries(files)) {
    const machine = machineWith({ [path]: HOST_SAMPLES[host]! }, ENV);
    const [notes, tickets] = [await load(machine, "notes"), await load(machine, "tickets")];
    assert.deepEqual(notes.launch.command, ["node", "server.js", "Zürich"], host);
    assert.deepEqual(notes.launch.env, { NOTES_KEY: "open-sesame" }, host);
    assert.partialDeepStrictEqual(tickets.launch, {
      url: URL,
      sse: false,
      headers: { Authorization: "Bearer open-sesame" },
    }, host);
    assert.deepEqual([...notes.warnings, ...tickets.warnings], [], host);
    assert.equal(readConfiguration(machine).found.length, 2, host);
  }
});

Deno.test("the hosts' other places are read", async () => {
  const zed = '{"context_servers": {"x": {"command": {"path": "x", "args": []}}}}';
  const opencode = '{"server": {}, "mcp": {"x": {"type": "local", "command": ["x"]}}}';
  const msix = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
  const stale = {
    "AppData/Roaming/Claude/claude_desktop_config.json": servers({ x: { command: "old" } }),
  };
  for (
    const [os, variable, path, text] of [
      ["windows", "", `AppData/Local/${msix}`, X],
      ["windows", "LOCALAPPDATA", `moved/${msix}`, X],
      ["windows", "", "AppData/Roaming/Zed/settings.json", zed],
      ["darwin", "XDG_CONFIG_HOME", ".config/zed/settings.json", zed],
      ["darwin", "", ".config/opencode/opencode.json", opencode],
      ["linux", "OPENCODE_CONFIG", "moved", opencode],
      ["linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json", X],
      ["linux", "CLINE_DIR", "moved/data/settings/cline_mcp_settings.json", X],
      ["linux", "", "app/.zed/settings.json", zed],
      ["linux", "", "app/.opencode/opencode.json", opencode],
      ["linux", "", "app/.gemini/settings.json", X],
    ] as const
  ) {
    const machine = machineWith({ [path]: text, ...path.endsWith(msix) && stale }, {}, os);
    const env = new Map([[variable, `${machine.home}/moved`]]);
    assert.deepEqual((await load({ ...machine, env }, "x")).launch.command, ["x"], path);
  }
  for (const text of [zed, opencode]) {
    const { launch } = await load(machineWith({ "app/copy.json": text }), "x", {
      config: "copy.json",
    });
    assert.deepEqual(launch.command, ["x"]);
  }
});

Deno.test("each host fills in its own references, and no other's", async () => {
  const args = ["$TOKEN", "${TOKEN}", "{env:TOKEN}", "${env:TOKEN}", "pa$word"];
  const x = { command: "x", args };
  for (
    const [path, text, filled, warned] of [
      [".gemini/settings.json", servers({ x }), [0, 1], 1],
      [".codeium/windsurf/mcp_config.json", servers({ x }), [3], 1],
      [".config/zed/settings.json", JSON.stringify({ context_servers: { x } }), [], 2],
    ] as const
  ) {
    const { launch, warnings } = await load(machineWith({ [path]: text }, ENV), "x");
    const expected = args.map((word, at) =>
      filled.some((one) => one === at) ? "open-sesame" : word
    );
    assert.deepEqual([launch.command, warnings.length], [["x", ...expected], warned], path);
  }
  const unset = machineWith({ ".gemini/settings.json": servers({ x }) });
  await assert.rejects(load(unset, "x"), /needs the variable TOKEN/);
  const mcp = { x: { command: ["x", "{file:key}", "${TOKEN}"] } };
  const machine = machineWith({
    "app/opencode.json": JSON.stringify({ mcp }),
    "app/key": "let me in\n",
  });
  const { launch, warnings, secrets } = await load(machine, "x");
  assert.deepEqual(launch.command, ["x", "let me in", "${TOKEN}"]);
  assert.match(warnings.join(), /write \{env:TOKEN\}/);
  assert.equal(secrets.redactText("let me in"), "[redacted]");
  const { entry } = readEntry({ command: "x", env: { A: "$TOKEN", B: "$ecret" } }, "Gemini CLI");
  assert.partialDeepStrictEqual(withoutSecrets(entry!, "Gemini CLI"), {
    env: { A: "$TOKEN", B: "[redacted]" },
  });
});

Deno.test("a list in a host's settings turns a server off", async () => {
  const off = '{"disabledMcpjsonServers": ["x"]}';
  for (
    const path of [
      "app/.claude/settings.json",
      "app/.claude/settings.local.json",
      ".claude/settings.json",
    ]
  ) {
    await assert.rejects(
      load(machineWith({ "app/.mcp.json": X, [path]: off }), "x"),
      /is disabled/,
    );
    await load(machineWith({ ".claude.json": X, [path]: off }), "x");
    await assert.rejects(
      load(machineWith({ "app/.mcp.json": X, [path]: `${off}}` }), "x"),
      /is broken/,
    );
  }
  for (const mcp of [{ excluded: ["x"] }, { allowed: ["y"] }]) {
    const files = {
      ".gemini/settings.json": X,
      "app/.gemini/settings.json": JSON.stringify({ mcp }),
    };
    await assert.rejects(load(machineWith(files), "x"), /is disabled/);
  }
});

Deno.test("a registry's server.json gives its URLs and packages", async () => {
  const files = {
    "app/server.json": HOST_SAMPLES.registry!,
    "app/empty.json": '{"name": "com.example/notes", "repository": {"url": "https://example.com"}}',
    "app/package.json": '{"name": "notes", "repository": {"url": "https://example.com"}}',
  };
  const machine = machineWith(files, {
    NOTES_KEY: "open-sesame",
    MCPLAB_INPUT_TOKEN: "let me in",
    MCPLAB_INPUT_FOLDER: "/a",
  });
  const names = (file: string) =>
    readConfiguration(machine, file).found.map((item) => "name" in item && item.name);
  const launch = async (name: string) =>
    (await load(machine, name, { config: "server.json" })).launch;
  assert.deepEqual(names("server.json"), ["notes", "notes-npm", "notes-oci", "notes-mcpb"]);
  assert.deepEqual(await launch("notes"), {
    url: "http://127.0.0.1:9/eu/mcp",
    headers: { Authorization: "Bearer let me in" },
    sse: false,
  });
  assert.deepEqual(await launch("notes-npm"), {
    command: ["npx", "-y", "@example/notes@1.2.0", "--mode", "local", "/a"],
    env: { NOTES_KEY: "open-sesame", LOG: "info" },
    cwd: machine.cwd,
  });
  assert.deepEqual(
    (await launch("notes-oci")).command,
    "docker run -i --rm -e NOTES_KEY ghcr.io/example/notes:1.2.0".split(" "),
  );
  await assert.rejects(launch("notes-mcpb"), /must be installed first/);
  assert.throws(() => names("empty.json"), /is a registry's server.json/);
  assert.deepEqual(names("package.json"), []);
});

Deno.test("a slip that would change what is run or sent is named", async () => {
  const slipped = HOST_SAMPLES.registry!.replace('"named"', '"Named"');
  const web = { url: URL, headers: { A: "Bearer\u00a0a" } };
  const machine = machineWith({
    "app/server.json": slipped,
    "app/fenced.json": `\`\`\`json\n${X}\n\`\`\``,
    "app/.mcp.json": servers({ x: { command: "x " }, web }),
  });
  await assert.rejects(
    load(machine, "notes-invalid", { config: "server.json" }),
    /packageArguments.0.type/,
  );
  await assert.rejects(load(machine, "x", { config: "fenced.json" }), /lines of Markdown/);
  assert.match((await load(machine, "x")).warnings.join(), /ends with a space/);
  assert.match((await load(machine, "web")).warnings.join(), /special space/);
});
