// A module with an app, a task and a skill. Try it with: mcplab ui --server ./examples/poll/server.ts
import { setTimeout as sleep } from "node:timers/promises";
import type { ServerModule } from "../../mod.ts";

const votes = { pizza: 0, salad: 0, noodles: 0 };
const total = () => Object.values(votes).reduce((sum, count) => sum + count);

const server: ServerModule = ({ tool, z }) => {
  const choice = z.enum(["pizza", "salad", "noodles"]);
  const output = z.object({ votes: z.record(choice, z.int()) });
  return {
    name: "poll",
    skills: "./skills",
    tools: [
      tool({
        name: "show_poll",
        description: "Show the lunch poll, in which the user can vote.",
        output,
        readOnly: true,
        app: { file: "./app.html", prefersBorder: true },
        run: () => ({ votes }),
      }),
      tool({
        name: "vote",
        description: "Add one vote to the lunch poll.",
        input: z.object({ choice: choice.describe("What to have for lunch") }),
        output,
        destructive: false,
        // The model is not offered this tool, so only a person can vote.
        visibility: ["app"],
        run({ choice }) {
          votes[choice]++;
          return { votes };
        },
      }),
      tool({
        name: "wait_for_votes",
        description: "Wait until enough people have voted, and give the counts.",
        input: z.object({ voters: z.int().min(0).describe("How many votes to wait for") }),
        output,
        readOnly: true,
        // A client that takes tasks gets an id at once, and fetches the result later.
        task: true,
        async run({ voters }, { signal, progress }) {
          while (total() < voters) {
            await progress(total(), voters, "Waiting for votes");
            await sleep(500, undefined, { signal });
          }
          return { votes };
        },
      }),
    ],
  };
};

export default server;
