import { Command } from "@commander-js/extra-typings";
import type { Catalog } from "../../client/catalog.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { type Kind, renderCatalog, renderItem } from "../../report/catalog.ts";
import { pick } from "../arguments.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";
import { connect, withTargetFlags } from "../target-flags.ts";

/** A resource goes by its URI and by its name. */
function namedItems(catalog: Catalog): { name: string; kind: Kind; item: JsonObject }[] {
  return (["tools", "prompts", "resources", "resourceTemplates"] as const).flatMap((kind) =>
    catalog[kind].flatMap((item: JsonObject) =>
      [item[LISTINGS[kind].key], item.name].map((name) => ({ name: String(name), kind, item }))
    )
  );
}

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
      const { kind, item } = pick("tool, prompt or resource", name, namedItems(catalog));
      return flags.json ? printJson(item) : stdout.line(renderItem(kind, item, stdout.look));
    });

export default inspect;
