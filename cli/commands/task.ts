import { Argument, Command } from "@commander-js/extra-typings";
import type { ListedTask } from "../../app/calls/tasks.ts";
import { usage } from "../../failure.ts";
import { asText, isObject } from "../../protocol/json.ts";
import { renderResult } from "../../report/content.ts";
import { oneLine } from "../../report/text.ts";
import { showCall, STRUCTURED_FLAG } from "../call-result.ts";
import { type CommandFactory, examples } from "../invocation.ts";
import { notice, printJson, stdout } from "../output.ts";
import { checkOut, OUT_FLAG } from "../results.ts";
import { printTable } from "../table.ts";
import { withTargetFlags } from "../target-flags.ts";

function statusLine({ status, statusMessage, error }: ListedTask): string {
  const message = isObject(error) ? error.message : statusMessage;
  return oneLine(typeof message === "string" ? `${status}: ${message}` : status);
}

function printList(tasks: ListedTask[]): void {
  if (tasks.length === 0) return notice("No task is known.");
  printTable([
    ["ID", "TOOL", "STARTED", "STATUS"],
    ...tasks.map((
      task,
    ) => [task.taskId, task.tool ?? "", asText(task.createdAt ?? ""), statusLine(task)]),
  ]);
}

const task: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command("task")
      .description("Get, wait for, list or cancel tasks from call --detach.")
      .addArgument(
        new Argument("<action>", "what to do").choices(["get", "wait", "list", "cancel"] as const),
      )
      .argument("[id]", "the id that call --detach printed")
      .option(...STRUCTURED_FLAG)
      .option(...OUT_FLAG),
  )
    .addHelpText(
      "after",
      examples(
        "call build_report --detach --session db",
        "task list --session db",
        "task wait ID --session db",
        "task cancel ID --url https://example.com/mcp",
      ),
    )
    .action(async (action, id, flags) => {
      if ((action === "list") !== (id === undefined)) {
        throw usage(
          action === "list" ? "task list takes no id." : `task ${action} needs the id of a task.`,
          "See mcplab task --help.",
        );
      }
      if (action !== "wait" && (flags.structured || flags.out !== undefined)) {
        throw usage("--structured and --out are for a result.", "Use them with task wait.");
      }
      checkOut(flags);
      const tasks = await (await import("../tasks.ts")).tasksOf(invocation, flags);
      if (id === undefined) {
        const list = await tasks.list();
        return flags.json ? printJson({ tasks: list }) : printList(list);
      }
      if (action === "wait") {
        return showCall(
          invocation,
          "The task",
          { result: await tasks.wait(id), stderr: [] },
          flags,
        );
      }
      const { task, result } = action === "get"
        ? await tasks.fetch(id)
        : { task: await tasks.cancel(id), result: undefined };
      if (flags.json) return printJson({ ...task, ...result && { result } });
      stdout.line(statusLine(task));
      if (result) stdout.line(renderResult(result, stdout.style));
      if (task.status === "input_required") {
        notice("The task needs input. Use task wait to see and answer its request.");
      }
    });

export default task;
