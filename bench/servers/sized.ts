/** A catalog of BENCH_TOOLS tools, or else results of any size, each of which ends in "last". */
import type { ServerModule } from "../../server/definition.ts";

const LINE = 'A line of a log, with "quotes", a path\\name and a café in it.'.padEnd(96, ".") +
  "\n";
const textOf = (kb: number): string => `${LINE.repeat(kb * 10)}last`;

const sized: ServerModule = ({ tool, z }) => {
  const size = z.object({ kb: z.int() });
  const row = z.object({ id: z.int(), name: z.string(), tags: z.array(z.string()) });
  const lookUps = Array.from({ length: Number(Deno.env.get("BENCH_TOOLS") ?? 0) }, (_, n) =>
    tool({
      name: `look_up_${n + 1}`,
      description: `Look up a record of register ${n + 1} by its key, and give its fields.`,
      input: z.object({
        key: z.string().describe("The record's key"),
        detail: z.enum(["brief", "full"]).optional().describe("How much to give"),
        limit: z.int().min(1).max(100).optional().describe("The most fields to give"),
      }),
      output: z.object({ found: z.string() }),
      readOnly: true,
      run: ({ key }) => ({ found: `${key} in ${n + 1}` }),
    }));
  if (lookUps.length > 0) return { name: "sized", tools: lookUps };
  return {
    name: "sized",
    tools: [
      tool({
        name: "text",
        description: "Give a log of this many kilobytes.",
        input: size,
        readOnly: true,
        run: ({ kb }) => ({ content: [{ type: "text", text: textOf(kb) }] }),
      }),
      tool({
        name: "rows",
        description: "Give rows that fill this many kilobytes, as text and structure together.",
        input: size,
        output: z.object({ rows: z.array(row) }),
        readOnly: true,
        run: ({ kb }) => ({
          rows: Array.from({ length: kb * 8 }, (_, id) => (
            { id, name: id === kb * 8 - 1 ? "last" : `row number ${id}`, tags: ["red", "tall"] }
          )),
        }),
      }),
    ],
  };
};
export default sized;
