/** Loads a user's server module, and refuses a faulty one with the file and the cause. */
import { dirname, resolve } from "node:path";
import { Failure, messageOf } from "../failure.ts";
import { isObject } from "../protocol/json.ts";
import { moduleUrl } from "../system/import-module.ts";
import { readTextFile } from "../system/text-file.ts";
import type { Prompt, Resource, ServerDefinition, Tool } from "./definition.ts";
import { DEFINITION, ITEM_SHAPES } from "./module-shapes.ts";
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

function faulty(path: string, problem: string, hint: string, cause?: unknown): Failure {
  const [first, ...details] = problem.trim().split("\n");
  return new Failure("usage", `Cannot serve ${path}: ${first}`, { hint, details, cause });
}

function checkItem(
  path: string,
  noun: "tool" | "resource" | "prompt",
  item: unknown,
  index: number,
  host: (item: never) => unknown,
): void {
  const name = isObject(item) && item[noun === "resource" ? "uri" : "name"];
  const label = typeof name === "string" ? `"${name}"` : index + 1;
  const shape = ITEM_SHAPES[noun];
  const hint = (): string => `A ${noun} has: ${Object.keys(shape.def.getter().shape).join(", ")}.`;
  const issues = shape.safeParse(item).error?.issues;
  if (issues) throw faulty(path, `${noun} ${label}: ${describeIssues(issues)}`, hint());
  try {
    host(item as never);
  } catch (error) {
    if (noun !== "tool") throw faulty(path, `${noun} ${label}: ${messageOf(error)}`, hint());
    const problem = `a schema of the tool ${label} has no JSON form: ${messageOf(error)}`;
    throw faulty(path, problem, "Use what JSON has: z.iso.datetime() for a date, for instance.");
  }
}

/** Makes the paths that a module gives relative to itself absolute. */
function locateFiles(path: string, definition: ServerDefinition): void {
  const { tools = [], skills } = definition;
  if (typeof skills === "string") definition.skills = resolve(dirname(path), skills);
  for (const { name, app } of tools) {
    if (app?.file === undefined) continue;
    app.file = resolve(dirname(path), app.file);
    try {
      readTextFile(app.file);
    } catch (error) {
      const hint = "The file of an app is relative to its module.";
      throw faulty(path, `the app of the tool "${name}": ${messageOf(error)}`, hint);
    }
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
  const checked = definition as ServerDefinition;
  const { tools, resources, prompts } = checked;
  tools?.forEach((item, index) =>
    checkItem(path, "tool", item, index, (tool: Tool) => hostedTool(tool).listing)
  );
  if (resources ?? prompts) {
    const { HostedPrompt, HostedResource } = await import("./hosted-items.ts");
    resources?.forEach((item, index) =>
      checkItem(path, "resource", item, index, (one: Resource) => new HostedResource(one))
    );
    prompts?.forEach((item, index) =>
      checkItem(path, "prompt", item, index, (one: Prompt) => new HostedPrompt(one))
    );
  }
  locateFiles(path, checked);
  return checked;
}
