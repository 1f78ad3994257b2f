/** Holds what a server sent against the specification's own schemas, as the official client does. */
import { type SpecTypeName, specTypeSchemas } from "@modelcontextprotocol/client";
import { isObject, type JsonObject, withDoubles } from "../../protocol/json.ts";
import type { TraceEvent } from "../../trace/event.ts";
import type { Finding } from "../finding.ts";
import { finding } from "./rules.ts";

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
