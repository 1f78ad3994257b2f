import {
  type Catalog,
  descriptionOf,
  inputSchemaOf,
  isReadOnly,
  type Listings,
  outputSchemaOf,
  promptSchemaOf,
  type ToolInfo,
} from "../client/catalog.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { LISTINGS } from "../protocol/methods.ts";
import { prettyJson } from "./json.ts";
import type { Look } from "./look.ts";
import { parametersOf, typeText } from "./signature.ts";
import { escapeControls, indent, oneLine, wrap } from "./text.ts";

export type Kind = keyof Listings;

const HEADINGS: Record<Kind, string> = {
  tools: "Tools",
  resources: "Resources",
  resourceTemplates: "Resource templates",
  prompts: "Prompts",
};
const WIDEST_PROSE = 100;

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
  const facts = [item.title ?? item.name, item.mimeType].filter((fact) => typeof fact === "string");
  return `${look.paint.bold(oneLine(String(item[LISTINGS[kind].key])))}  ${
    look.paint.dim(oneLine(facts.join(" · ")))
  }`;
}

function section(title: string, lines: string[], { paint }: Look): string[] {
  return lines.length === 0 ? [] : ["", `  ${paint.underline(title)}`, ...lines];
}

function fields(schema: JsonObject | undefined, look: Look): string[] {
  return parametersOf(schema).flatMap(({ name, type, description }) => [
    `    ${name}: ${look.paint.cyan(type)}`,
    ...prose(description, 8, look).map(look.paint.dim),
  ]);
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

/** One item in full. */
export function renderItem(kind: Kind, item: JsonObject, look: Look): string {
  const named = item as ToolInfo;
  const takes = kind === "prompts" ? promptSchemaOf(named) : inputSchemaOf(named);
  return [
    headline(kind, item, look),
    ...prose(descriptionOf(item), 2, look),
    ...section("Arguments", fields(takes, look), look),
    ...section("Result", fields(outputSchemaOf(named), look), look),
    ...section("Annotations", jsonLines(item.annotations, look), look),
    ...schemas(item, look),
  ].join("\n");
}

function entry(kind: Kind, item: JsonObject, withSchemas: boolean, look: Look): string[] {
  const output = outputSchemaOf(item as ToolInfo);
  return [
    "",
    indent(headline(kind, item, look), "  "),
    ...prose(descriptionOf(item), 6, look),
    ...output ? prose(`→ ${typeText(output)}`, 6, look).map(look.paint.dim) : [],
    ...withSchemas ? schemas(item, look).map((line) => indent(line, "    ")) : [],
  ];
}

export function renderCatalog(catalog: Catalog, withSchemas: boolean, look: Look): string {
  const { paint } = look;
  const { server, protocolVersion, instructions } = catalog;
  const kinds = (Object.keys(HEADINGS) as Kind[]).filter((kind) => catalog[kind].length > 0);
  return [
    `${paint.bold(oneLine(server.name) || "(unnamed server)")} ${oneLine(server.version)} ${
      paint.dim(`· MCP ${protocolVersion}`)
    }`,
    ...prose(instructions ?? "", 0, look).map(paint.dim),
    ...kinds.flatMap((kind) => [
      "",
      paint.bold(`${HEADINGS[kind]} (${catalog[kind].length})`),
      ...catalog[kind].flatMap((item) => entry(kind, item, withSchemas, look)),
    ]),
    ...kinds.length === 0 ? ["", "It offers no tools, resources or prompts."] : [],
  ].join("\n");
}
