import {
  asText,
  isObject,
  type JsonObject,
  objectsOf,
  sameJson,
  tryParseJson,
} from "../protocol/json.ts";

/** The fields that each known type of content must have, as strings. */
const CONTENT_FIELDS = new Map([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["audio", ["data", "mimeType"]],
  ["resource_link", ["uri"]],
  ["resource", []],
]);

/** The fields of a result that are about it, and are not what it has to say. */
const ENVELOPE = ["_meta", "isError", "resultType", "ttlMs", "cacheScope"];

/** The content blocks of a tool's result, or a resource's contents in the same form. */
export function contentOf(result: JsonObject): JsonObject[] {
  return [
    ...objectsOf(result.content),
    ...objectsOf(result.contents).map((resource) => ({ type: "resource", resource })),
  ];
}

/** A prompt's messages, each with its one block. */
export function messagesOf(result: JsonObject): { role: string; block: JsonObject }[] {
  return objectsOf(result.messages).flatMap(({ role, content }) =>
    objectsOf([content].flat()).map((block) => ({ role: asText(role), block }))
  );
}

export function blockText(block: JsonObject): string | undefined {
  const { text } = isObject(block.resource) ? block.resource : block;
  return typeof text === "string" ? text : undefined;
}

export function blockBinary(block: JsonObject): { mimeType: string; data: string } | undefined {
  const source = isObject(block.resource) ? block.resource : block;
  const data = source.blob ?? (CONTENT_FIELDS.has(asText(block.type)) ? source.data : undefined);
  if (typeof data !== "string") return undefined;
  return { mimeType: asText(source.mimeType ?? "application/octet-stream"), data };
}

export function blockUri(block: JsonObject): string {
  const { uri } = isObject(block.resource) ? block.resource : block;
  return typeof uri === "string" ? uri : "";
}

export function decodedSize(base64: string): number {
  const padding = base64.endsWith("==") ? 2 : Number(base64.endsWith("="));
  return Math.floor((base64.length - padding) * 0.75);
}

export function isEmptyResult({ content, contents, messages, ...rest }: JsonObject): boolean {
  return [content ?? contents ?? messages ?? []].flat().length === 0 &&
    Object.keys(rest).every((key) => ENVELOPE.includes(key));
}

/** Whether structured content only repeats the blocks or their text, bare or under its one key. */
export function repeatsContent(structured: unknown, blocks: JsonObject[]): boolean {
  if (blocks.length === 0) return false;
  const values = isObject(structured) ? Object.values(structured) : [];
  const texts = blocks.flatMap((block) => blockText(block) ?? []);
  const parsed = texts.map((text) => tryParseJson(text) ?? text);
  return [structured, ...values.length === 1 ? values : []].some((form) =>
    sameJson([form].flat(), blocks) ||
    [...texts, ...parsed, texts, parsed].some((candidate) => sameJson(form, candidate))
  );
}

/** All the text of a tool's result, a resource or a prompt. */
export function textOf(result: JsonObject): string {
  const blocks = [...contentOf(result), ...messagesOf(result).map(({ block }) => block)];
  return blocks.flatMap((block) => blockText(block) ?? []).join("\n");
}

/** A result's `structuredContent`, or else the JSON in its text. Several texts make a list. */
export function structuredOf(result: JsonObject): unknown {
  if (result.structuredContent !== undefined) return result.structuredContent;
  const values = contentOf(result).flatMap((block) => blockText(block) ?? []).map(tryParseJson);
  if (values.includes(undefined)) return undefined;
  return values.length > 1 ? values : values[0];
}

/** Where a tool's result departs from the specification, though it can still be shown. */
export function contentProblems(result: JsonObject): string[] {
  if (!Array.isArray(result.content)) return ['it has no "content" list'];
  return result.content.flatMap((block, index) => blockProblems(block, `content.${index}`));
}

/** The same for one block, which the messages call `name`. */
export function blockProblems(block: unknown, name: string): string[] {
  if (!isObject(block)) return [`${name} is not an object: ${JSON.stringify(block).slice(0, 200)}`];
  const fields = CONTENT_FIELDS.get(asText(block.type));
  if (!fields) return [`${name} has the unknown type ${JSON.stringify(block.type)}`];
  return fields.filter((field) => typeof block[field] !== "string")
    .map((field) => `${name}.${field} is not a string`);
}
