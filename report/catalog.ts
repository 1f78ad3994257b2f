import {
  type Catalog,
  descriptionOf,
  entriesOf,
  type Entry,
  inputSchemaOf,
  isReadOnly,
  type Listings,
  outputSchemaOf,
  ownNameOf,
  promptSchemaOf,
  type ToolInfo,
} from "../client/catalog.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { LISTINGS } from "../protocol/methods.ts";
import { filesOf, folderOf } from "../protocol/skills.ts";
import { shapeOf } from "../schema/walk.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { prettyJson } from "./json.ts";
import { type Look, lookOf } from "./look.ts";
import { parametersOf, SHOWN_VALUES, typeText } from "./signature.ts";
import { escapeControls, indent, oneLine, plural, wrap } from "./text.ts";

export type Kind = keyof Listings;

const HEADINGS: Record<Kind, string> = {
  tools: "Tools",
  resources: "Resources",
  resourceTemplates: "Resource templates",
  prompts: "Prompts",
  skills: "Skills",
};
const WIDEST_PROSE = 100;
/** A catalog that would take more lines is listed briefly, and longer schemas are left out. */
const MOST_LINES = 150;
const WIDEST_NAME = 44;
const LONGEST_CHOICES = 2000;
const PLAIN = lookOf(false, WIDEST_PROSE);

function lineCount(text: string): number {
  return text.split("\n").length;
}

function prose(text: string, margin: number, { width }: Look): string[] {
  const room = Math.max(30, Math.min(width, WIDEST_PROSE) - margin);
  return text.trim() === ""
    ? []
    : [indent(wrap(escapeControls(text.trim()), room), " ".repeat(margin))];
}

function effect(tool: ToolInfo, { paint }: Look): string {
  if (isReadOnly(tool)) return paint.green("read-only");
  const hints = isObject(tool.annotations) ? tool.annotations : {};
  if (hints.destructiveHint === true) return paint.red("writes, destructive");
  return paint.yellow(hints.readOnlyHint === false ? "writes" : "may write");
}

function callLine(name: string, schema: JsonObject, look: Look): string {
  const { paint, width } = look;
  const parameters = parametersOf(schema);
  const length = parameters.reduce(
    (sum, { name, type }) => sum + name.length + type.length + 4,
    name.length + 16,
  );
  const parts = parameters.map(({ name, type }) => `${name}: ${paint.cyan(type)}`);
  const inside = length > width
    ? `\n${parts.map((part) => `  ${part},\n`).join("")}`
    : parts.join(", ");
  return `${paint.bold(oneLine(name))}(${inside})`;
}

function headline(kind: Kind, item: JsonObject, look: Look): string {
  const named = item as ToolInfo;
  if (kind === "tools") {
    return `${callLine(named.name, inputSchemaOf(named), look)}  ${effect(named, look)}`;
  }
  if (kind === "prompts") return callLine(named.name, promptSchemaOf(named), look);
  const files = item.resources === "dynamic"
    ? "generated, with no digests"
    : plural(filesOf(item).length, "file");
  const facts = [item.title ?? ownNameOf(item), kind === "skills" ? files : item.mimeType].filter((
    fact,
  ) => typeof fact === "string");
  return `${look.paint.bold(oneLine(String(item[LISTINGS[kind].key])))}  ${
    look.paint.dim(oneLine(facts.join(" · ")))
  }`;
}

function section(title: string, lines: string[], { paint }: Look): string[] {
  return lines.length === 0 ? [] : ["", `  ${paint.underline(title)}`, ...lines];
}

function fieldLines(field: Field, margin: number, look: Look): string[] {
  const { name, type, description, shape: { values = [], format }, children } = field;
  const choices = values.length > SHOWN_VALUES
    ? oneLine(`One of ${values.map((value) => JSON.stringify(value)).join(", ")}`, LONGEST_CHOICES)
    : "";
  const shown = children.length > 0 ? type.replace(/\{ .* \}/, "object") : type;
  return [
    `${" ".repeat(margin)}${name}: ${look.paint.cyan(shown)}${
      format ? ` (${oneLine(format, 40)})` : ""
    }`,
    ...[description, choices].flatMap((text) => prose(text, margin + 4, look)).map(look.paint.dim),
    ...children.flatMap((child) => fieldLines(child, margin + 2, look)),
  ];
}

function fields(schema: JsonObject | undefined, look: Look): string[] {
  const { fields, isWhole } = fieldsOf(schema);
  return [
    ...fields.flatMap((field) => fieldLines(field, 4, look)),
    ...isWhole ? [] : [look.paint.dim("    There are deeper fields, which the schema shows.")],
  ];
}

function resultLines(schema: JsonObject | undefined, look: Look): string[] {
  if (!schema) return [];
  const lines = fields(schema, look);
  const isOnlyFields = lines.length > 0 && parametersOf(schema).length > 0;
  return isOnlyFields
    ? lines
    : [`    ${look.paint.cyan(typeText(schema))}`, ...lines.map((line) => indent(line, "  "))];
}

function fileLines(skill: JsonObject, { paint }: Look): string[] {
  return filesOf(skill).map(({ uri, size, digest }) =>
    `    ${oneLine(String(uri).replace(folderOf(skill), ""))}  ${
      paint.dim(oneLine(`${size} bytes · ${digest}`))
    }`
  );
}

function jsonLines(value: unknown, look: Look): string[] {
  return value === undefined ? [] : [indent(prettyJson(value, look), "    ")];
}

