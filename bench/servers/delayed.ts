/** `add`, answered after 25 ms, so that the server and not its client sets the rate. */
import type { ServerModule } from "../../server/definition.ts";

const delayed: ServerModule = ({ tool, z }) => ({
  name: "delayed",
  tools: [
    tool({
      name: "add",
      description: "Add two numbers, slowly.",
      input: z.object({ a: z.number(), b: z.number() }),
      output: z.object({ sum: z.number() }),
      readOnly: true,
      run: async ({ a, b }) => {
        await new Promise((resolve) => setTimeout(resolve, 25));
        return { sum: a + b };
      },
    }),
  ],
});
export default delayed;
