import { Command, Option } from "@commander-js/extra-typings";
import { isPattern, selectEntries, withEntries } from "../../app/calls/catalog.ts";
import { isLarge, renderBriefly, renderCatalog, renderEntries } from "../../report/catalog.ts";
import { oneLine } from "../../report/text.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, printJson, stdout } from "../output.ts";
import { withTargetFlags } from "../target-flags.ts";
import { connect } from "../targets.ts";

/** On a terminal, more would push the best matches off the screen. */
const SHOWN_MATCHES = 20;

const inspect: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("inspect")
      .description("List a server's tools, resources and prompts, or show one in full.")
      .argument("[name]", "a tool, prompt, resource or skill, or a glob such as 'get_*'")
      .option("--search <words...>", "list the items that match these words, best match first")
      .addOption(
        new Option("--kind <kind>", "list only this kind of item").choices(
          ["tools", "prompts", "resources", "skills"] as const,
        ),
      )
      .addOption(new Option("--names", "print one name per line").conflicts(["full", "schema"]))
      .option("--full", "print signatures and whole descriptions, even of a large catalog")
      .option("--schema", "print every tool's input and output schema too"),
  )
    .addHelpText(
      "after",
      examples(
        "inspect",
        "inspect find_user",
        "inspect 'find_*' --names",
        "inspect --search laptop owner",
        "inspect --url http://127.0.0.1:8080/mcp --trace",
        "inspect --json -- node server.js > catalog.json",
      ),
    )
    .action(async (name, flags) => {
      const whole = await (await connect(invocation, flags)).catalog();
      const { kind, names, schema } = flags;
      const search = flags.search?.join(" ");
      if (name !== undefined && search === undefined && !names && !isPattern(whole, name)) {
        const { showItem } = await import("../item-help.ts");
        const ofKind = withEntries(whole, selectEntries(whole, { kind }));
        return await showItem(invocation, flags, ofKind, name, schema ?? flags.full);
      }
      const entries = selectEntries(whole, { glob: name, search, kind });
      const catalog = withEntries(whole, entries);
      if (flags.json) return printJson(names ? entries.map(({ name }) => name) : catalog);
      if (entries.length === 0 && (name ?? search ?? kind ?? names) !== undefined) {
        const isOnlyKind = kind !== undefined && (name ?? search) === undefined;
        return notice(isOnlyKind ? `The server lists no ${kind}.` : "Nothing matches.");
      }
      if (names) return stdout.line(entries.map(({ name }) => oneLine(name)).join("\n"));
      const { style } = stdout;
      if (flags.full || schema || search === undefined && !isLarge(catalog, style)) {
        return stdout.line(renderCatalog(catalog, schema === true, style));
      }
      if (search === undefined) {
        stdout.line(renderBriefly(catalog, style));
        return notice("For more, give a name, a glob, --search WORDS or --full.");
      }
      const shown = stdout.isTerminal ? entries.slice(0, SHOWN_MATCHES) : entries;
      stdout.line(renderEntries(shown, style));
      if (shown.length < entries.length) {
        notice(`${entries.length - shown.length} more match. --names lists them all.`);
      }
    });

export default inspect;
