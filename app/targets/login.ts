/** Signing in to a server and out of it. */
import { checkResourceAllowed } from "@modelcontextprotocol/client";
import { oauthChannel } from "../../client/oauth/channel.ts";
import { issuerFacts } from "../../client/oauth/discovery.ts";
import { hideSecrets, serves } from "../../client/oauth/grant.ts";
import { Issuer } from "../../client/oauth/issuer.ts";
import type { OAuthOptions } from "../../client/oauth/options.ts";
import type { Grant, IdpAccount } from "../../client/oauth/token-format.ts";
import { messageOf, usage } from "../../failure.ts";
import { plainSender } from "../../transport/connect.ts";
import type { HttpTarget } from "../../transport/target.ts";
import { startOAuth } from "./authorization.ts";
import type { ServerOptions } from "./server-spec.ts";
import type { ResolvedTarget } from "./targets.ts";
import type { ConnectOptions, Workspace } from "../workspace.ts";

export interface Login {
  server: string;
  loggedIn: boolean;
  issuer: string | null;
  resource: string | null;
  scope: string | null;
}

export interface Logout {
  resource: string;
  issuer: string;
  revoked: boolean;
}

function withOAuth(target: ResolvedTarget): HttpTarget & { oauth: OAuthOptions } {
  if (target.kind !== "http" || target.inProcess) {
    throw usage(
      `OAuth is for a server at a URL, and ${target.label} runs on this machine.`,
      "Name one with --url or --server. A command gets its credentials with -e.",
    );
  }
  if (target.oauth) return { ...target, oauth: target.oauth };
  throw usage(
    `${target.label} is sent an Authorization header, which turns OAuth off.`,
    "Remove that header: from -H, the URL, the config entry or MCP_TOKEN.",
  );
}

/** Signs in anew, whatever is stored, and even if the server has not asked for it yet. */
export async function login(
  workspace: Workspace,
  resolved: ResolvedTarget,
  options?: ConnectOptions,
): Promise<Login> {
  const { trace, interaction } = workspace;
  const target = withOAuth(resolved);
  const oauth = startOAuth(workspace, {
    ...target.oauth,
    fresh: true,
    visit: (url) => interaction.openUrl(url),
  });
  const session = await workspace.open({ ...target, authorize: oauth.authorize }, options);
  // Some servers accept anyone's handshake, and ask at the first listing or only at a call.
  if (!oauth.grant) await session.listTools();
  if (!oauth.grant) await oauth.signInUnprompted(plainSender(target, trace));
  const { issuer = null, resource = null, scope = null } = oauth.grant ?? {};
  return trace.secrets.redactValue({
    server: target.url,
    loggedIn: Boolean(oauth.grant),
    issuer,
    resource,
    scope,
  });
}

/** An endpoint that was never used may still be within the resource of a grant. */
function grantsFor(url: string, grants: Grant[]): Grant[] {
  const own = grants.filter((grant) => serves(grant, url));
  const covers = ({ resource }: Grant): boolean =>
    checkResourceAllowed({ requestedResource: url, configuredResource: resource });
  return own.length > 0 ? own : grants.filter(covers);
}

type LogoutOptions = Pick<ServerOptions, "tls"> & { timeoutMs?: number };

/** The tokens are deleted by now, so a failure is only a warning. With `idp`, it revokes those. */
async function revoke(
  workspace: Workspace,
  grant: Grant,
  { tls, timeoutMs }: LogoutOptions,
  idp?: IdpAccount,
): Promise<boolean> {
  const { trace, signal } = workspace;
  const [issuer, tokens] = idp ? [idp.url, idp] : [grant.issuer, grant];
  hideSecrets(grant, trace.secrets);
  try {
    const url = grant.servers[0] ?? grant.resource;
    const target = withOAuth(await workspace.resolve({ url, tls }, { timeoutMs }));
    const channel = oauthChannel(plainSender(target, trace), target.oauth, signal);
    const facts = await issuerFacts(issuer, channel, grant.oauthLenient === true);
    return await new Issuer(facts, channel, trace.secrets).revoke(tokens);
  } catch (error) {
    signal.throwIfAborted();
    workspace.warn(`The tokens are deleted, but not revoked. ${messageOf(error)}`);
    return false;
  }
}

async function revokeAll(
  workspace: Workspace,
  grant: Grant,
  options: LogoutOptions,
): Promise<boolean> {
  const { idp } = grant.assertion ?? {};
  const atIdp = !idp?.refreshToken || await revoke(workspace, grant, options, idp);
  return await revoke(workspace, grant, options) && atIdp;
}

/** Deletes and revokes the tokens of `target`, or those of every server. */
export async function logout(
  workspace: Workspace,
  target: ResolvedTarget | "all",
  options: LogoutOptions = {},
): Promise<Logout[]> {
  const url = target === "all" ? undefined : withOAuth(target).url;
  const removed = await workspace.tokens.exclusively(workspace.signal, (grants, write) => {
    const meant = url === undefined ? grants : grantsFor(url, grants);
    if (meant.length > 0) write(grants.filter((grant) => !meant.includes(grant)));
    return meant;
  });
  return workspace.trace.secrets.redactValue(
    await Promise.all(removed.map(async (grant) => ({
      resource: grant.resource,
      issuer: grant.issuer,
      revoked: await revokeAll(workspace, grant, options),
    }))),
  );
}
