import { isObject, type JsonObject, objectsOf } from "../protocol/json.ts";
import { LISTINGS } from "../protocol/methods.ts";
import { frontmatterOf } from "../protocol/skills.ts";
import { templateSchema } from "./uri-template.ts";

/** Items stay as the server sent them, so all but what names them may be missing or wrong. */
export type ToolInfo = JsonObject & { name: string };
export type PromptInfo = JsonObject & { name: string };
type ResourceInfo = JsonObject & { uri: string };
export type SkillInfo = JsonObject & { uri: string };
type TemplateInfo = JsonObject & { uriTemplate: string };

export interface Listings {
  tools: ToolInfo[];
  resources: ResourceInfo[];
  resourceTemplates: TemplateInfo[];
  prompts: PromptInfo[];
  skills: SkillInfo[];
}

/** Everything that a server offers. As JSON, this is the snapshot that `inspect --json` prints. */
export interface Catalog extends Omit<Listings, "skills"> {
  server: { name: string; version: string };
  protocolVersion: string;
  capabilities: JsonObject;
  instructions: string | null;
  /** Only where the server declares the extension. */
  skills?: SkillInfo[];
}

/** An item of any kind. The name of a resource or a skill is its URI. */
export interface Entry {
  kind: keyof Listings;
  name: string;
  item: JsonObject;
}

export function entriesOf(listings: Partial<Listings>): Entry[] {
  return (["tools", "prompts", "skills", "resources", "resourceTemplates"] as const).flatMap((
    kind,
  ) =>
    (listings[kind] ?? []).map((item: JsonObject) => ({
      kind,
      name: String(item[LISTINGS[kind].key]),
      item,
    }))
  );
}

/** The first protocol version had the request, and no capability for it. */
export function offersCompletions(
  { capabilities, protocolVersion }: { capabilities: JsonObject; protocolVersion: string },
): boolean {
  return Boolean(capabilities.completions) || protocolVersion === "2024-11-05";
}

export function descriptionOf(item: JsonObject): string {
  const description = item.description ?? frontmatterOf(item).description;
  return typeof description === "string" ? description : "";
}

/** What an item calls itself. For a resource or a skill, that is not its URI. */
export function ownNameOf(item: JsonObject): string | undefined {
  const name = item.name ?? frontmatterOf(item).name;
  return typeof name === "string" ? name : undefined;
}

export function isReadOnly(tool: ToolInfo): boolean {
  return isObject(tool.annotations) && tool.annotations.readOnlyHint === true;
}

/** A tool that gives no schema says nothing about its arguments, so any will do. */
export function inputSchemaOf(tool: ToolInfo): JsonObject {
  return isObject(tool.inputSchema)
    ? tool.inputSchema
    : { type: "object", additionalProperties: true };
}

export function outputSchemaOf(tool: ToolInfo): JsonObject | undefined {
  return isObject(tool.outputSchema) ? tool.outputSchema : undefined;
}

/** A prompt's arguments as the schema that they amount to. */
export function promptSchemaOf(prompt: PromptInfo): JsonObject {
  const listed = objectsOf(prompt.arguments);
  return {
    type: "object",
    properties: Object.fromEntries(
      listed.map((one) => [String(one.name), { type: "string", description: descriptionOf(one) }]),
    ),
    required: listed.filter((one) => one.required === true).map((one) => String(one.name)),
  };
}

/** What a use of any kind of item takes. */
export function argumentSchemaOf({ kind, name, item }: Entry): JsonObject {
  if (kind === "tools") return inputSchemaOf({ ...item, name });
  if (kind === "prompts") return promptSchemaOf({ ...item, name });
  return templateSchema(kind === "resourceTemplates" ? name : "");
}

/** Where an item departs from the specification in a way that stricter clients refuse. */
export function itemProblems(kind: keyof Listings, item: JsonObject): string[] {
  const problems: string[] = [];
  const expect = (field: string, what: string, holds: (value: unknown) => boolean): void => {
    if (field in item && !holds(item[field])) {
      problems.push(`its ${field} is ${JSON.stringify(item[field]).slice(0, 40)}, not ${what}`);
    }
  };
  for (const field of ["name", "title", "description", "mimeType"]) {
    expect(field, "a string", (value) => typeof value === "string");
  }
  for (const field of ["annotations", "inputSchema", "outputSchema"]) {
    expect(field, "an object", isObject);
  }
  if (kind === "prompts") expect("arguments", "a list", Array.isArray);
  if (!("name" in (kind === "skills" ? frontmatterOf(item) : item))) {
    problems.push("it has no name");
  }
  if (kind === "skills" && !Array.isArray(item.resources) && item.resources !== "dynamic") {
    problems.push('its resources is neither a list nor "dynamic"');
  }
  if (kind === "tools" && !("inputSchema" in item)) problems.push("it has no inputSchema");
  if (kind === "tools" && isObject(item.inputSchema) && item.inputSchema.type !== "object") {
    problems.push('its inputSchema.type is not "object"');
  }
  return problems;
}
