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
import { shapeOf } from "../schema/shape.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { prettyJson } from "./json.ts";
import { type TextStyle, textStyle } from "./text-style.ts";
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
const PLAIN = textStyle(false, WIDEST_PROSE);

function lineCount(text: string): number {
  return text.split("\n").length;
}

function prose(text: string, margin: number, { width }: TextStyle): string[] {
  const room = Math.max(30, Math.min(width, WIDEST_PROSE) - margin);
  return text.trim() === ""
    ? []
    : [indent(wrap(escapeControls(text.trim()), room), " ".repeat(margin))];
}

function effect(tool: ToolInfo, { paint }: TextStyle): string {
  if (isReadOnly(tool)) return paint.green("read-only");
  const hints = isObject(tool.annotations) ? tool.annotations : {};
  if (hints.destructiveHint === true) return paint.red("writes, destructive");
  return paint.yellow(hints.readOnlyHint === false ? "writes" : "may write");
}

function callLine(name: string, schema: JsonObject, style: TextStyle): string {
  const { paint, width } = style;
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

function headline(kind: Kind, item: JsonObject, style: TextStyle): string {
  const named = item as ToolInfo;
  if (kind === "tools") {
    return `${callLine(named.name, inputSchemaOf(named), style)}  ${effect(named, style)}`;
  }
  if (kind === "prompts") return callLine(named.name, promptSchemaOf(named), style);
  const files = item.resources === "dynamic"
    ? "generated, with no digests"
    : plural(filesOf(item).length, "file");
  const facts = [item.title ?? ownNameOf(item), kind === "skills" ? files : item.mimeType].filter((
    fact,
  ) => typeof fact === "string");
  return `${style.paint.bold(oneLine(String(item[LISTINGS[kind].key])))}  ${
    style.paint.dim(oneLine(facts.join(" · ")))
  }`;
}

function section(title: string, lines: string[], { paint }: TextStyle): string[] {
  return lines.length === 0 ? [] : ["", `  ${paint.underline(title)}`, ...lines];
}

function fieldLines(field: Field, margin: number, style: TextStyle): string[] {
  const { name, type, description, shape: { values = [], format }, children } = field;
  const choices = values.length > SHOWN_VALUES
    ? oneLine(`One of ${values.map((value) => JSON.stringify(value)).join(", ")}`, LONGEST_CHOICES)
    : "";
  const shown = children.length > 0 ? type.replace(/\{ .* \}/, "object") : type;
  return [
    `${" ".repeat(margin)}${name}: ${style.paint.cyan(shown)}${
      format ? ` (${oneLine(format, 40)})` : ""
    }`,
    ...[description, choices].flatMap((text) => prose(text, margin + 4, style)).map(
      style.paint.dim,
    ),
    ...children.flatMap((child) => fieldLines(child, margin + 2, style)),
  ];
}

function fields(schema: JsonObject | undefined, style: TextStyle): string[] {
  const { fields, isWhole } = fieldsOf(schema);
  return [
    ...fields.flatMap((field) => fieldLines(field, 4, style)),
    ...isWhole ? [] : [style.paint.dim("    There are deeper fields, which the schema shows.")],
  ];
}

function resultLines(schema: JsonObject | undefined, style: TextStyle): string[] {
  if (!schema) return [];
  const lines = fields(schema, style);
  const isOnlyFields = lines.length > 0 && parametersOf(schema).length > 0;
  return isOnlyFields
    ? lines
    : [`    ${style.paint.cyan(typeText(schema))}`, ...lines.map((line) => indent(line, "  "))];
}

function fileLines(skill: JsonObject, { paint }: TextStyle): string[] {
  return filesOf(skill).map(({ uri, size, digest }) =>
    `    ${oneLine(String(uri).replace(folderOf(skill), ""))}  ${
      paint.dim(oneLine(`${size} bytes · ${digest}`))
    }`
  );
}

function jsonLines(value: unknown, style: TextStyle): string[] {
  return value === undefined ? [] : [indent(prettyJson(value, style), "    ")];
}

function schemas(tool: JsonObject, style: TextStyle): string[] {
  return [
    ...section("Input schema", jsonLines(tool.inputSchema, style), style),
    ...section("Output schema", jsonLines(tool.outputSchema, style), style),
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
  style: TextStyle,
  { example, schemas: withSchemas }: ItemOptions = {},
): string {
  const named = item as ToolInfo;
  const takes = kind === "prompts" ? promptSchemaOf(named) : inputSchemaOf(named);
  const schemaLines = withSchemas === false ? [] : schemas(item, style);
  const isTooLong = !withSchemas && lineCount(schemaLines.join("\n")) > MOST_LINES;
  return [
    headline(kind, item, style),
    ...prose(descriptionOf(item), 2, style),
    ...section("Arguments", fields(takes, style), style),
    ...section("Result", resultLines(outputSchemaOf(named), style), style),
    ...section("Frontmatter", jsonLines(item.frontmatter, style), style),
    ...section("Files", fileLines(item, style), style),
    ...section("Annotations", jsonLines(item.annotations, style), style),
    ...isTooLong ? ["", style.paint.dim("  --schema prints its schemas.")] : schemaLines,
    ...section("Example", example ? [`    ${escapeControls(example)}`] : [], style),
  ].join("\n");
}

/** The Python SDK wraps a value in `{ result }`, so the name of a lone field says too little. */
function resultText(schema: JsonObject): string {
  const [only, ...others] = shapeOf(schema).properties;
  return only?.[0] === "result" && others.length === 0
    ? `{ result: ${typeText(only[1], schema, 2)} }`
    : typeText(schema);
}

function entry(kind: Kind, item: JsonObject, withSchemas: boolean, style: TextStyle): string[] {
  const output = outputSchemaOf(item as ToolInfo);
  return [
    "",
    indent(headline(kind, item, style), "  "),
    ...prose(descriptionOf(item), 6, style),
    ...output ? prose(`→ ${resultText(output)}`, 6, style).map(style.paint.dim) : [],
    ...withSchemas ? schemas(item, style).map((line) => indent(line, "    ")) : [],
  ];
}

function page(catalog: Catalog, body: (kind: Kind) => string[], style: TextStyle): string {
  const { paint } = style;
  const { server, protocolVersion, instructions } = catalog;
  const kinds = (Object.keys(HEADINGS) as Kind[]).filter((kind) => catalog[kind]?.length);
  return [
    `${paint.bold(oneLine(server.name) || "(unnamed server)")} ${oneLine(server.version)} ${
      paint.dim(`· MCP ${protocolVersion}`)
    }`,
    ...prose(instructions ?? "", 0, style).map(paint.dim),
    ...kinds.flatMap((kind) => [
      "",
      paint.bold(`${HEADINGS[kind]} (${catalog[kind]!.length})`),
      ...body(kind),
    ]),
    ...kinds.length === 0 ? ["", "It offers no tools, resources or prompts."] : [],
  ].join("\n");
}

export function renderCatalog(catalog: Catalog, withSchemas: boolean, style: TextStyle): string {
  const body = (kind: Kind): string[] =>
    catalog[kind]!.flatMap((item) => entry(kind, item, withSchemas, style));
  return page(catalog, body, style);
}

/** A single item is never too much, and each takes two lines at least. */
export function isLarge(catalog: Catalog, style: TextStyle): boolean {
  const count = entriesOf(catalog).length;
  return count > MOST_LINES / 2 ||
    count > 1 && lineCount(renderCatalog(catalog, false, style)) > MOST_LINES;
}

/** A line for each: its name, what it is or does, and the first sentence of its description. */
export function renderEntries(entries: Entry[], style: TextStyle): string {
  const label = ({ kind, item }: Entry, style: TextStyle): string =>
    kind === "tools"
      ? effect(item as ToolInfo, style).replace("writes, ", "")
      : LISTINGS[kind].noun;
  const rows = entries.map((entry) => ({
    entry,
    name: oneLine(entry.name),
    labelLength: label(entry, PLAIN).length,
  }));
  const widest = (lengths: number[]): number => lengths.reduce((a, b) => Math.max(a, b), 0);
  const nameWidth = Math.min(WIDEST_NAME, widest(rows.map(({ name }) => name.length)));
  const labelWidth = widest(rows.map(({ labelLength }) => labelLength));
  return rows.map(({ entry, name, labelLength }) => {
    const room = Math.max(30, style.width - Math.max(nameWidth, name.length) - labelWidth - 6);
    const [sentence = ""] = descriptionOf(entry.item).trim().split(
      /(?<=\.)\s+(?=[A-Z])|\n\s*\n/,
      1,
    );
    return [
      style.paint.bold(name.padEnd(nameWidth)),
      label(entry, style) + " ".repeat(labelWidth - labelLength),
      oneLine(sentence, room),
    ].join("  ").trimEnd();
  }).join("\n");
}

export function renderBriefly(catalog: Catalog, style: TextStyle): string {
  const instructions = oneLine(catalog.instructions ?? "", 3 * WIDEST_PROSE);
  const body = (kind: Kind): string[] => [
    indent(renderEntries(entriesOf({ [kind]: catalog[kind] }), style), "  "),
  ];
  return page({ ...catalog, instructions }, body, style);
}
