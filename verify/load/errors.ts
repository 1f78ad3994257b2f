/** Which of the four kinds an error is, and how it is shown. */
import type { Failure } from "../../failure.ts";
import { asText } from "../../protocol/json.ts";
import { cutBetweenWords, type Secrets } from "../../trace/secrets.ts";
import { HttpFailure } from "../../transport/failures.ts";
import { hiddenValues } from "../test/failure.ts";
import { StepFailure } from "../test/result.ts";
import type { ErrorKind } from "./result.ts";

const LONGEST_VALUE = 200;

/** An HTTP status with no MCP message, such as 429 or 500, belongs to the transport. */
export function kindOf(error: StepFailure | Failure): ErrorKind {
  if (error instanceof StepFailure) return error.evidence.kind ?? "expectation";
  const isStatus = error instanceof HttpFailure && error.status >= 300;
  return error.code === "protocol" && !isStatus ? "protocol" : "transport";
}

export function sampleOf(error: StepFailure | Failure, secrets: Secrets): string {
  const message = cutBetweenWords(secrets.redactText(error.message), 2 * LONGEST_VALUE);
  if (!(error instanceof StepFailure)) return message;
  const { expected, actual } = hiddenValues(error, secrets);
  const shown = (value: unknown): string => cutBetweenWords(asText(value), LONGEST_VALUE);
  if (actual === undefined) return message;
  if (error.evidence.kind === "tool") return shown(actual) || message;
  return expected === undefined
    ? `${message} It was ${shown(actual)}`
    : `${message} Expected ${shown(JSON.stringify(expected))}, got ${
      shown(JSON.stringify(actual))
    }`;
}
