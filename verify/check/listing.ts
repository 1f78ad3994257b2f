/** Lists what a server offers, and reports what goes wrong on the way in place of failing. */
import { itemProblems, type Listings } from "../../client/catalog.ts";
import { listAll } from "../../client/listing.ts";
import { Failure } from "../../failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { LISTINGS } from "../../protocol/methods.ts";
import { shown } from "../../schema/keywords.ts";
import type { Fault } from "../../transport/transport.ts";
import type { CheckedServer, Reply } from "./checked-server.ts";
import { checkEnvelope } from "./results.ts";
import { MILD } from "./rules.ts";
import { specProblems } from "./spec-schemas.ts";

const SPEC_TYPES = {
  tools: "Tool",
  resources: "Resource",
  resourceTemplates: "ResourceTemplate",
  prompts: "Prompt",
} as const;
type CoreKind = keyof typeof SPEC_TYPES;

/** Pages in a row with nothing new, after which a list is taken to have no end. */
const IDLE_PAGES = 100;

function reportFailure(
  server: CheckedServer,
  kind: CoreKind,
  reply: Exclude<Reply, { kind: "result" }>,
  cursor: unknown,
): void {
  const { method, capability } = LISTINGS[kind];
  // Many servers with resources have no templates, and no method to say so.
  const isOptional = kind === "resourceTemplates";
  if (reply.kind === "inconclusive") {
    if (reply.failure) throw reply.failure;
  } else if (cursor !== undefined) {
    server.report("broken-paging", method, `Its own cursor ${shown(cursor)} got ${reply.text}`);
  } else if (
    !(isOptional && reply.kind === "refused" && reply.error.code === ErrorCode.methodNotFound)
  ) {
    const message = `The server declares "${capability}", but ${method} got ${reply.text}`;
    server.report("broken-capability", method, message, isOptional ? MILD : {});
  }
}

function checkItems(server: CheckedServer, kind: CoreKind, items: JsonObject[]): void {
  const { key, noun } = LISTINGS[kind];
  for (const item of items) {
    const subject = `${noun} ${item[key]}`;
    // The client has reported the plainer problems already.
    const problems = itemProblems(kind, item).length > 0
      ? []
      : specProblems(SPEC_TYPES[kind], item);
    for (const problem of problems.filter((text) => !text.startsWith("inputSchema."))) {
      server.report("invalid-item", subject, `The ${subject} is faulty at ${problem}.`);
    }
    if (kind !== "tools") continue;
    server.session.isCallable(item as Listings["tools"][number]);
    if (
      server.era === "legacy" && isObject(item.outputSchema) && item.outputSchema.type !== "object"
    ) {
      server.report(
        "invalid-item",
        subject,
        `Its outputSchema.type is not "object", as it must be before 2026-07-28.`,
      );
    }
  }
}

/** Gives nothing for a list that could not be had. */
export async function listChecked<Kind extends CoreKind>(
  server: CheckedServer,
  kind: Kind,
): Promise<Listings[Kind] | undefined> {
  const { method, capability, key } = LISTINGS[kind];
  const isDeclared = Boolean(server.session.capabilities[capability]);
  // Forgetting to declare tools is common enough to be looked for.
  if (!isDeclared && kind !== "tools") return [];
  const isOptional = !isDeclared || server.ignoresRequests && kind === "resourceTemplates";
  const timeoutMs = isOptional
    ? server.optionalMs
    : kind === "tools"
    ? server.toolsMs
    : server.promisedMs;
  const names = new Set<unknown>();
  let [pages, idlePages, isWhole] = [0, 0, true];

  async function fetchPage(params: JsonObject): Promise<JsonObject> {
    const began = performance.now();
    const reply = await server.request(method, params, timeoutMs);
    if (reply.kind !== "result") {
      if (isDeclared) reportFailure(server, kind, reply, params.cursor);
      isWhole = !isDeclared;
      if (reply.kind === "silent" && kind === "tools") server.ignoresRequests = true;
      return { [kind]: [] };
    }
    if (pages++ === 0 && kind === "tools") server.tookMs(performance.now() - began);
    const { [kind]: listed, nextCursor } = reply.result;
    if (!isDeclared && !Array.isArray(listed)) return { [kind]: [] };
    checkEnvelope(server, method, reply.result);
    if (nextCursor !== undefined && typeof nextCursor !== "string") {
      server.report(
        "broken-paging",
        method,
        `Its nextCursor is ${
          shown(nextCursor)
        }, not a string, and the official client refuses that.`,
      );
    }
    const known = names.size;
    for (const item of Array.isArray(listed) ? listed : []) names.add(item?.[key]);
    idlePages = names.size > known ? 0 : idlePages + 1;
    if (idlePages < IDLE_PAGES) return reply.result;
    server.report(
      "broken-paging",
      method,
      `It gave ${IDLE_PAGES} pages in a row with nothing new, and still a nextCursor.`,
    );
    return { [kind]: [] };
  }

  try {
    const faults: Fault[] = [];
    const items = await listAll(kind, fetchPage, (fault) => faults.push(fault));
    // Pages that never end repeat their items, which is no fault of its own.
    const isEndless = idlePages >= IDLE_PAGES ||
      faults.some(({ rule }) => rule === "broken-paging");
    for (const { rule, subject, message } of faults) {
      if (rule !== "duplicate-name" || !isEndless) server.report(rule, subject, message);
    }
    if (!isDeclared && items.length > 0) {
      server.report(
        "broken-capability",
        method,
        'The server has tools, but does not declare the "tools" capability.',
      );
    }
    checkItems(server, kind, items);
    return isWhole || items.length > 0 ? items : undefined;
  } catch (failure) {
    if (!(failure instanceof Failure && failure.code === "protocol")) throw failure;
    server.report(pages > 1 ? "broken-paging" : "invalid-result", method, failure.message);
  }
}
