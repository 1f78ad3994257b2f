/** Tools that run as tasks, under the names that the official conformance suite calls them by. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Tool, Toolkit } from "../../definition.ts";

export function taskToolsOf({ tool, z, ToolError }: Toolkit): Tool[] {
  const yesOrNo = z.object({ confirm: z.boolean() });
  const aName = z.object({ name: z.string() });
  return [
    tool({
      name: "greet",
      description: "Greet someone at once, and never as a task.",
      input: z.object({ name: z.string().describe("Who is greeted") }),
      readOnly: true,
      run: ({ name }) => `Hello, ${name}!`,
    }),
    tool({
      name: "slow_compute",
      description: "Count the seconds, as a task if the client takes tasks.",
      input: z.object({
        seconds: z.number().min(0).max(3000).describe("How long"),
        label: z.string().default("The count").describe("What the result calls the work"),
      }),
      readOnly: true,
      task: true,
      async run({ seconds, label }, { progress, signal }) {
        for (let done = 0; done < seconds; done++) {
          await progress(done, Math.ceil(seconds), "Counting");
          await sleep(Math.min(1, seconds - done) * 1000, null, { signal });
        }
        return `${label} took ${seconds} s.`;
      },
    }),
    tool({
      name: "failing_job",
      description: "Run only as a task, and end with a tool error that a model can read.",
      readOnly: true,
      task: "required",
      run() {
        throw new ToolError("This job always fails.");
      },
    }),
    tool({
      name: "protocol_error_job",
      description: "Crash, so that its task fails with a JSON-RPC error.",
      readOnly: true,
      task: "required",
      run() {
        throw new Error("This job always crashes.");
      },
    }),
    tool({
      name: "confirm_delete",
      description: "Ask for consent in the middle of a task. Nothing is deleted.",
      input: z.object({ filename: z.string().describe("Any name") }),
      readOnly: true,
      task: true,
      async run({ filename }, { ask }) {
        const answer = await ask(`Delete ${filename}?`, yesOrNo);
        const agreed = answer.action === "accept" && answer.values.confirm;
        return `${filename} would be ${agreed ? "deleted" : "kept"}.`;
      },
    }),
    tool({
      name: "multi_input",
      description: "Ask two questions at once in the middle of a task.",
      readOnly: true,
      task: true,
      run: (_, { ask }) => Promise.all([ask("What is your name?", aName), ask("Go on?", yesOrNo)]),
    }),
    tool({
      name: "test_tool_with_task",
      description: "Ask for a name first, and only then start a task.",
      input: z.object({ user_name: z.string().optional().describe("Asked for if left out") }),
      readOnly: true,
      task: "required",
      async beforeTask(input, { ask }) {
        if (input.user_name !== undefined) return input;
        const answer = await ask("What is your name?", aName);
        if (answer.action !== "accept") throw new ToolError("The task needs a name.");
        return { user_name: answer.values.name };
      },
      run: ({ user_name }) => `Hello, ${user_name}!`,
    }),
  ];
}
