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
