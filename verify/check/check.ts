/** Is this server correct, and can a model use it? */
import { appUriOf } from "../../client/apps.ts";
import type { Catalog, Listings } from "../../client/catalog.ts";
import type { SessionOptions } from "../../client/session.ts";
import { HOSTS_APPS } from "../../protocol/apps.ts";
import { LEGACY_VERSIONS, MODERN_VERSION } from "../../protocol/versions.ts";
import type { Target } from "../../transport/target.ts";
import type { Fault } from "../../transport/transport.ts";
import type { Finding } from "../finding.ts";
import { CheckedServer } from "./checked-server.ts";
import { connects, opened } from "./connects.ts";
import { eraDifferences } from "./eras.ts";
import { headerFindings, originFindings } from "./http-rules.ts";
import { listChecked } from "./listing.ts";
import {
  checkCapabilities,
  checkPing,
  checkUnknownMethod,
  checkUnknownTool,
} from "./protocol-rules.ts";
import { reviewCatalog } from "./review.ts";
import { finding, type Rule } from "./rules.ts";
import { tidied } from "./tidy.ts";

export interface CheckOptions {
  probe?: boolean;
  /** Asks for each older revision as well, which takes a connection each. */
  allRevisions?: boolean;
  ignore?: Rule[];
}

export interface CheckResult {
  findings: Finding[];
  server: Catalog["server"];
  /** The revisions that the server was seen to speak, the newest first. */
  revisions: string[];
  tools: { count: number; tokens: number; probed: number };
  /** How many of the probed tools had a call that succeeded. */
  succeeded: number;
}

/** Lists everything and tries the protocol, in the session's era. */
async function examine(server: CheckedServer, ignore: Rule[]): Promise<Partial<Listings>> {
  const tools = await listChecked(server, "tools");
  // Whatever else is asked would only be waited for in vain.
  if (!tools && server.ignoresRequests) return {};
  if (!ignore.includes("unknown-method")) await checkUnknownMethod(server);
  const listings = {
    tools,
    resources: await listChecked(server, "resources"),
    resourceTemplates: await listChecked(server, "resourceTemplates"),
    prompts: await listChecked(server, "prompts"),
  };
  if (!ignore.includes("no-ping")) await checkPing(server);
  if (tools?.length && !ignore.includes("unknown-tool")) await checkUnknownTool(server, tools);
  await checkCapabilities(server, listings);
  if (tools?.some(appUriOf)) await (await import("./app-resources.ts")).checkApps(server, listings);
  return listings;
}

/** Only one connection is open at a time, because a server may hold a port or a lock. */
export async function checkServer(
  target: Target,
  given: SessionOptions,
  { probe, allRevisions, ignore = [] }: CheckOptions = {},
): Promise<CheckResult> {
  const findings: Finding[] = [];
  const revisions = new Set<string>();
  const options: SessionOptions = {
    ...given,
    extensions: HOSTS_APPS,
    onFault: ({ rule, subject, message }) => findings.push(finding(rule, subject, message)),
    onDiscovery: () => revisions.add(MODERN_VERSION),
  };

  await using first = await CheckedServer.open(target, options, findings).catch((failure) => {
    // There will be no report, and what the server printed may be why.
    for (const fault of findings) given.onFault?.(fault as Fault);
    throw failure;
  });
  const { server, protocolVersion, instructions } = first.session;
  revisions.add(protocolVersion);
  const listings = await examine(first, ignore);
  const { tools = [] } = listings;
  const { probed, succeeded } = probe
    ? await (await import("./probe.ts")).probeTools(first, tools, given.trace, ignore)
    : { probed: 0, succeeded: 0 };
  await first.session.close();

  const again = { ...options, timeoutMs: first.handshakeMs };
  // A lasting session speaks the one version that it was opened with.
  const canReconnect = target.kind !== "session";
  if (canReconnect && (given.protocol ?? "auto") === "auto") {
    const protocol = first.era === "modern" ? "legacy" : "modern";
    const other = revisions.has(MODERN_VERSION)
      ? await opened(CheckedServer.open(target, { ...options, protocol }, findings, first))
      : undefined;
    if (other instanceof CheckedServer) {
      await using second = other;
      revisions.add(second.session.protocolVersion);
      const theirs = await examine(second, ignore);
      findings.push(
        ...first.era === "modern"
          ? eraDifferences(listings, theirs)
          : eraDifferences(theirs, listings),
      );
    } else if (!other || await first.isReady()) {
      // A server that cannot start at all has not refused the era.
      await first.session.close();
      const shutOut = protocol === "modern"
        ? `that speak only ${MODERN_VERSION}`
        : "from before 2026";
      const message = `It speaks ${protocolVersion}, and clients ${shutOut} cannot connect. ${
        other?.message ?? ""
      }`;
      findings.push(finding("one-era", "server", message.trim()));
    }
  }
  for (const revision of allRevisions && canReconnect ? LEGACY_VERSIONS : []) {
    if (
      revisions.has(revision) ||
      await connects(target, { ...again, protocol: "legacy", version: revision })
    ) revisions.add(revision);
  }
  if (target.kind === "http" && !target.inProcess) {
    if (!ignore.includes("origin-not-checked")) {
      findings.push(...await originFindings(target, { ...again, protocol: first.era }));
    }
    const isModern = revisions.has(MODERN_VERSION) && given.protocol !== "legacy";
    if (isModern && !ignore.includes("headers-not-checked")) {
      findings.push(...await headerFindings(target, again));
    }
  }
  const review = await reviewCatalog({ ...listings, instructions });
  const { secrets } = given.trace;
  const shown = [...findings, ...review.findings, ...review.tools.flatMap((tool) => tool.findings)]
    .filter(({ rule }) => !ignore.includes(rule as Rule))
    .map((one) => ({
      ...one,
      subject: secrets.redactText(one.subject),
      message: secrets.redactText(one.message),
    }));
  return {
    findings: tidied(shown),
    server,
    revisions: [...revisions].sort().reverse(),
    tools: { count: tools.length, tokens: review.tokens, probed },
    succeeded,
  };
}
