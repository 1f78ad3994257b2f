/** The content of a request, a result or a model's turn, in a few words. */
import { isObject, type JsonObject } from "../protocol/json.ts";
import { CLIENT_INFO_KEY, SERVER_INFO_KEY, VERSION_KEY } from "../protocol/meta.ts";
import { createdTask, isTask } from "../protocol/tasks.ts";
import type { ModelRequestEvent } from "../trace/event.ts";
import { plural } from "./text.ts";

export const LONGEST_DETAIL = 400;
const LISTS = Object.entries({
  tools: "tool",
  resources: "resource",
  resourceTemplates: "template",
  prompts: "prompt",
  skills: "skill",
});

export function compact(value: unknown): string {
  if (value === undefined || isObject(value) && Object.keys(value).length === 0) return "";
  return JSON.stringify(
    value,
    (_key, item) =>
      typeof item === "string"
        ? item.slice(0, LONGEST_DETAIL)
        : Array.isArray(item)
        ? item.slice(0, 50)
        : item,
  );
}

export function joined(...parts: unknown[]): string {
  return parts.filter((part) => typeof part === "string" && part !== "").join(" · ");
}

function identity(info: unknown): string {
  return isObject(info)
    ? [info.name, info.version].filter((part) => typeof part === "string").join(" ")
    : "";
}

export function summarizeParams(method: string, params: JsonObject): string {
  const { _meta, name, uri, arguments: args, requestState: _state, ...rest } = params;
  const meta = isObject(_meta) ? _meta : {};
  if (method === "initialize") return joined(params.protocolVersion, identity(params.clientInfo));
  if (method === "server/discover") {
    return joined(
      meta[VERSION_KEY],
      identity(meta[CLIENT_INFO_KEY]),
    );
  }
  if (method === "elicitation/create") return joined(params.message, params.url);
  if (method.startsWith("tasks/")) {
    const { taskId, ...others } = rest;
    return joined(taskId, compact(others));
  }
  return [name, uri, compact(args), compact(rest)].filter((part) => typeof part === "string").join(
    " ",
  );
}

function summarizeBlock(block: unknown): string {
  if (!isObject(block)) return compact(block);
  return typeof block.text === "string"
    ? block.text.slice(0, LONGEST_DETAIL)
    : `[${joined(block.type, block.mimeType, block.uri)}]`;
}

export function summarizeResult(result: JsonObject): string {
  const { _meta, resultType, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  if (resultType === "input_required") {
    const asked = isObject(result.inputRequests)
      ? Object.values(result.inputRequests).filter(isObject)
      : [];
    return `needs input: ${
      joined(...asked.map(({ method, params }) => isObject(params) && params.message || method))
    }`;
  }
  const task = isTask(result) ? result : createdTask(result);
  if (task) {
    const outcome = isObject(task.result) ? summarizeResult(task.result) : task.statusMessage;
    return joined(`task ${task.status}`, outcome, task.taskId);
  }
  if (isObject(result.capabilities)) {
    const info = result.serverInfo ??
      (isObject(_meta) && _meta[SERVER_INFO_KEY]);
    const versions = [result.protocolVersion ?? result.supportedVersions].flat().filter((one) =>
      typeof one === "string"
    );
    return joined(
      versions.join(", "),
      identity(info),
      Object.keys(result.capabilities).join(", "),
    );
  }
  for (const [key, noun] of LISTS) {
    const items = result[key];
    if (!Array.isArray(items)) continue;
    const names = items.slice(0, 30).filter(isObject).map(({ name }) => name).filter((name) =>
      typeof name === "string"
    );
    return joined(
      plural(items.length, noun),
      typeof result.nextCursor === "string" && "more to come",
      names.join(", "),
    );
  }
  if (result.structuredContent !== undefined) return compact(result.structuredContent);
  const blocks = result.content ?? result.contents;
  return Array.isArray(blocks) ? blocks.slice(0, 20).map(summarizeBlock).join(" ") : compact(rest);
}

export function summarizeModelRequest({ messages, tools }: ModelRequestEvent): string {
  const questions = messages.flatMap((message) =>
    message.role === "user" ? [compact(message.text)] : []
  );
  const results = messages.flatMap((message) => message.role === "tool" ? [message.name] : []);
  return joined(
    results.length > 0 && `result of ${results.join(", ")}`,
    ...questions,
    tools && plural(tools.length, "tool"),
  );
}
