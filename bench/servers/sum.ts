/** The sum of `add.ts` as a resource and a prompt. */
import type { ServerModule } from "../../server/definition.ts";

const sum: ServerModule = ({ resource, prompt, z }) => ({
  name: "sum",
  resources: [
    resource({
      uri: "sum://of/{a}/{b}",
      input: z.object({ a: z.number(), b: z.number() }),
      read: ({ a, b }) => `The sum is ${a + b}.`,
    }),
  ],
  prompts: [
    prompt({
      name: "sum",
      input: z.object({ a: z.number(), b: z.number() }),
      get: ({ a, b }) => `The sum is ${a + b}.`,
    }),
  ],
});
export default sum;
