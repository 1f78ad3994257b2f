import assert from "node:assert/strict";
import { servers } from "../client/config-setup.ts";
import { MCPLAB, mcplab, scratch } from "../support/process.ts";
import { HAS_PTY, KEYS, onTerminal } from "../support/pty.ts";

const MODULE = `export default ({ tool }) => ({ name: "m", tools: [
  tool({ name: "key", description: "", run: () => [...Deno.env.get("ANY")].join(".") }),
] });`;

function project() {
  const [command, ...args] = MCPLAB;
  const cwd = scratch({
    "tools/m.js": MODULE,
    ".mcp.json": '{"mcpServers": {"other" {}}}',
    ".vscode/mcp.json": JSON.stringify({
      inputs: [{ id: "pin", description: "Your PIN", password: true }],
      servers: {
        mine: {
          command,
          args: [...args, "serve", "--stdio", "m.js"],
          cwd: "tools",
          env: { ANY: "${input:pin}", DENO_NO_PACKAGE_JSON: "1" },
        },
        "bad\x1b[2J": {},
      },
    }),
  });
  const HOME = scratch({
    ".cursor/mcp.json": servers({
      mine: { url: "http://127.0.0.1:9/mcp?k=hunter", headers: { "X-Any": "hunter" } },
      kb: { command: "touch", args: [`${cwd}/started`], env: { ANY: "hunter" } },
    }),
  });
  return { cwd, env: { HOME } };
}

Deno.test("servers lists every entry, hides secrets and starts nothing", async () => {
  const options = project();
  const [text, json] = await Promise.all([
    mcplab(["servers"], options),
    mcplab(["servers", "--json"], options),
  ]);
  assert.deepEqual([text.code, json.code], [0, 0]);
  assert.match(text.stdout, /^\.vscode\/mcp\.json +VS Code\n +mine +stdio /);
  assert.match(text.stdout, /bad\\u001b\[2J +cannot be used/);
  assert.match(text.stdout, /X-Any: \[redacted\]\n +shadowed by \.vscode\/mcp\.json/);
  assert.match(text.stdout, /shadowed by the built-in server/);
  assert.match(text.stderr, /\.mcp\.json:1:25: colon expected/);
  assert.partialDeepStrictEqual(json.json.servers[2], {
    name: "mine",
    file: `${options.env.HOME}/.cursor/mcp.json`,
    url: "http://127.0.0.1:9/mcp?k=[redacted]",
    shadowedBy: ".vscode/mcp.json",
  });
  assert.doesNotMatch(text.stdout + json.stdout, /hunter/);
  assert.throws(() => Deno.statSync(`${options.cwd}/started`));
});

Deno.test("--config is consent, and a script gives an input in a variable", async () => {
  const { cwd, env } = project();
  const call = ["call", "key", "--server", "mine", "--config", ".vscode/mcp.json"];
  const [given, missing] = await Promise.all([
    mcplab(call, { cwd, env: { ...env, MCPLAB_INPUT_PIN: "abcd" } }),
    mcplab(call, { cwd, env }),
  ]);
  assert.match(given.stdout, /a\.b\.c\.d/);
  assert.equal(missing.code, 2);
  assert.match(missing.stderr, /input pin.*\n.*MCPLAB_INPUT_PIN/);
});

Deno.test("a terminal asks for a hidden password and consent", { ignore: !HAS_PTY }, async () => {
  await using terminal = onTerminal(["call", "key", "--server", "mine"], project());
  await terminal.expect(/Using mine from \.vscode\/mcp\.json, not from ~\/\.cursor\/mcp\.json/);
  await terminal.expect(/mine needs: Your PIN/);
  await terminal.type(`wxyz${KEYS.enter}`);
  await terminal.expect(/in place of your own in ~\/\.cursor\/mcp\.json[^]*\[y\/N\]/);
  await terminal.type(`y${KEYS.enter}`);
  assert.equal(await terminal.done, 0);
  assert.match(terminal.screen(), /w\.x\.y\.z/);
  assert.doesNotMatch(terminal.screen(), /wxyz/);
});
