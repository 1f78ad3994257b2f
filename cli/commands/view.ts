import { Command, Option } from "@commander-js/extra-typings";
import { basename } from "node:path";
import { plural } from "../../report/text.ts";
import { MERMAID_LIMIT, mermaidLines } from "../../report/view/mermaid.ts";
import { concernsProblem, type Sequence } from "../../report/view/row.ts";
import { Sequencer } from "../../report/view/sequencer.ts";
import { payloadOf } from "../../report/view/steps.ts";
import { terminalLines } from "../../report/view/terminal.ts";
import { ToolCounts, toolLines } from "../../report/view/tools.ts";
import { checkSpares, replaceFile } from "../../system/new-file.ts";
import type { TraceEvent } from "../../trace/event.ts";
import type { Recording } from "../../trace/recording.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, printJson, stdout, warn } from "../output.ts";

const BATCH_LENGTH = 64 * 1024;

async function readSequence(
  recording: Recording,
  signal: AbortSignal,
  onEvent?: (event: TraceEvent) => void,
): Promise<Sequence> {
  const sequencer = new Sequencer();
  for await (const event of recording) {
    signal.throwIfAborted();
    sequencer.add(event);
    onEvent?.(event);
  }
  return sequencer.finish();
}

/** Gives the number of characters printed. Between batches, Ctrl-C gets its turn. */
async function printLines(lines: Iterable<string>, signal: AbortSignal): Promise<number> {
  let batch = "";
  let printed = 0;
  for (const line of lines) {
    printed += line.length + 1;
    if ((batch += `${line}\n`).length < BATCH_LENGTH) continue;
    stdout.write(batch);
    batch = "";
    await (await import("node:timers/promises")).setImmediate();
    signal.throwIfAborted();
  }
  stdout.write(batch);
  return printed;
}

async function writePage(
  path: string,
  flags: { html: string; force?: true; json?: true },
  signal: AbortSignal,
): Promise<void> {
  const out = flags.html;
  checkSpares(path, out);
  const { pagePieces } = await import("../../report/view/html.ts");
  const { pageFileOptions } = await import("../page-file.ts");
  const { pageFiles } = await import("mcplab/page-files");
  const { readRecording } = await import("../../trace/recording.ts");
  const payloads: string[] = [];
  const warnings: string[] = [];
  const recording = readRecording(path, (text) => {
    warn(text);
    warnings.push(text.replace(path, () => basename(path)));
  });
  // Read to the end first, so that a damaged recording costs no earlier page.
  const sequence = await readSequence(
    recording,
    signal,
    (event) => payloads.push(payloadOf(event)),
  );
  const about = { name: basename(path), started: (await recording.header()).started, warnings };
  replaceFile(
    out,
    pagePieces(sequence, payloads, about, await pageFiles("viewer")),
    pageFileOptions("view", out, flags.force),
  );
  if (flags.json) printJson({ html: out, summary: sequence.summary });
  else notice(`Wrote ${plural(payloads.length, "event")} to ${out}. Open it in a browser.`);
}

const view: CommandFactory = ({ workspace: { signal } }) =>
  new Command("view")
    .description("Draw a recording as a sequence diagram.")
    .argument("<recording>", "a file that --record wrote")
    .addOption(
      new Option("--html <file>", "write one self-contained page, with every message in full")
        .conflicts(["mermaid", "problems", "http"]),
    )
    .option("--mermaid", "print Mermaid, to paste into a pull request")
    .option("--problems", "draw only errors, with their requests, and unanswered requests")
    .option("--http", "also draw the HTTP exchanges that only carried messages")
    .option("--force", "let --html overwrite a file that is not an mcplab page")
    .option("--json", "print one JSON value")
    .addHelpText(
      "after",
      examples("view run.jsonl", "view run.jsonl --html run.html", "view run.jsonl --mermaid"),
    )
    .action(async (path, { html, ...flags }) => {
      if (html !== undefined) return await writePage(path, { html, ...flags }, signal);
      const { readRecording } = await import("../../trace/recording.ts");
      const counts = new ToolCounts();
      const sequence = await readSequence(readRecording(path, warn), signal, (event) =>
        counts.add(event));
      const tools = counts.finish();
      const { rows, lanes, summary } = sequence;
      const shown = rows.filter((row) =>
        flags.problems
          ? concernsProblem(row, rows[row.partner ?? -1])
          : flags.http || !row.isRoutine
      );
      if (flags.json && flags.mermaid) {
        printJson({ mermaid: [...mermaidLines(sequence, shown)].join("\n") });
      } else if (flags.json) {
        const kept = new Set(flags.problems ? shown : rows);
        const numbered = rows.flatMap((row, index) => kept.has(row) ? [{ index, ...row }] : []);
        printJson({ summary, tools, lanes, rows: numbered });
      } else if (!flags.mermaid) {
        await printLines(terminalLines(sequence, shown, stdout.style), signal);
        if (!flags.problems) await printLines(toolLines(tools, stdout.style), signal);
      } else if (await printLines(mermaidLines(sequence, shown), signal) > MERMAID_LIMIT) {
        warn(`Mermaid draws at most ${MERMAID_LIMIT} characters. Try --problems or --html.`);
      }
    });

export default view;
