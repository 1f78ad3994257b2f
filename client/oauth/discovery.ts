import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
} from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import { SEE_TRACE } from "../../transport/failures.ts";
import { assertSecure, type Channel, reasonOf } from "./channel.ts";
import { checkIssuer } from "./departures.ts";
import { unauthorized } from "./failures.ts";
import { endpointKey } from "./grant.ts";
import type { Allowances } from "./options.ts";

export interface IssuerFacts {
  /** Where its metadata is found, and the name under which its grants are stored. */
  url: string;
  metadata: AuthorizationServerMetadata;
  /** The SDK drops this field from an OpenID configuration. */
  revocationEndpoint?: string;
  /** It drops this one too. */
  dpopAlgorithms?: string[];
  isEntra: boolean;
  /** How `metadata.issuer` differs from `url`. */
  departure?: string;
}

/** Who issues tokens for a server, and under which name. */
export interface Discovery {
  issuer: IssuerFacts;
  /** Absent for a 2025-03-26 server, which has no resource metadata, and for one that names another. */
  resource?: string;
  scopes?: string;
  needsDpop?: boolean;
  dpopAlgorithms?: string[];
}

interface Described extends Omit<Discovery, "issuer"> {
  issuer?: string;
  /** Why there is no issuer. */
  problem?: string;
}

function missingMetadata(owner: string, reason: string): Failure {
  return unauthorized(
    `${owner} has no usable OAuth metadata: ${reason}.`,
    `Send a token with -H 'Authorization: Bearer …'. ${SEE_TRACE}`,
  );
}

/** Gives the reason where there is no metadata. */
async function readIssuer(
  listed: string,
  { fetchFn, steps }: Channel,
  isLenient: boolean,
): Promise<IssuerFacts | string> {
  // `checkIssuer` takes the place of the SDK's check, which cannot name a departure.
  const options = { fetchFn, skipIssuerValidation: true };
  const metadata = await discoverAuthorizationServerMetadata(listed, options).catch((error) => {
    if (error instanceof Failure) throw error;
    return reasonOf(error);
  }) ?? "nothing is at its well-known addresses";
  if (typeof metadata === "string") return metadata;
  const departure = checkIssuer(listed, metadata.issuer, isLenient);
  const { revocation_endpoint: endpoint, cloud_instance_name: cloud } = steps.lastReply;
  const algorithms = steps.lastReply.dpop_signing_alg_values_supported;
  return {
    url: departure ? listed : metadata.issuer,
    metadata,
    revocationEndpoint: typeof endpoint === "string" && endpoint ? endpoint : undefined,
    dpopAlgorithms: Array.isArray(algorithms) ? algorithms.map(String) : undefined,
    isEntra: cloud !== undefined,
    departure,
  };
}

export async function issuerFacts(
  listed: string,
  channel: Channel,
  isLenient: boolean,
): Promise<IssuerFacts> {
  const found = await readIssuer(listed, channel, isLenient);
  if (typeof found !== "string") return found;
  throw missingMetadata(`The authorization server ${listed}`, found);
}

/**
 * A token exchange needs only the token endpoint. So an identity provider may leave out the fields
 * of a sign-in with a browser, without which the SDK refuses its metadata.
 */
export async function identityProviderFacts(
  url: string,
  channel: Channel,
  isLenient: boolean,
): Promise<IssuerFacts> {
  const found = await readIssuer(url, channel, isLenient);
  if (typeof found !== "string") return found;
  const { issuer, token_endpoint } = channel.steps.lastReply;
  if (issuer !== url || typeof token_endpoint !== "string") {
    throw missingMetadata(`The identity provider ${url}`, found);
  }
  const withoutBrowser = { authorization_endpoint: url, response_types_supported: [] };
  return { url, metadata: { issuer: url, token_endpoint, ...withoutBrowser }, isEntra: false };
}

async function readResource(
  serverUrl: string,
  resourceMetadataUrl: string | undefined,
  { fetchFn }: Channel,
  { oauthResource }: Allowances,
): Promise<Described> {
  let problem = "it lists no authorization_servers";
  const described = await discoverOAuthProtectedResourceMetadata(
    serverUrl,
    { resourceMetadataUrl },
    fetchFn,
  ).catch((error) => {
    if (error instanceof Failure) throw error;
    problem = reasonOf(error);
  });
  if (!described) return { problem };
  const { resource, authorization_servers: [issuer] = [], scopes_supported } = described;
  const found = {
    issuer,
    scopes: scopes_supported?.join(" "),
    needsDpop: described.dpop_bound_access_tokens_required,
    dpopAlgorithms: described.dpop_signing_alg_values_supported,
    problem,
  };
  if (checkResourceAllowed({ requestedResource: serverUrl, configuredResource: resource })) {
    return { ...found, resource };
  }
  // The name is dropped, or the server would be sent the stored token of the one that it names.
  if (oauthResource) return found;
  throw unauthorized(
    `${serverUrl} asks for a token that is meant for ${resource}.`,
    /^https?:/i.test(resource)
      ? "If that is the server's true address, give it as --url. If it is only its name at the issuer, give it as --oauth-resource."
      : "If that is the server's name at the issuer, as with Entra, give it as --oauth-resource.",
  );
}

function describeIssuer(found: IssuerFacts | undefined): string {
  if (!found) return "The server is not an issuer either.";
  const { url, departure } = found;
  return `${url} is the issuer.${
    departure ? ` This difference in its name was accepted: ${departure}.` : ""
  }`;
}

/** `undefined` means that the server offers no OAuth. */
export async function discover(
  serverUrl: string,
  resourceMetadataUrl: string | undefined,
  channel: Channel,
  allowances: Allowances,
): Promise<Discovery | undefined> {
  const { steps } = channel;
  const isLenient = allowances.oauthLenient === true;
  const { issuer: listed, problem = "", ...described } = await steps.run(
    "resource metadata",
    () => readResource(serverUrl, resourceMetadataUrl, channel, allowances),
    ({ issuer, resource = serverUrl, problem }) =>
      issuer ? `${resource} takes tokens from ${issuer}.` : `No issuer is named: ${problem}.`,
  );
  const issuer = await steps.run("issuer metadata", async () => {
    if (listed) return await issuerFacts(listed, channel, isLenient);
    const own = await readIssuer(new URL("/", serverUrl).href, channel, isLenient);
    if (typeof own !== "string") return own;
    if (!resourceMetadataUrl && !described.resource) return undefined;
    throw missingMetadata(resourceMetadataUrl ?? serverUrl, problem);
  }, describeIssuer);
  if (!issuer) return undefined;
  assertSecure(endpointKey(serverUrl), serverUrl);
  return { issuer, ...described };
}
