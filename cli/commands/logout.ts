import { Command, type OptionValues } from "@commander-js/extra-typings";
import { checkResourceAllowed } from "@modelcontextprotocol/client";
import { httpSender } from "../../client/http-sender.ts";
import { oauthFetch } from "../../client/oauth/channel.ts";
import { issuerMetadata } from "../../client/oauth/discovery.ts";
import { Issuer } from "../../client/oauth/issuer.ts";
import { hideSecrets, serves } from "../../client/oauth/grant.ts";
import type { Grant } from "../../client/oauth/token-format.ts";
import { Failure, messageOf } from "../../failure.ts";
import { escapeControls } from "../../report/text.ts";
import { oauthOf, tokenFile } from "../authorization.ts";
import { type CommandFactory, examples, type Invocation } from "../invocation.ts";
import { printJson, stdout, warn } from "../output.ts";
import { type TargetFlags, withTargetFlags } from "../target-flags.ts";
import { namesTarget, resolveTarget, targetAt } from "../targets.ts";
import { startTracing } from "../trace-flags.ts";

/** An endpoint that was never used may still be within the resource of a grant. */
function grantsFor(url: string, grants: Grant[]): Grant[] {
  const own = grants.filter((grant) => serves(grant, url));
  const covers = ({ resource }: Grant): boolean =>
    checkResourceAllowed({ requestedResource: url, configuredResource: resource });
  return own.length > 0 ? own : grants.filter(covers);
}

/** The tokens are forgotten by now, so a failure here is only a warning. */
async function revoke(
  grant: Grant,
  invocation: Invocation,
  { timeout }: TargetFlags,
): Promise<boolean> {
  const { trace, signal } = invocation;
  hideSecrets(grant, trace.secrets);
  try {
    const url = grant.servers[0] ?? grant.resource;
    const { target, options } = oauthOf(targetAt({ url }, invocation, { timeout }));
    const send = httpSender({ ...target, authorize: undefined }, trace, (wait) => wait);
    const fetchFn = oauthFetch(send, options, signal);
    const metadata = await issuerMetadata(grant.issuer, fetchFn);
    return await new Issuer({ metadata }, fetchFn, trace.secrets).revoke(grant);
  } catch (error) {
    signal.throwIfAborted();
    warn(trace.secrets.redactText(`The tokens are deleted, but not revoked. ${messageOf(error)}`));
    return false;
  }
}

const logout: CommandFactory = (invocation) =>
  withTargetFlags(
    new Command<[], OptionValues>("logout").description(
      "Revoke and delete the stored tokens of a server.",
    )
      .option("--all", "those of every server"),
  )
    .addHelpText("after", examples("logout --url https://example.com/mcp", "logout --all"))
    .action(async (flags) => {
      if (flags.all && namesTarget(invocation, flags)) {
        throw new Failure("usage", "--all is given beside a server.", {
          hint: "Keep one of the two.",
        });
      }
      const url = flags.all
        ? undefined
        : oauthOf(await resolveTarget(invocation, flags)).target.url;
      await startTracing(invocation, flags);
      const removed = await tokenFile().exclusively(invocation.signal, (grants, write) => {
        const meant = url === undefined ? grants : grantsFor(url, grants);
        if (meant.length > 0) write(grants.filter((grant) => !meant.includes(grant)));
        return meant;
      });
      const loggedOut = invocation.trace.secrets.redactValue(
        await Promise.all(removed.map(async (grant) => ({
          resource: grant.resource,
          issuer: grant.issuer,
          revoked: await revoke(grant, invocation, flags),
        }))),
      );
      if (flags.json) return printJson({ loggedOut });
      for (const { resource, revoked } of loggedOut) {
        stdout.line(
          escapeControls(
            `Logged out of ${resource}${revoked ? ", and its tokens are revoked" : ""}.`,
          ),
        );
      }
      if (loggedOut.length === 0) stdout.line("No tokens were stored.");
    });

export default logout;
