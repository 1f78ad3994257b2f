/** The JWTs that a user gives: a workload's for the JWT bearer grant, and an ID token. */
import { decodeJwt, type JWTPayload } from "jose";
import { usage } from "../../failure.ts";
import { readTextFile } from "../../system/text-file.ts";
import { checkAudience } from "./departures.ts";
import type { Issuer } from "./issuer.ts";
import type { OAuthOptions } from "./options.ts";

export function claimsOf(jwt: string): JWTPayload | undefined {
  try {
    return decodeJwt(jwt);
  } catch {
    return undefined;
  }
}

/** A file is read for each use, since a platform replaces the JWT in it before that runs out. */
export function readJwt(
  file: string | undefined,
  name: string,
  { variable, trace }: OAuthOptions,
): string | undefined {
  const jwt = (file === undefined ? variable(name) : readTextFile(file))?.trim();
  if (jwt === undefined) return undefined;
  trace.secrets.add(jwt);
  if (/^[\w.-]+$/.test(jwt) && claimsOf(jwt)) return jwt;
  throw usage(
    `${file ?? name} does not hold a JWT.`,
    "Give the token alone, on one line: three parts with dots between them.",
  );
}

export function workloadJwt(
  file: string | undefined,
  { metadata }: Issuer,
  options: OAuthOptions,
  isLenient: boolean,
): string {
  const jwt = readJwt(file, "MCP_JWT", options);
  if (!jwt) {
    throw usage("The JWT bearer grant needs a JWT.", "Set MCP_JWT, or give --jwt-file FILE.");
  }
  if (!isLenient) checkAudience([claimsOf(jwt)?.aud ?? []].flat(), metadata);
  return jwt;
}
