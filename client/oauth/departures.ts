/** The departures from the specification that `--oauth-lenient` accepts, and no others. */
import type { AuthorizationServerMetadata } from "@modelcontextprotocol/client";
import { unauthorized } from "./failures.ts";

const TENANT = "{tenantid}";
const GUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The one path segment in which two addresses of the same origin differ, a final slash aside. */
function differingSegment(one: string, other: string): [string, string] | undefined {
  const partsOf = (address: string): string[] => address.replace(/\/$/, "").split("/");
  const [ones, others] = [partsOf(one), partsOf(other)];
  const [place, ...more] = ones.flatMap((part, index) => part === others[index] ? [] : [index]);
  const isInPath = place !== undefined && place > 2;
  if (!isInPath || more.length > 0 || ones.length !== others.length) return undefined;
  return [ones[place]!, others[place]!];
}

function issuerDeparture(listed: string, named: string): string | undefined {
  if (named === `${listed}/`) return "an extra final slash";
  const [ours = "", theirs = ""] = differingSegment(listed, named) ?? [];
  const isTenant = theirs === TENANT || GUID.test(theirs) && !GUID.test(ours);
  return isTenant ? `"${theirs}" in place of "${ours}"` : undefined;
}

/** RFC 8414, section 3.3. Gives the departure that was accepted, if there is one. */
export function checkIssuer(listed: string, named: string, isLenient: boolean): string | undefined {
  // A URL library adds this slash to many a server's list, and the SDK accepts it too.
  if (listed === named || listed === `${named}/`) return undefined;
  const departure = issuerDeparture(listed, named);
  if (departure && isLenient) return departure;
  const isElsewhere = URL.parse(named)?.origin !== new URL(listed).origin;
  const difference = departure ?? (isElsewhere ? "another origin" : "another path");
  const rule =
    "Its issuer must be exactly the address that the server lists in authorization_servers";
  throw unauthorized(
    `The metadata of ${listed} is not its own: it names the issuer ${named}, which has ${difference}.`,
    departure ? `${rule}. Correct that list, or accept this with --oauth-lenient.` : `${rule}.`,
  );
}

/** Whether the `iss` of a sign-in is the issuer `named`, with its tenant filled in. */
export function isTenantOf(named: string, iss: string): boolean {
  return differingSegment(named, iss)?.[0] === TENANT;
}

/** An issuer that ignores PKCE would give a token to anyone who sees the code. */
export function checkPkce(metadata: AuthorizationServerMetadata, isLenient: boolean): void {
  const { issuer, code_challenge_methods_supported: methods } = metadata;
  if (methods ? methods.includes("S256") : isLenient) return;
  throw methods
    ? unauthorized(
      `${issuer} does not offer PKCE with S256: its code_challenge_methods_supported is [${methods}].`,
      "Turn S256 on there, or send a token with -H 'Authorization: Bearer …'.",
    )
    : unauthorized(
      `${issuer} does not say that it supports PKCE: its metadata has no code_challenge_methods_supported.`,
      "MCP requires a client to refuse such a server. If it does support PKCE, as Entra and Cognito do, add --oauth-lenient.",
    );
}

/**
 * RFC 7523, section 3. A server chooses its issuer, and must not draw a JWT that is meant for
 * another. An audience that is no web address is a name on which the two have agreed.
 */
export function checkAudience(audiences: string[], metadata: AuthorizationServerMetadata): void {
  const { issuer, token_endpoint: endpoint } = metadata;
  const isElsewhere = (audience: string): boolean =>
    /^https?:/i.test(audience) &&
    [issuer, endpoint].every((own) => URL.parse(own)?.origin !== URL.parse(audience)?.origin);
  if (audiences.length === 0 || !audiences.every(isElsewhere)) return;
  throw unauthorized(
    `The JWT is meant for ${audiences.join(", ")}, but the server names the issuer ${issuer}.`,
    "Get a JWT with that issuer as its audience. If the issuer is to have this one, add --oauth-lenient.",
  );
}
