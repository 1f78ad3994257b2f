import { Command } from "@commander-js/extra-typings";
import { JSON_FLAG } from "../flag-values.ts";
import { type CommandFactory, examples } from "../invocation.ts";

const servers: CommandFactory = ({ workspace: { settings } }) =>
  new Command("servers")
    .description(
      "List the servers that Claude, VS Code, Cursor, Codex and other hosts are set up with.",
    )
    .option("--config <file>", "read only this file")
    .option(...JSON_FLAG)
    .addHelpText(
      "after",
      examples("servers", "servers --config .vscode/mcp.json", "inspect --server NAME"),
    )
    .action(async (flags) => (await import("../server-list.ts")).showServers(settings, flags));

export default servers;
