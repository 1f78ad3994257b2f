#!/usr/bin/env node
// The command of an npm install: it runs mcplab on the Deno that npm installed beside it.
// That Deno is an optional dependency only because `deno task` would let a plain one shadow itself.
const { spawn, spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { constants } = require("node:os");
const { join } = require("node:path");
const process = require("node:process");
const { RUNTIME_FLAGS } = require("../scripts/runtime-flags.cjs");

const root = join(__dirname, "..");
const deno = require("deno/install_api.cjs").runInstall();
const env = { ...process.env, DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1" };
// Windows cannot start this script by itself.
if (process.platform !== "win32") env.MCPLAB_LAUNCHER = process.argv[1];
const fromSource = ["run", "--allow-all", "--quiet", "--config", join(root, "deno.json")];
const bundled = join(root, ".cache", "bundle", "main.js");

// The bundle starts several times faster. Where it cannot be written, the source runs.
if (!existsSync(bundled) && !existsSync(join(root, ".git"))) {
  const build = [...fromSource, join(root, "scripts", "bundle.ts"), join(bundled, "..")];
  spawnSync(deno, build, { env, stdio: "ignore" });
}
const program = existsSync(bundled)
  ? ["run", "--quiet", ...RUNTIME_FLAGS, bundled]
  : [...fromSource, join(root, "main.ts")];
const args = [...program, ...process.argv.slice(2)];

if (process.platform !== "win32") process.execve?.(deno, [deno, ...args], env);
const child = spawn(deno, args, { env, stdio: "inherit" });
// A terminal sends Ctrl-C to the child as well, and a second one would end it uncleanly.
process.on("SIGINT", () => process.stderr.isTTY || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
