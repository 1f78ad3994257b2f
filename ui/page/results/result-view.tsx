import type { VNode } from "preact";
import type { JsonObject } from "../../../protocol/json.ts";
import { JsonTree } from "./json-tree.tsx";

export interface ResultProps {
  method: "tools/call" | "resources/read" | "prompts/get";
  /** As the server sent it, so any part may be missing or wrong. */
  result: JsonObject;
  /** Without it, a linked resource is shown and cannot be read. */
  onReadResource?(uri: string): void;
}

export function ResultView({ result }: ResultProps): VNode {
  return <JsonTree value={result} />;
}
