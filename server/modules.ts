/** Loads a user's server module, and refuses a faulty one with the file and the cause. */
import { z } from "zod";
import { Failure, messageOf } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { moduleUrl } from "../system/import-module.ts";
import type { ServerDefinition, Tool } from "./definition.ts";
import { toolkit } from "./toolkit.ts";
import { hostedTool } from "./tools/hosted-tool.ts";
import { describeIssues } from "./tools/schemas.ts";

const SHAPE_HINT = "A module is: export default ({ tool, z }) => ({ name, tools: [tool({ … })] })";

/** Deno's advice for these names commands and flags of its own, which mcplab does not have. */
const DENO_ADVICE = /\n\s*hint: .*| Maybe .*--sloppy-imports/g;
const LOAD_HINTS: [problem: RegExp, hint: string][] = [
  [/^Import "zod\b.*" not a dependency/, `Use the z that the module is given. ${SHAPE_HINT}`],
  [/^Import ".*" not a dependency/, 'Name a package as "npm:NAME", and a file as "./NAME.ts".'],
  [/^Module not found "file:|DIR_IMPORT/, `Import a file by its real name, such as "./lib.ts".`],
  [/^(?:module|exports) is not defined/, `Use export default, not module.exports. ${SHAPE_HINT}`],
  [/^require is not defined/, 'Use import, not require: import fs from "node:fs".'],
];

const isFunction = z.custom((value) => typeof value === "function", "expected a function");
const flag = z.boolean().optional();
// Strict, so that a misspelt `readonly` or `inputSchema` cannot pass for a tool without one.
const TOOL = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,128}$/, "expected 1 to 128 of A-Z, a-z, 0-9, _, - and ."),
  title: z.string().optional(),
  description: z.string(),
  input: z.instanceof(z.ZodObject, { error: "expected z.object({ … })" }).optional(),
  output: z.instanceof(z.ZodType, { error: "expected a zod schema" }).optional(),
  readOnly: flag,
  destructive: flag,
  idempotent: flag,
  openWorld: flag,
  run: isFunction,
});
const DEFINITION = z.strictObject({
  name: z.string().min(1),
  version: z.string().optional(),
  instructions: z.string().optional(),
  tools: z.array(z.unknown()).optional(),
  setup: isFunction.optional(),
});

function faulty(path: string, problem: string, hint: string, cause?: unknown): Failure {
  const [first, ...details] = problem.trim().split("\n");
  return new Failure("usage", `Cannot serve ${path}: ${first}`, { hint, details, cause });
}

function checkTool(path: string, tool: unknown, index: number): void {
  const label = isObject(tool) && typeof tool.name === "string" ? `"${tool.name}"` : index + 1;
  const issues = TOOL.safeParse(tool).error?.issues;
  if (issues) {
    const hint = `A tool has: ${Object.keys(TOOL.shape).join(", ")}.`;
    throw faulty(path, `tool ${label}: ${describeIssues(issues)}`, hint);
  }
  try {
    hostedTool(tool as Tool).listing;
  } catch (error) {
    const problem = `a schema of the tool ${label} has no JSON form: ${messageOf(error)}`;
    throw faulty(path, problem, "Use what JSON has: z.iso.datetime() for a date, for instance.");
  }
}

/** `load` gives the module's default export. */
export async function loadModule(
  path: string,
  load: () => Promise<unknown>,
): Promise<ServerDefinition> {
  const url = moduleUrl(path);
  let definition: unknown;
  try {
    const define = await load();
    if (typeof define !== "function") {
      throw faulty(path, "its default export is not a function.", SHAPE_HINT);
    }
    definition = await define(toolkit);
  } catch (error) {
    if (error instanceof Failure) throw error;
    const frame = String((error as Error)?.stack).split("\n").find((line) => line.includes(url));
    const line = /:(\d+):\d+\)?$/.exec(frame ?? "")?.[1];
    // deno-lint-ignore no-control-regex
    const problem = messageOf(error).replace(/\x1b\[[\d;]*m|\?version=\d+/g, "");
    const hint = LOAD_HINTS.find(([known]) => known.test(problem))?.[1] ??
      "Fix the module and try again.";
    throw faulty(line ? `${path}:${line}` : path, problem.replace(DENO_ADVICE, ""), hint, error);
  }
  const issues = DEFINITION.safeParse(definition).error?.issues;
  if (issues) throw faulty(path, `what it returns: ${describeIssues(issues)}`, SHAPE_HINT);
  (definition as ServerDefinition).tools?.forEach((tool, index) => checkTool(path, tool, index));
  return definition as ServerDefinition;
}
