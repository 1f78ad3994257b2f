import type { Trace } from "../../trace/trace.ts";
import type { TokenFile } from "./token-file.ts";

/** What the user allows for one server. It is stored with the grant. */
export interface Allowances {
  /** The `resource` to send in place of the server's, or "none". */
  oauthResource?: string;
  oauthLenient?: boolean;
}

/** Who mcplab is to the authorization server, and what it asks for. Nothing means: register. */
export interface OAuthSettings extends Allowances {
  clientId?: string;
  clientSecret?: string;
  /** The path of a PEM private key, which signs in place of a secret. */
  clientKey?: string;
  clientMetadataUrl?: string;
  /** Signs in as the client itself, with no person. */
  clientCredentials?: boolean;
  /** Signs in with a JWT that a platform gave this workload (RFC 7523). */
  jwtBearer?: boolean;
  jwtFile?: string;
  /** The issuer URL of the company's identity provider, for enterprise-managed authorization. */
  idp?: string;
  idpClientId?: string;
  idTokenFile?: string;
  /** Asks for a token that is bound to a key, even if the server does not. */
  dpop?: boolean;
  scope?: string;
  callbackPort?: number;
}

export interface OAuthOptions {
  serverUrl: string;
  settings: OAuthSettings;
  tokens: TokenFile;
  trace: Trace;
  /** How long each of OAuth's own requests may take. */
  timeoutMs: number;
  /** Takes a person to the sign-in page. Absent when nobody is there. */
  visit?: (url: string) => void;
  /** Signs in anew, whatever is stored. */
  fresh?: boolean;
  /** Reads a variable that holds a secret, for the flows that need one. */
  variable(name: string): string | undefined;
  /** The command line that signs in to this server. */
  loginCommand(scope?: string): string;
  warn(text: string): void;
}
