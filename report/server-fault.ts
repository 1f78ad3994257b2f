/** The detail of an error that a hosted tool kept from its caller. */
import { indent } from "./text.ts";

export function detailOf(error: unknown): string {
  // Not `Deno.inspect`: an error's other fields often hold the request, with its credentials.
  if (!(error instanceof Error)) return typeof error === "string" ? error : Deno.inspect(error);
  const cause = error.cause instanceof Error ? `\nCaused by ${error.cause}` : "";
  return (error.stack ?? String(error)) + cause;
}

export function faultText(reference: string | undefined, subject: string, error: unknown): string {
  const where = reference ? `, reference ${reference}` : "";
  return `${subject} failed${where}:\n${indent(detailOf(error), "  ")}`;
}
