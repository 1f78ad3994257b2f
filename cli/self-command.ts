import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The command line that starts this same mcplab. A compiled one takes none of Deno's flags. */
export function selfCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const main = new URL(Deno.mainModule);
  const config = main.pathname.endsWith(".ts")
    ? [`--config=${fileURLToPath(new URL("deno.json", main))}`]
    : ["--no-config", "--no-lock", "--unstable-no-legacy-abort"];
  return [Deno.execPath(), "run", "--allow-all", "--quiet", ...config, fileURLToPath(main)];
}

/** The same, for a config entry. A launcher names itself, since what it starts changes with an upgrade. */
export function installedCommand(): string[] {
  const launcher = Deno.env.get("MCPLAB_LAUNCHER");
  return launcher ? [resolve(launcher)] : selfCommand();
}
