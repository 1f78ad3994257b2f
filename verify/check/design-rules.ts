/** The rules that need only the catalog: can a model use these tools? */
import { modelNames } from "../../agent/naming.ts";
import { descriptionOf, type Listings, type ToolInfo } from "../../client/catalog.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { revealed } from "../../schema/hidden-text.ts";
import { someOf } from "../../schema/keywords.ts";
import { MAX_TOOLS } from "../../schema/openai.ts";
import { shapeOf } from "../../schema/shape.ts";
import { sleep } from "../../system/timers.ts";
import type { Finding } from "../finding.ts";
import { finding, MILD, NOTE } from "./rules.ts";
import { schemaFindings, type Verdicts } from "./schema-rules.ts";
import { similarTools } from "./similar.ts";
import { withoutUnusedDefinitions } from "./unused-definitions.ts";

const TOOLS_AT_A_TIME = 500;
const COSTLY_TOOL = 1500;
const COSTLY_CATALOG = 10_000;
/** The share of a catalog from which unused definitions are a warning. */
const COSTLY_PERCENT = 10;
const CHARACTERS_PER_TOKEN = 4.4;
const SPECIFIED_NAME = /^[\w.-]{1,128}$/;
/** Smuggled text, escapes and direction overrides. The rest is mostly a slip in pasting. */
const DECEIVING = /hidden text|U\+(?:001B|009B|202[DE]|E01)/;
/** A pattern may have to name any character. */
const NOT_PROSE = /^(?:pattern|icons|_meta)$/;

/** Roughly what the tools' definitions cost a model. */
export function tokensOf(tools: ToolInfo[]): number {
  const text = tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, inputSchema })
  ).join("");
  return Math.round(new TextEncoder().encode(text).length / CHARACTERS_PER_TOKEN);
}

function* hiddenCharacters(
  value: unknown,
  subject: string,
  separator: string = " ",
): Generator<Finding> {
  if (typeof value === "string") {
    const { text, hidden } = revealed(value);
    if (hidden.length === 0) return;
    const at = text.indexOf(hidden[0]!);
    const after = at > 0
      ? `, after ${JSON.stringify(text.slice(Math.max(0, at - 30), at).toWellFormed())}`
      : "";
    const message = `It holds ${someOf([...new Set(hidden)], 4)}${after}.`;
    yield finding("hidden-characters", subject, message, DECEIVING.test(hidden.join()) ? {} : MILD);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      if (NOT_PROSE.test(key) && !subject.endsWith(".properties")) continue;
      const place = subject + separator + key;
      yield* hiddenCharacters(key, place);
      yield* hiddenCharacters(item, place, ".");
    }
  }
}

function* undescribedParameters(tool: ToolInfo, subject: string): Generator<Finding> {
  // Python's docstrings describe parameters in the tool's own text: "path (str): …".
  const inProse = new Set(
    descriptionOf(tool).matchAll(/^[ \t*-]*(?::param )?`?([\w-]+)`?(?: \([^)\n]*\))?(?::| -) *\S/gm)
      .map(([, name]) => name),
  );
  for (const [name, schema] of shapeOf(tool.inputSchema).properties) {
    const place = `${subject} inputSchema.properties.${name}`;
    if (schema === true) yield finding("untyped-parameter", place, "It has no type.");
    const { description, values, items } = shapeOf(schema, tool.inputSchema);
    const words = description ?? shapeOf(items, tool.inputSchema).description;
    if (words?.trim() || values?.length === 1 || inProse.has(name)) continue;
    yield finding("undescribed-parameter", place, "It has no description.");
  }
}

