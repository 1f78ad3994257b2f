/** Decides what a result consists of, and in which views each part can be shown. */
import {
  blockBinary,
  blockProblems,
  blockText,
  blockUri,
  isEmptyResult,
  repeatsContent,
} from "../../../client/content.ts";
import { asText, isObject, jsonIn, type JsonObject, sameJson } from "../../../protocol/json.ts";
import { MAX_MARKDOWN_LENGTH } from "./markdown.tsx";
import { type Records, recordsIn, suitsTable } from "./records.ts";

export type Method = "tools/call" | "resources/read" | "prompts/get";

/** A part is read only when it is shown. */
export type Source =
  /** `name` is where it is in the result. */
  | { block: unknown; name: string; role?: string }
  | { value: unknown; label: string; problem?: string };

export type View = "table" | "json" | "markdown" | "text" | "image" | "audio" | "file" | "link";

export interface Part {
  /** The best comes first. */
  views: [View, ...View[]];
  /** Its type, as the specification calls it. */
  label: string;
  uri?: string;
  mimeType?: string;
  problem?: string;
  text?: string;
  base64?: string;
  json?: unknown;
  records?: Records;
}

const LISTS = { "tools/call": "content", "resources/read": "contents", "prompts/get": "messages" };
const MARKDOWN_SAMPLE = 20_000;
/** Code and logs seldom have these. */
const SURE_MARKDOWN = [
  /^```/m,
  /^\|? ?:?-{3,}:? ?\|[-:| ]*$/m,
  /(?:^|\s)\*\*\w[^*\n]{0,200}\*\*(?!\w)/,
  /(?:^|[\s!])\[[^[\]\n]{1,200}\]\(https?:/,
  /^#{2,4} \S.{0,200}\n\n/m,
];
const LIKELY_MARKDOWN = [/^#{1,6} \S/m, /^ {0,8}(?:[-*]|\d{1,3}\.) \S/m, /`[^`\n]{1,200}`/, /^> /m];
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml|toml|javascript)$/;

function blockSources(method: Method, item: unknown, name: string): Source[] {
  if (method === "tools/call" || !isObject(item)) return [{ block: item, name }];
  if (method === "resources/read") return [{ block: { type: "resource", resource: item }, name }];
  const blocks = [item.content ?? null].flat();
  return blocks.map((block) => ({
    block,
    name: `${name}.content`,
    role: asText(item.role) || "no role",
  }));
}

/** Some SDKs send a list as one block of JSON for each item. As one value, it can be a table. */
function isListOf(structured: unknown, blocks: unknown[]): boolean {
  const list = isObject(structured) ? Object.values(structured)[0] : structured;
  return Array.isArray(list) && list.length > 1 && list.length === blocks.length &&
    blocks.every((block, at) =>
      isObject(block) && block.type === "text" && sameJson(list[at], jsonIn(asText(block.text)))
    );
}

/** `isRepeated` says that `structuredContent` and the text say the same, and only one is a source. */
export function sourcesOf(
  method: Method,
  result: JsonObject,
): { sources: Source[]; isRepeated?: boolean } {
  const key = LISTS[method];
  const { [key]: list, structuredContent } = result;
  const items: unknown[] = Array.isArray(list) ? list : [];
  const sources = items.flatMap((item, index) => blockSources(method, item, `${key}.${index}`));
  if (
    !Array.isArray(list) && (list !== undefined || structuredContent === undefined) &&
    !isEmptyResult(result)
  ) {
    // What a server put in the wrong place is still what it has to say.
    return {
      sources: [{ value: result, label: "result", problem: `The result has no "${key}" list.` }],
    };
  }
  if (structuredContent === undefined) {
    return {
      sources: sources.length > 0 || isEmptyResult(result)
        ? sources
        : [{ value: result, label: "result" }],
    };
  }
  const structured = { value: structuredContent, label: "structuredContent" };
  if (!repeatsContent(structuredContent, items.filter(isObject))) {
    return { sources: [...sources, structured] };
  }
  return { sources: isListOf(structuredContent, items) ? [structured] : sources, isRepeated: true };
}

function valueViews(json: unknown): Pick<Part, "views" | "json" | "records"> {
  const records = recordsIn(json);
  if (!records) return { json, views: ["json"] };
  return { json, records, views: suitsTable(records) ? ["table", "json"] : ["json", "table"] };
}

function textViews(text: string, type: string): Pick<Part, "views" | "json" | "records"> {
  const json = jsonIn(text);
  if (json !== undefined) {
    const found = valueViews(json);
    return { ...found, views: [...found.views, "text"] };
  }
  if (type === "image/svg+xml") return { views: ["image", "text"] };
  if (text.length > MAX_MARKDOWN_LENGTH) return { views: ["text"] };
  if (/^text\/(?:x-)?markdown$/.test(type)) return { views: ["markdown", "text"] };
  if (type && type !== "text/plain") return { views: ["text"] };
  const sample = text.slice(0, MARKDOWN_SAMPLE);
  const [sure, likely] = [SURE_MARKDOWN, LIKELY_MARKDOWN].map((signs) =>
    signs.filter((sign) => sign.test(sample)).length
  );
  const isMarkdown = sure! > 0 || likely! > 1 && /^# .*\n\n/.test(sample);
  if (isMarkdown && !type) return { views: ["markdown", "text"] };
  return { views: sure || likely ? ["text", "markdown"] : ["text"] };
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    return Uint8Array.fromBase64(base64);
  } catch {
    return undefined;
  }
}

function decodedText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A MIME type without its parameters. It is empty for anything that is not one. */
export function essenceOf(mimeType: string = ""): string {
  return /^\s*([\w.+-]+\/[\w.+-]+)\s*(?:;|$)/.exec(mimeType)?.[1]?.toLowerCase() ?? "";
}

export function partOf(source: Source): Part {
  if ("value" in source) {
    return { label: source.label, problem: source.problem, ...valueViews(source.value) };
  }
  const { block, name } = source;
  const malformed = (problems: string[]): Part => ({
    label: isObject(block) && typeof block.type === "string" ? block.type : "unknown",
    problem: `${problems.join(", and ")}.`,
    views: ["json"],
    json: block,
  });
  const problems = blockProblems(block, name);
  if (problems.length > 0 || !isObject(block)) return malformed(problems);

  const { mimeType } = isObject(block.resource) ? block.resource : block;
  const about = {
    label: asText(block.type),
    uri: blockUri(block),
    mimeType: asText(mimeType ?? ""),
  };
  const type = essenceOf(about.mimeType);
  if (block.type === "resource_link") return { ...about, views: ["link"], json: block };
  const base64 = block.type === "text" ? undefined : blockBinary(block)?.data;
  if (base64 === undefined) {
    const text = blockText(block);
    if (text === undefined) return malformed([`${name} has neither "text" nor "blob"`]);
    return { ...about, text, ...textViews(text, type) };
  }
  const bytes = bytesOf(base64);
  if (!bytes) return malformed([`The data of ${name} is not base64`]);
  const text = TEXT_TYPE.test(type) ? decodedText(bytes) : undefined;
  if (text !== undefined) return { ...about, base64, text, ...textViews(text, type) };
  const medium = (["image", "audio"] as const).find((one) =>
    block.type === one || type.startsWith(`${one}/`)
  );
  return { ...about, base64, views: [medium ?? "file"] };
}
