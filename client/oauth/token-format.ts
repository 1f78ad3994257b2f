import { z } from "zod";

// Loose, so that a field which a later release adds survives a write by this one.
const CLIENT = z.looseObject({
  /** A dynamic registration serves one sign-in. A client that the user named serves the next too. */
  origin: z.enum(["given", "document", "dynamic"]),
  id: z.string(),
  secret: z.string().optional(),
  keyFile: z.string().optional(),
  authMethod: z.string().optional(),
  callbackPort: z.number().optional(),
});

const GRANT = z.looseObject({
  issuer: z.url(),
  resource: z.url(),
  /** The endpoints that have named this issuer and resource. Only they are sent the token. */
  servers: z.array(z.url()),
  resourceMetadataUrl: z.url().optional(),
  flow: z.enum(["authorization_code", "client_credentials"]),
  client: CLIENT,
  /** What was asked for, which may be more than was granted. */
  scope: z.string().optional(),
  /** The user gave `scope`, so the next sign-in adds nothing that the server does not demand. */
  isScopeGiven: z.boolean().optional(),
  /** What the sign-in granted, which a refresh asks for again. */
  grantedScope: z.string().optional(),
  oauthResource: z.string().optional(),
  oauthLenient: z.boolean().optional(),
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  /** In milliseconds since 1970, and a little early. */
  expiresAt: z.number().optional(),
});

export const GRANTS = z.array(GRANT);

export type OAuthClient = z.infer<typeof CLIENT>;
export type Grant = z.infer<typeof GRANT>;
