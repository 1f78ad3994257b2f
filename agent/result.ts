/** Turns a tool's result into what a model reads. */
import { contentOf } from "../client/content.ts";
import { isExactNumber, isObject, type JsonObject } from "../protocol/json.ts";
import type { ToolMessage } from "../trace/conversation.ts";

export const DEFAULT_MAX_RESULT = 50_000;
const MAX_IMAGES = 8;
const MAX_IMAGE_BASE64 = 10 * 1024 * 1024;

export type ModelContent = Pick<ToolMessage, "text" | "images" | "isError">;

export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const kept = text.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
  return `${kept}\n[truncated: ${text.length - kept.length} of ${text.length} characters are cut]`;
}

/** JSON text with its letters written out, and a space for each escaped line break or tab. */
export function unescaped(text: string): string {
  return text.replace(
    /\\u([\da-f]{4})|\\[nrt]/gi,
    (_, code) => code ? String.fromCharCode(parseInt(code, 16)) : " ",
  );
}

/** Words as they stand in prose and in JSON text alike. */
function wordsIn(text: string): Set<string> {
  return new Set(
    unescaped(text).replace(/(?<=\d)\.0\b/g, "").toLowerCase().match(/[\p{L}\p{N}]+/gu),
  );
}

function valuesIn(value: unknown): string {
  if (isExactNumber(value)) return value.rawJSON;
  if (typeof value !== "object") return String(value);
  return Object.values(value ?? {}).map(valuesIn).join(" ");
}

/**
 * A server often says the same thing twice, as structured content and as text. The JSON stands in
 * for text that only repeats it, and longer text that holds all its values stands in for the JSON.
 */
function withStructured(texts: string[], structured: unknown, limit: number): string[] {
  const json = JSON.stringify(structured);
  const others = texts.filter((text) => text !== json);
  if (others.length === 0) return [json];
  // What lies far beyond the cut is never read, so it need not be compared.
  const jsonWords = wordsIn(json.slice(0, 4 * limit));
  const novel = others.filter((text) => !wordsIn(text.slice(0, 2 * limit)).isSubsetOf(jsonWords));
  const prose = novel.join("\n");
  if (!prose) return [json];
  // A remark must not be lost behind JSON that fills the limit.
  if (prose.length <= json.length) return json.length > limit ? [prose, json] : [json, prose];
  const values = wordsIn(valuesIn(structured).slice(0, limit));
  return values.isSubsetOf(wordsIn(prose.slice(0, 4 * limit))) ? [prose] : [json, prose];
}

function describe(block: JsonObject): string {
  const { type, text, resource, name, uri, description, mimeType } = block;
  if (typeof text === "string") return text;
  if (isObject(resource)) return describe({ type, ...resource });
  const facts = [name, uri, mimeType, description].filter((fact) => typeof fact === "string");
  return `[${String(type)}${facts.length > 0 ? `: ${facts.join(", ")}` : ""}]`;
}

/** `limit` is in characters. Content that no model takes, such as audio, is named in its place. */
export function modelContentOf(result: JsonObject, limit: number): ModelContent {
  const images: NonNullable<ModelContent["images"]> = [];
  let texts = contentOf(result).map((block) => {
    const { type, data, mimeType } = block;
    if (type !== "image" || typeof data !== "string") return describe(block);
    if (images.length === MAX_IMAGES || data.length > MAX_IMAGE_BASE64) {
      return "[image: left out, because the result's images are too many or too large]";
    }
    images.push({ mimeType: String(mimeType), data });
    return describe(block);
  });
  const structured = result.structuredContent ?? undefined;
  if (structured !== undefined) texts = withStructured(texts, structured, limit);
  return {
    text: cut(texts.join("\n"), limit).toWellFormed() || "[no content]",
    ...(images.length > 0 && { images }),
    isError: result.isError === true,
  };
}