function* ownFindings(tool: ToolInfo, subject: string): Generator<Finding> {
  const [legal] = modelNames([{ server: "", tool: tool.name }]);
  if (legal !== tool.name) {
    const advice = SPECIFIED_NAME.test(tool.name)
      ? ""
      : ", and the specification advises against it";
    yield finding("tool-name", subject, `OpenAI rejects this name${advice}. ${legal} would do.`);
  }
  if (descriptionOf(tool).trim() === "") {
    yield finding(
      "missing-description",
      subject,
      "It has no description, so a model has only its name to go by.",
    );
  }
  const { readOnlyHint, destructiveHint } = isObject(tool.annotations)
    ? tool.annotations
    : {} as JsonObject;
  if (readOnlyHint === undefined && destructiveHint === undefined) {
    yield finding(
      "missing-annotations",
      subject,
      "It does not say whether it writes, so clients take it to be destructive.",
    );
  }
  const tokens = tokensOf([tool]);
  if (tokens > COSTLY_TOOL) {
    yield finding("token-cost", subject, `It costs about ${tokens} tokens.`);
  }
  yield* undescribedParameters(tool, subject);
  yield* hiddenCharacters(tool, subject);
}

/** The findings that are about no single tool. */
export function* catalogFindings(
  listings: Partial<Listings>,
  instructions?: string | null,
): Generator<Finding> {
  const { tools = [], prompts = [] } = listings;
  yield* hiddenCharacters(instructions, "server instructions");
  if (tools.length > MAX_TOOLS) {
    yield finding(
      "too-many-tools",
      "tools/list",
      `There are ${tools.length} tools, and OpenAI takes ${MAX_TOOLS} in a request.`,
    );
  }
  const total = tokensOf(tools);
  if (total > COSTLY_CATALOG) {
    yield finding(
      "token-cost",
      "tools/list",
      `The tools cost about ${total} tokens together.`,
      MILD,
    );
  }
  for (const { name } of prompts.filter((prompt) => descriptionOf(prompt).trim() === "")) {
    yield finding("missing-description", `prompt ${name}`, "It has no description.", NOTE);
  }
  for (const [kind, { key, noun }] of Object.entries(LISTINGS)) {
    if (kind === "tools") continue;
    for (const item of listings[kind as keyof Listings] ?? []) {
      yield* hiddenCharacters(item, `${noun} ${item[key]}`);
    }
  }
}

/** The same words for each tool, since the cost of all is the one fact. */
function unusedDefinitions(tools: ToolInfo[], lean: ToolInfo[]): (subject: string) => Finding {
  const total = tokensOf(tools);
  const wasted = total - tokensOf(lean);
  const percent = Math.round(100 * wasted / total);
  const message = "It has definitions that nothing refers to. " +
    `In the whole catalog those cost about ${wasted} tokens, which is ${percent}%.`;
  return (subject) =>
    finding("unused-definitions", subject, message, percent < COSTLY_PERCENT ? NOTE : {});
}

/** The findings of each tool, in the order of `tools`. */
export async function toolFindings(tools: ToolInfo[]): Promise<Finding[][]> {
  const lean = tools.map((tool) =>
    isObject(tool.inputSchema)
      ? { ...tool, inputSchema: withoutUnusedDefinitions(tool.inputSchema) }
      : tool
  );
  const unused = unusedDefinitions(tools, lean);
  const alike = new Map(similarTools(tools).map(([first, ...others]) => [first, others]));
  const verdicts: Verdicts = new Map();
  const all: Finding[][] = [];
  for (const [index, tool] of tools.entries()) {
    // The workbench must go on answering while it reviews a large catalog.
    if (index % TOOLS_AT_A_TIME === TOOLS_AT_A_TIME - 1) await sleep(0);
    const subject = `tool ${tool.name}`;
    const findings = [[...ownFindings(tool, subject)]];
    const others = alike.get(tool.name);
    if (others) {
      const message = `Its description is the same, or nearly, as that of ${someOf(others)}.`;
      findings.push([finding("similar-descriptions", subject, message)]);
    }
    if (lean[index]!.inputSchema !== tool.inputSchema) {
      findings.push([unused(`${subject} inputSchema`)]);
    }
    for (const field of ["inputSchema", "outputSchema"]) {
      const schema = tool[field];
      if (!isObject(schema)) continue;
      findings.push(
        await schemaFindings(schema, `${subject} ${field}`, field === "inputSchema", verdicts),
      );
    }
    all.push(findings.flat());
  }
  return all;
}
