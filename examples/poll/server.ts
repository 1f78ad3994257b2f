// A module with an app and a skill. Try it with: mcplab ui --server ./examples/poll/server.ts
import type { ServerModule } from "../../mod.ts";

const votes = { pizza: 0, salad: 0, noodles: 0 };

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
    ],
  };
};

export default server;
