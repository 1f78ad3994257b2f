import { Command } from "@commander-js/extra-typings";
import { writeStarter } from "../../app/starter/init.ts";
import { escapeControls, shellWord } from "../../report/text.ts";
import { JSON_FLAG } from "../flag-values.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { printJson, stdout } from "../output.ts";

const init: CommandFactory = () =>
  new Command("init")
    .description("Create a small server and its tests. No file is overwritten.")
    .argument("[folder]", "where to write the files. A missing folder is created", ".")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("init", "init my-server"))
    .action((folder, flags) => {
      const { module, tests } = writeStarter(folder);
      if (flags.json) return printJson({ files: [module, tests] });
      const word = (path: string): string => shellWord(path.replace(/^-/, "./-"));
      stdout.line(escapeControls([
        `Wrote ${module} and ${tests}. Try:`,
        "",
        `  mcplab inspect --server ${word(module)}`,
        `  mcplab call add_task title="Buy milk" --server ${word(module)}`,
        `  mcplab test ${word(tests)}`,
        `  mcplab serve ${word(module)} --watch`,
      ].join("\n")));
    });

export default init;
