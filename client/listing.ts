import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { ErrorCode } from "../protocol/jsonrpc.ts";
import { LISTINGS, MAX_PAGES } from "../protocol/methods.ts";
import { offersSkills } from "../protocol/skills.ts";
import { quote, SEE_TRACE } from "../transport/failures.ts";
import type { Fault } from "../transport/transport.ts";
import { itemProblems, type Listings } from "./catalog.ts";
import { RpcFailure } from "./failures.ts";

/** The result, if it has the list that its method must give. */
export function withList(name: string, method: string, result: JsonObject): JsonObject {
  if (Array.isArray(result[name])) return result;
  const message = `The reply to ${method} has no list called "${name}".`;
  throw new Failure("protocol", message, { hint: SEE_TRACE });
}

/** Every item of a listing, however many pages it takes. */
export async function listAll<Kind extends keyof Listings>(
  kind: Kind,
  fetchPage: (params: JsonObject) => Promise<JsonObject>,
  onFault: (fault: Fault) => void,
): Promise<Listings[Kind]> {
  const { method, key, noun } = LISTINGS[kind];
  const items: JsonObject[] = [];
  const names = new Set<string>();
  const cursors = new Set<unknown>();
  for (let params: JsonObject = {};;) {
    const page = await fetchPage(params);
    const listed = page[kind] === null ? [] : withList(kind, method, page)[kind] as unknown[];
    if (page[kind] === null) {
      const message = `${method} gave null in place of an empty list.`;
      onFault({ rule: "invalid-result", subject: method, message });
    }
    const cursor = page.nextCursor;
    const loops = cursors.has(JSON.stringify(cursor));
    for (const item of listed) {
      const name = isObject(item) ? item[key] : undefined;
      if (!isObject(item) || typeof name !== "string") {
        const message = `A ${noun} has no ${key}, and is left out: ${quote(JSON.stringify(item))}.`;
        onFault({ rule: "invalid-item", subject: method, message });
      } else if (!(loops && names.has(name))) {
        const subject = `${noun} ${name}`;
        const fault = (rule: Fault["rule"], problem: string): void =>
          onFault({ rule, subject, message: `The ${subject} is faulty: ${problem}.` });
        for (const problem of itemProblems(kind, item)) fault("invalid-item", problem);
        if (names.has(name)) fault("duplicate-name", "it is listed twice");
        names.add(name);
        items.push(item);
      }
    }
    if (loops) {
      const message = `${method} repeats the cursor ${
        JSON.stringify(cursor).slice(0, 80)
      }, so paging stopped. The list may be incomplete.`;
      onFault({ rule: "broken-paging", subject: method, message });
    }
    if (loops || cursor === undefined || cursor === null) return items as Listings[Kind];
    if (cursors.add(JSON.stringify(cursor)).size >= MAX_PAGES) {
      const message = `${method} has not ended after the limit of ${MAX_PAGES} pages.`;
      throw new Failure("protocol", message, { hint: "The last page must leave out nextCursor." });
    }
    params = { cursor };
  }
}

/** The items of a kind, or none if the server does not offer that kind. */
export async function listOffered<Kind extends keyof Listings>(
  kind: Kind,
  capabilities: JsonObject,
  fetchPage: (params: JsonObject) => Promise<JsonObject>,
  onFault: (fault: Fault) => void,
): Promise<Listings[Kind]> {
  const { method, capability } = LISTINGS[kind];
  const declares = (name: string): boolean => Boolean(capabilities[name]);
  // A server that declares nothing at all has usually just forgotten its tools.
  const isGuess = kind === "tools" && !["tools", "resources", "prompts"].some(declares);
  if (kind === "skills" ? !offersSkills(capabilities) : !declares(capability) && !isGuess) {
    return [];
  }
  const broken = (message: string): void =>
    onFault({ rule: "broken-capability", subject: method, message });
  try {
    const items = await listAll(kind, fetchPage, onFault);
    if (isGuess && items.length > 0) {
      broken('The server has tools, but does not declare the "tools" capability.');
    }
    return items;
  } catch (error) {
    if (
      !(error instanceof RpcFailure && (isGuess || error.error.code === ErrorCode.methodNotFound))
    ) {
      throw error;
    }
    // Many servers with resources have no templates, and no method to say so.
    if (!isGuess && kind !== "resourceTemplates") {
      broken(
        `The server declares "${
          kind === "skills" ? kind : capability
        }", but does not know ${method}.`,
      );
    }
    return [];
  }
}
