import {
  blockBinary,
  blockText,
  blockUri,
  contentOf,
  decodedSize,
  isEmptyResult,
  messagesOf,
  repeatsContent,
} from "../client/content.ts";
import { isObject, type JsonObject, tryParseJson } from "../protocol/json.ts";
import { prettyJson } from "./json.ts";
import type { TextStyle } from "./text-style.ts";
import { byteSize, escapeControls, indent, oneLine } from "./text.ts";

/** The JSON in a text that is one dense line. Text that someone laid out is left as it is. */
function denseJson(text: string): unknown {
  return /^[[{]/.test(text) && !text.includes("\n") ? tryParseJson(text) : undefined;
}

function label(style: TextStyle, ...facts: unknown[]): string {
  return style.paint.dim(
    `[${oneLine(facts.filter((fact) => typeof fact === "string" && fact).join(" · "), 300)}]`,
  );
}

function sizeOf(base64: string): string {
  return byteSize(decodedSize(base64));
}

function renderBlock(block: JsonObject, isAlone: boolean, style: TextStyle): string {
  const text = blockText(block);
  const binary = blockBinary(block);
  if (binary) {
    return label(style, block.type, blockUri(block), binary.mimeType, sizeOf(binary.data));
  }
  if (block.type === "resource_link") {
    return label(
      style,
      "link",
      blockUri(block),
      block.title ?? block.name,
      block.mimeType,
      block.description,
    );
  }
  if (text === undefined || !["text", "resource"].includes(String(block.type))) {
    return prettyJson(block, style);
  }
  const json = block.type === "text" ? denseJson(text) : undefined;
  const body = json === undefined
    ? escapeControls(text).replace(/\n$/, "")
    : prettyJson(json, style);
  return block.type === "resource" && !isAlone
    ? `${label(style, "resource", blockUri(block))}\n${body}`
    : body;
}

/** Base64 that a content block holds too is shown by its size. */
function withoutBinaries(value: unknown, binaries: Set<string>): unknown {
  if (binaries.size === 0) return value;
  if (typeof value === "string") return value && binaries.has(value) ? `[${sizeOf(value)}]` : value;
  if (Array.isArray(value)) return value.map((item) => withoutBinaries(item, binaries));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withoutBinaries(item, binaries)]),
  );
}

/** A tool's result, or a resource's contents. */
export function renderResult(result: JsonObject, style: TextStyle): string {
  const blocks = contentOf(result);
  const isAlone = blocks.length === 1 && "contents" in result;
  const parts = blocks.map((block) => renderBlock(block, isAlone, style));
  const { structuredContent } = result;
  if (structuredContent !== undefined) {
    const binaries = new Set(blocks.flatMap((block) => blockBinary(block)?.data ?? []));
    const shown = prettyJson(withoutBinaries(structuredContent, binaries), style);
    if (!parts.includes(shown) && !repeatsContent(structuredContent, blocks)) parts.push(shown);
  }
  // What a server put in the wrong place is still what it has to say.
  return parts.length > 0 || isEmptyResult(result) ? parts.join("\n") : prettyJson(result, style);
}

export function renderPrompt(result: JsonObject, style: TextStyle): string {
  return messagesOf(result).map(({ role, block }) =>
    `${style.paint.bold(`${oneLine(role)}:`)}\n${indent(renderBlock(block, false, style), "  ")}`
  ).join("\n\n");
}
