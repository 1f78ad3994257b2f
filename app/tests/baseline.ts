/** An earlier result of `test --json`, to compare with. */
import { z } from "zod";
import { usage } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { Measured } from "../../verify/test/evaluation.ts";

const count = z.int().min(0).max(100_000);
const RESULT = z.object({
  tests: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      protocol: z.string(),
      model: z.string().optional(),
      runs: count,
      passedRuns: count,
      unjudgedRuns: count.optional(),
    }).refine(({ runs, passedRuns, unjudgedRuns = 0 }) => passedRuns + unjudgedRuns <= runs),
  ),
});

export function readBaseline(path: string): Measured[] {
  const text = readTextFile(path);
  const { data } = RESULT.safeParse(tryParseJson(text));
  if (data) return data.tests;
  throw text.trim() === ""
    ? usage(
      `${path} is empty.`,
      "The shell empties a file named after > before mcplab reads it. Write the new result to another file.",
    )
    : usage(`${path} is not a result of mcplab test.`, "Make one with mcplab test --json > FILE.");
}
