/** Holds what a server sent against the specification's own schemas, as the official client does. */
import { type SpecTypeName, specTypeSchemas } from "@modelcontextprotocol/client";
import type { TraceEvent } from "../../trace/event.ts";
import { isObject, type JsonObject, withDoubles } from "../../protocol/json.ts";
import type { Finding } from "../finding.ts";
import { finding } from "./rules.ts";
import type { CheckedServer } from "./checked-server.ts";

const CACHED = /\/(?:list|read)$/;

/** Each as "path: problem". */
export function specProblems(type: SpecTypeName, value: JsonObject): string[] {
  const { issues = [] } = specTypeSchemas[type]["~standard"].validate(withDoubles(value));
  return issues.slice(0, 5).map(({ path = [], message }) =>
    `${path.join(".")}: ${message.replace(/^Invalid input: /, "")}`
  );
}

/** What our client lets pass in a handshake, and the official one does not. */
export function handshakeFindings(event: TraceEvent): Finding[] {
  if (event.type !== "message" || event.from !== "server" || !isObject(event.message)) return [];
  const { result, error } = event.message;
  const problems = isObject(result) && "protocolVersion" in result
    ? specProblems("InitializeResult", result)
    : [];
  return [
    ...result !== undefined && error !== undefined
      ? [finding("invalid-message", "JSON-RPC", 'A reply has both "result" and "error".', {
        fix: "Leave out the one that does not apply, even if it is null.",
      })]
      : [],
    ...problems.map((problem) =>
      finding("invalid-result", "initialize", `Its result is faulty at ${problem}.`)
    ),
  ];
}

/** Reports what 2026-07-28 demands of every result. */
export function checkEnvelope(session: CheckedServer, method: string, result: JsonObject): void {
  if (session.era !== "modern") return;
  const { resultType, ttlMs, cacheScope } = result;
  const faulty = Object.entries({
    resultType: typeof resultType !== "string",
    ttlMs: CACHED.test(method) && !(typeof ttlMs === "number" && ttlMs >= 0),
    cacheScope: CACHED.test(method) && cacheScope !== "public" && cacheScope !== "private",
  }).filter(([, isFaulty]) => isFaulty).map(([field]) => field);
  if (faulty.length === 0) return;
  session.report(
    "missing-result-field",
    method,
    `Its result has no valid ${faulty.join(" or ")}, which 2026-07-28 demands.`,
  );
}

export function checkResult(
  session: CheckedServer,
  subject: string,
  method: string,
  type: SpecTypeName,
  result: JsonObject,
): void {
  checkEnvelope(session, method, result);
  for (const problem of specProblems(type, result)) {
    session.report("invalid-result", subject, `The result of ${method} is faulty at ${problem}.`);
  }
}
