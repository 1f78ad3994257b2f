/** From a server's refusal to its issuer, at which a `Renewal` gets the token. */
import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { Failure } from "../../failure.ts";
import { quote } from "../../transport/failures.ts";
import { bodyText, type HttpResponse, type HttpSend, toResponse } from "../../transport/http.ts";
import { type Channel, oauthChannel } from "./channel.ts";
import { discover, type Discovery } from "./discovery.ts";
import { unauthorized } from "./failures.ts";
import { endpointKey, serves } from "./grant.ts";
import { Issuer } from "./issuer.ts";
import type { Allowances, OAuthOptions } from "./options.ts";
import { type Need, Renewal, type Renewed } from "./renewal.ts";
import type { Grant } from "./token-format.ts";

type Challenge = ReturnType<typeof extractWWWAuthenticateParams> & DpopTerms;
type DpopTerms = Pick<Discovery, "needsDpop" | "dpopAlgorithms">;

/** A server that offers both schemes takes a bearer token. */
function dpopTermsIn(header: string): DpopTerms {
  const unquoted = header.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const offers = (scheme: string): boolean =>
    new RegExp(`(?:^|,)\\s*${scheme}(?:[\\s,]|$)`, "i").test(unquoted);
  return {
    needsDpop: offers("DPoP") && !offers("Bearer"),
    dpopAlgorithms: /\balgs="([^"]+)"/.exec(header)?.[1]?.split(" "),
  };
}

function describeChallenge(status: number, { scope, needsDpop }: Challenge): string {
  const token = needsDpop ? "a DPoP token" : "a token";
  return `HTTP ${status}: the server wants ${token}${scope ? ` for "${scope}"` : ""}.`;
}

function readChallenge(refusal: HttpResponse, url: string, { steps }: Channel): Promise<Challenge> {
  const { status, headers } = refusal;
  const header = headers.get("www-authenticate") ?? "";
  return steps.run("challenge", () => {
    steps.sent(`A request to ${url}`)(`HTTP ${status} ${header}`);
    return { ...extractWWWAuthenticateParams(toResponse(refusal)), ...dpopTermsIn(header) };
  }, (challenge) => describeChallenge(status, challenge));
}

function allowancesOf({ settings }: OAuthOptions, stored: Grant | undefined): Allowances {
  return {
    oauthResource: settings.oauthResource ?? stored?.oauthResource,
    oauthLenient: settings.oauthLenient ?? stored?.oauthLenient,
  };
}

export async function renew(
  need: Need,
  options: OAuthOptions,
  send: HttpSend,
  signal: AbortSignal,
): Promise<Renewed | undefined> {
  const { refusal, held, quiet } = need;
  const { serverUrl, trace, tokens } = options;
  const channel = oauthChannel(send, options, signal);
  const challenge = refusal ? await readChallenge(refusal, serverUrl, channel) : {};
  const resourceMetadataUrl = refusal
    ? challenge.resourceMetadataUrl?.href
    : held?.resourceMetadataUrl;
  const find = (stored?: Grant): Promise<Discovery | undefined> =>
    discover(serverUrl, resourceMetadataUrl, channel, allowancesOf(options, stored)).catch(
      (error) => {
        if (!refusal || !(error instanceof Failure) || error.code !== "unreachable") throw error;
        throw unauthorized(
          `${serverUrl} wants authorization, and its OAuth metadata could not be read.`,
          "Correct the address that the server names, or send a token with -H 'Authorization: Bearer …'.",
          [error.message, ...error.details],
        );
      },
    );
  // A file that cannot be read is reported once a token is to be stored in it.
  const grants = await tokens.read().catch((): Grant[] => []);
  const before = grants.find((grant) => serves(grant, serverUrl));
  let found = await find(before);
  // What the user allowed for one issuer does not hold for the next.
  const hasAllowances = before?.oauthLenient || before?.oauthResource;
  if (hasAllowances && found && found.issuer.url !== before.issuer) found = await find();
  if (!found) {
    if (!refusal || quiet) return undefined;
    const evidence = [refusal.headers.get("www-authenticate"), bodyText(refusal).trim()];
    throw unauthorized(
      `${serverUrl} answered HTTP ${refusal.status}, and publishes no OAuth metadata.`,
      "Send its token or key with -H, as in -H 'Authorization: Bearer …'.",
      evidence.flatMap((text) => text ? [quote(trace.secrets.redactText(text))] : []),
    );
  }
  const place = { issuer: found.issuer.url, resource: found.resource ?? endpointKey(serverUrl) };
  const allowances = allowancesOf(
    options,
    grants.find(({ issuer, resource }) => issuer === place.issuer && resource === place.resource),
  );
  const { oauthResource = found.resource } = allowances;
  const sent = oauthResource === "none" ? undefined : oauthResource;
  const issuer = new Issuer(found.issuer, channel, trace.secrets, sent);
  const key = { ...place, ...allowances, resourceMetadataUrl };
  return await new Renewal(options, issuer, key, channel, signal).run(need, {
    scope: challenge.scope ?? found.scopes,
    needsDpop: challenge.needsDpop || found.needsDpop,
    dpopAlgorithms: [challenge.dpopAlgorithms, found.dpopAlgorithms, found.issuer.dpopAlgorithms],
  });
}
