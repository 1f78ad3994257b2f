import { z } from "zod";

// Loose, so that a field which a later release adds survives a write by this one.
const CLIENT = z.looseObject({
  /** A dynamic registration serves one sign-in. A client that the user named serves the next too. */
  origin: z.enum(["given", "document", "dynamic"]),
  /** Empty for a JWT bearer grant with no client. */
  id: z.string(),
  secret: z.string().optional(),
  keyFile: z.string().optional(),
  authMethod: z.string().optional(),
  callbackPort: z.number().optional(),
});

/** A private JWK. */
const DPOP_KEY = z.looseObject({ alg: z.string() });

/** The user at an identity provider. The tokens are those of a sign-in with a browser. */
const IDP_ACCOUNT = z.looseObject({
  url: z.url(),
  client: CLIENT,
  idTokenFile: z.string().optional(),
  idToken: z.string().optional(),
  refreshToken: z.string().optional(),
});

/** Where the JWT bearer grant gets its JWT: an identity provider, a file, or else a variable. */
const ASSERTION = z.looseObject({ idp: IDP_ACCOUNT.optional(), file: z.string().optional() });

const GRANT = z.looseObject({
  issuer: z.url(),
  resource: z.url(),
  /** The endpoints that have named this issuer and resource. Only they are sent the token. */
  servers: z.array(z.url()),
  resourceMetadataUrl: z.url().optional(),
  /** Every reader of version 1 knows just these, so the JWT bearer grant is the second with `assertion`. */
  flow: z.enum(["authorization_code", "client_credentials"]),
  assertion: ASSERTION.optional(),
  client: CLIENT,
  /** What was asked for, which may be more than was granted. */
  scope: z.string().optional(),
  /** The user gave `scope`, so the next sign-in adds nothing that the server does not demand. */
  isScopeGiven: z.boolean().optional(),
  /** What the sign-in granted, which a refresh asks for again. */
  grantedScope: z.string().optional(),
  oauthResource: z.string().optional(),
  oauthLenient: z.boolean().optional(),
  /** It signs the proofs of token requests. An issuer may bind only the refresh token to it. */
  dpopKey: DPOP_KEY.optional(),
  /** The access token is bound to `dpopKey`. */
  isDpopBound: z.boolean().optional(),
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  /** In milliseconds since 1970, and a little early. */
  expiresAt: z.number().optional(),
});

export const GRANTS = z.array(GRANT);

export type OAuthClient = z.infer<typeof CLIENT>;
export type DpopKey = z.infer<typeof DPOP_KEY>;
export type IdpAccount = z.infer<typeof IDP_ACCOUNT>;
export type AssertionSource = z.infer<typeof ASSERTION>;
export type Grant = z.infer<typeof GRANT>;
