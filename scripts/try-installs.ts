/** Installs mcplab in each of the documented ways, outside the checkout, asks it a question, and opens its workbench. */
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { LOOPBACK_ONLY } from "../tests/interop/offline.ts";
import { ROOT, run } from "./run.ts";

const QUESTION = "Which laptop is assigned to Anna Keller?";
const work = await Deno.makeTempDir({ prefix: "mcplab-installs-" });
const clone = join(work, "clone");

async function npmInstall(cwd: string, source: string): Promise<string> {
  await run(["npm", "install", "--prefix", cwd, "--no-audit", "--no-fund", source], { cwd });
  return join(cwd, "node_modules", ".bin", "mcplab");
}

/** Each installs into the empty folder that it is given, and gives the command. */
const WAYS: Record<string, (folder: string) => Promise<string>> = {
  async "the executable"(folder): Promise<string> {
    await Deno.copyFile(join(ROOT, "dist", "mcplab"), join(folder, "mcplab"));
    return join(folder, "mcplab");
  },
  async "deno install -g"(folder): Promise<string> {
    const flags = ["-g", "-A", "--config", "deno.json", "-n", "mcplab", "--root", folder];
    await run([Deno.execPath(), "run", "-A", "ui/build-page.ts"], { cwd: clone });
    await run([Deno.execPath(), "install", ...flags, "main.ts"], { cwd: clone });
    return join(folder, "bin", "mcplab");
  },
  async "npm install of a tarball"(folder): Promise<string> {
    const tarball = await run(["npm", "pack", "--silent", "--pack-destination", work], {
      cwd: clone,
    });
    return await npmInstall(folder, join(work, tarball.trim()));
  },
  "npm install of a git URL": (folder) => npmInstall(folder, `git+${pathToFileURL(clone)}`),
};

try {
  await run(["git", "clone", "--quiet", ROOT, clone]);
  for (const [way, install] of Object.entries(WAYS)) {
    const cwd = await Deno.makeTempDir({ dir: work });
    const command = await install(cwd);
    // The executable must need nothing at all; the others find their Deno or Node, and their caches.
    const path = way === "deno install -g" ? dirname(Deno.execPath()) + delimiter : "";
    const env: Record<string, string> = way === "the executable" ? { HOME: cwd, PATH: cwd } : {
      ...Deno.env.toObject(),
      PATH: path + Deno.env.get("PATH"),
      OPENAI_API_KEY: "",
      OPENAI_BASE_URL: "",
      OPENAI_MODEL: "",
    };
    const answer = await run([command, "ask", QUESTION], { cwd, clearEnv: true, env });
    if (!answer.includes("ThinkPad T14")) throw new Error(`${way} answered: ${answer}`);
    // If its bundle cannot be built, an npm install still works, from the source and slowly.
    if (way.startsWith("npm install")) {
      await Deno.stat(join(cwd, "node_modules", "mcplab", ".cache", "bundle", "main.js"));
    }
    const entry = await run([command, "config", "cursor", "--server", "kb"], {
      cwd,
      clearEnv: true,
      env,
    });
    if (way !== "deno install -g" && !entry.includes(JSON.stringify(command))) {
      throw new Error(`${way} is not the command of its config entry: ${entry}`);
    }
    const script = [
      Deno.execPath(),
      "run",
      "-A",
      "--no-config",
      join(ROOT, "scripts", "try-workbench.ts"),
      command,
    ];
    const opened = await run([...LOOPBACK_ONLY, ...script], {
      cwd,
      env: { ...env, PATH: path + Deno.env.get("PATH") },
    });
    console.log(`${way}: ${answer.trim()} ${opened.trim()}`);
  }
} finally {
  await Deno.remove(work, { recursive: true });
}
