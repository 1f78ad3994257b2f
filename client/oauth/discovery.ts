import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  type FetchLike,
  IssuerMismatchError,
} from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import { SEE_TRACE } from "../../transport/failures.ts";
import { assertSecure, reasonOf } from "./channel.ts";
import { unauthorized } from "./failures.ts";
import { endpointKey } from "./grant.ts";

/** Who issues tokens for a server, and under which name. */
export interface Discovery {
  metadata: AuthorizationServerMetadata;
  /** Absent for a 2025-03-26 server, which is its own issuer and has no resource metadata. */
  resource?: string;
  scopes?: string;
}

export async function issuerMetadata(
  issuer: string,
  fetchFn: FetchLike,
): Promise<AuthorizationServerMetadata> {
  let reason = "nothing is at its well-known addresses";
  try {
    const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn });
    if (metadata) return metadata;
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (error instanceof IssuerMismatchError) {
      throw unauthorized(
        `The metadata of ${issuer} is not its own. ${error.message}.`,
        "Its issuer must be the very address that the server lists in authorization_servers.",
      );
    }
    reason = reasonOf(error);
  }
  throw new MissingMetadata(`The authorization server ${issuer}`, reason);
}

class MissingMetadata extends Failure {
  constructor(owner: string, reason: string) {
    super("unauthorized", `${owner} has no usable OAuth metadata: ${reason}.`, {
      hint: `Send a token with -H 'Authorization: Bearer …'. ${SEE_TRACE}`,
    });
  }
}

/** `undefined` means that the server offers no OAuth. */
export async function discover(
  serverUrl: string,
  resourceMetadataUrl: string | undefined,
  fetchFn: FetchLike,
): Promise<Discovery | undefined> {
  let problem = "it lists no authorization_servers";
  const described = await discoverOAuthProtectedResourceMetadata(
    serverUrl,
    { resourceMetadataUrl },
    fetchFn,
  ).catch((error) => {
    if (error instanceof Failure) throw error;
    problem = reasonOf(error);
  });
  const { resource, authorization_servers: [issuer] = [], scopes_supported } = described ?? {};
  const requestedResource = serverUrl;
  if (resource && !checkResourceAllowed({ requestedResource, configuredResource: resource })) {
    throw unauthorized(
      `${serverUrl} asks for a token that is meant for ${resource}.`,
      "If that is the server's true address, give it as --url. Otherwise correct its metadata.",
    );
  }
  try {
    const metadata = await issuerMetadata(issuer ?? new URL("/", serverUrl).href, fetchFn);
    assertSecure(endpointKey(serverUrl), serverUrl);
    return { metadata, resource, scopes: scopes_supported?.join(" ") };
  } catch (error) {
    if (issuer || !(error instanceof MissingMetadata)) throw error;
    if (!resourceMetadataUrl && !described) return undefined;
    throw new MissingMetadata(resourceMetadataUrl ?? serverUrl, problem);
  }
}