function schemas(tool: JsonObject, look: Look): string[] {
  return [
    ...section("Input schema", jsonLines(tool.inputSchema, look), look),
    ...section("Output schema", jsonLines(tool.outputSchema, look), look),
  ];
}

export interface ItemOptions {
  /** A command that calls it. */
  example?: string;
  /** If this is absent, they are shown unless they are long. */
  schemas?: boolean;
}

/** One item in full. */
export function renderItem(
  kind: Kind,
  item: JsonObject,
  look: Look,
  { example, schemas: withSchemas }: ItemOptions = {},
): string {
  const named = item as ToolInfo;
  const takes = kind === "prompts" ? promptSchemaOf(named) : inputSchemaOf(named);
  const schemaLines = withSchemas === false ? [] : schemas(item, look);
  const isTooLong = !withSchemas && lineCount(schemaLines.join("\n")) > MOST_LINES;
  return [
    headline(kind, item, look),
    ...prose(descriptionOf(item), 2, look),
    ...section("Arguments", fields(takes, look), look),
    ...section("Result", resultLines(outputSchemaOf(named), look), look),
    ...section("Frontmatter", jsonLines(item.frontmatter, look), look),
    ...section("Files", fileLines(item, look), look),
    ...section("Annotations", jsonLines(item.annotations, look), look),
    ...isTooLong ? ["", look.paint.dim("  --schema prints its schemas.")] : schemaLines,
    ...section("Example", example ? [`    ${escapeControls(example)}`] : [], look),
  ].join("\n");
}

/** The Python SDK wraps a value in `{ result }`, so the name of a lone field says too little. */
function resultText(schema: JsonObject): string {
  const [only, ...others] = shapeOf(schema).properties;
  return only?.[0] === "result" && others.length === 0
    ? `{ result: ${typeText(only[1], schema, 2)} }`
    : typeText(schema);
}

function entry(kind: Kind, item: JsonObject, withSchemas: boolean, look: Look): string[] {
  const output = outputSchemaOf(item as ToolInfo);
  return [
    "",
    indent(headline(kind, item, look), "  "),
    ...prose(descriptionOf(item), 6, look),
    ...output ? prose(`→ ${resultText(output)}`, 6, look).map(look.paint.dim) : [],
    ...withSchemas ? schemas(item, look).map((line) => indent(line, "    ")) : [],
  ];
}

function page(catalog: Catalog, body: (kind: Kind) => string[], look: Look): string {
  const { paint } = look;
  const { server, protocolVersion, instructions } = catalog;
  const kinds = (Object.keys(HEADINGS) as Kind[]).filter((kind) => catalog[kind]?.length);
  return [
    `${paint.bold(oneLine(server.name) || "(unnamed server)")} ${oneLine(server.version)} ${
      paint.dim(`· MCP ${protocolVersion}`)
    }`,
    ...prose(instructions ?? "", 0, look).map(paint.dim),
    ...kinds.flatMap((kind) => [
      "",
      paint.bold(`${HEADINGS[kind]} (${catalog[kind]!.length})`),
      ...body(kind),
    ]),
    ...kinds.length === 0 ? ["", "It offers no tools, resources or prompts."] : [],
  ].join("\n");
}

export function renderCatalog(catalog: Catalog, withSchemas: boolean, look: Look): string {
  const body = (kind: Kind): string[] =>
    catalog[kind]!.flatMap((item) => entry(kind, item, withSchemas, look));
  return page(catalog, body, look);
}

/** A single item is never too much, and each takes two lines at least. */
export function isLarge(catalog: Catalog, look: Look): boolean {
  const count = entriesOf(catalog).length;
  return count > MOST_LINES / 2 ||
    count > 1 && lineCount(renderCatalog(catalog, false, look)) > MOST_LINES;
}

/** A line for each: its name, what it is or does, and the first sentence of its description. */
export function renderEntries(entries: Entry[], look: Look): string {
  const label = ({ kind, item }: Entry, look: Look): string =>
    kind === "tools" ? effect(item as ToolInfo, look).replace("writes, ", "") : LISTINGS[kind].noun;
  const rows = entries.map((entry) => ({
    entry,
    name: oneLine(entry.name),
    labelLength: label(entry, PLAIN).length,
  }));
  const widest = (lengths: number[]): number => lengths.reduce((a, b) => Math.max(a, b), 0);
  const nameWidth = Math.min(WIDEST_NAME, widest(rows.map(({ name }) => name.length)));
  const labelWidth = widest(rows.map(({ labelLength }) => labelLength));
  return rows.map(({ entry, name, labelLength }) => {
    const room = Math.max(30, look.width - Math.max(nameWidth, name.length) - labelWidth - 6);
    const [sentence = ""] = descriptionOf(entry.item).trim().split(
      /(?<=\.)\s+(?=[A-Z])|\n\s*\n/,
      1,
    );
    return [
      look.paint.bold(name.padEnd(nameWidth)),
      label(entry, look) + " ".repeat(labelWidth - labelLength),
      oneLine(sentence, room),
    ].join("  ").trimEnd();
  }).join("\n");
}

export function renderBriefly(catalog: Catalog, look: Look): string {
  const instructions = oneLine(catalog.instructions ?? "", 3 * WIDEST_PROSE);
  const body = (kind: Kind): string[] => [
    indent(renderEntries(entriesOf({ [kind]: catalog[kind] }), look), "  "),
  ];
  return page({ ...catalog, instructions }, body, look);
}
