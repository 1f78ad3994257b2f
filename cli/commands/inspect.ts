import { Command } from "@commander-js/extra-typings";
import { findItem } from "../../app/calls.ts";
import { renderCatalog, renderItem } from "../../report/catalog.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

const inspect: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("inspect")
      .description("List a server's tools, resources and prompts, or show one in full.")
      .argument("[name]", "a tool, prompt or resource")
      .option("--schema", "print every tool's input and output schema"),
  )
    .addHelpText(
      "after",
      examples(
        "inspect",
        "inspect find_user",
        "inspect --url http://127.0.0.1:8080/mcp --trace",
        "inspect --json -- node server.js > catalog.json",
      ),
    )
    .action(async (name, flags) => {
      const catalog = await (await connect(invocation, flags)).catalog();
      if (name === undefined) {
        return flags.json
          ? printJson(catalog)
          : stdout.line(renderCatalog(catalog, flags.schema === true, stdout.look));
      }
      const { kind, item } = findItem(catalog, name);
      return flags.json ? printJson(item) : stdout.line(renderItem(kind, item, stdout.look));
    });

export default inspect;
