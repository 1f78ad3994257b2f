/** Reports what is wrong with a result. */
import type { SpecTypeName } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../protocol/json.ts";
import type { CheckedServer } from "./checked-server.ts";
import { specProblems } from "./spec-schemas.ts";

const CACHED = /\/(?:list|read)$/;

/** Reports what 2026-07-28 demands of every result. */
export function checkEnvelope(server: CheckedServer, method: string, result: JsonObject): void {
  if (server.era !== "modern") return;
  const { resultType, ttlMs, cacheScope } = result;
  const faulty = Object.entries({
    resultType: typeof resultType !== "string",
    ttlMs: CACHED.test(method) && !(typeof ttlMs === "number" && ttlMs >= 0),
    cacheScope: CACHED.test(method) && cacheScope !== "public" && cacheScope !== "private",
  }).filter(([, isFaulty]) => isFaulty).map(([field]) => field);
  if (faulty.length === 0) return;
  server.report(
    "missing-result-field",
    method,
    `Its result has no valid ${faulty.join(" or ")}, which 2026-07-28 demands.`,
  );
}

export function checkResult(
  server: CheckedServer,
  subject: string,
  method: string,
  type: SpecTypeName,
  result: JsonObject,
): void {
  checkEnvelope(server, method, result);
  for (const problem of specProblems(type, result)) {
    server.report("invalid-result", subject, `The result of ${method} is faulty at ${problem}.`);
  }
}
