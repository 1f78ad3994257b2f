import { Failure } from "../../failure.ts";

/** Authorization failed, whatever the reason. */
export class OAuthFailure extends Failure {}

export function unauthorized(message: string, hint: string, details?: string[]): OAuthFailure {
  return new OAuthFailure("unauthorized", message, { hint, details });
}
