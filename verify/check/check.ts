/** Is this server correct, and can a model use it? */
import type { Catalog, Listings } from "../../client/catalog.ts";
import { Session, type SessionOptions } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { LEGACY_VERSIONS, MODERN_VERSION } from "../../protocol/versions.ts";
import { revealed } from "../../schema/hidden-text.ts";
import { isLoopback } from "../../system/urls.ts";
import type { Target } from "../../transport/target.ts";
import type { Fault } from "../../transport/transport.ts";
import { type Finding, SEVERITIES } from "../finding.ts";
import { CheckedServer } from "./checked-server.ts";
import { designFindings, tokensOf } from "./design-rules.ts";
import { eraDifferences } from "./eras.ts";
import { listChecked } from "./listing.ts";
import {
  checkCapabilities,
  checkPing,
  checkUnknownMethod,
  checkUnknownTool,
} from "./protocol-rules.ts";
import { finding, MILD, type Rule, RULES } from "./rules.ts";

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

/** A chatty server has a new stray line for every request. */
const REPEATS_SHOWN = 3;
const FOREIGN_ORIGIN = "https://mcplab-check.invalid";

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
  return listings;
}

/** Gives the failure to connect in place of throwing it. */
async function opened<T>(opening: Promise<T>): Promise<T | Failure> {
  try {
    return await opening;
  } catch (error) {
    if (error instanceof Failure && error.code !== "interrupted") return error;
    throw error;
  }
}

async function connects(target: Target, options: SessionOptions): Promise<boolean> {
  const session = await opened(Session.open(target, options));
  if (session instanceof Failure) return false;
  await session.close();
  return true;
}

async function originFindings(target: Target, options: SessionOptions): Promise<Finding[]> {
  if (target.kind !== "http" || target.inProcess) return [];
  const headers = { ...target.headers, origin: FOREIGN_ORIGIN };
  if (!await connects({ ...target, headers }, options)) return [];
  const message =
    `It serves a request from the Origin ${FOREIGN_ORIGIN}. That check is what keeps web pages out.`;
  // A public server may mean to serve every page.
  return [
    finding(
      "origin-not-checked",
      "Origin header",
      message,
      isLoopback(new URL(target.url).hostname) ? {} : MILD,
    ),
  ];
}

/** Without repeats and ignored rules, the gravest first, and fit to be shown. */
function tidied(findings: Finding[], ignore: string[], { trace }: SessionOptions): Finding[] {
  const distinct = new Map(
    findings.map((one) => [`${one.rule} ${one.subject} ${one.message}`, one]),
  );
  const places = Map.groupBy(distinct.values(), ({ rule, subject }) => `${rule} ${subject}`);
  const order = Object.keys(RULES);
  const plain = (text: string): string => revealed(trace.secrets.redactText(text)).text;
  return [...places.values()]
    .flatMap((all) =>
      /^(?:stray-output|invalid-message)$/.test(all[0]!.rule) ? all.slice(0, REPEATS_SHOWN) : all
    )
    .filter(({ rule }) => !ignore.includes(rule))
    .sort((a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      order.indexOf(a.rule) - order.indexOf(b.rule)
    )
    .map((one) => ({
      ...one,
      subject: plain(one.subject),
      message: plain(one.message).replace(/^[^\n]*\w$/, "$&."),
    }));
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
  if ((given.protocol ?? "auto") === "auto") {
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
    } else {
      const shutOut = protocol === "modern"
        ? `that speak only ${MODERN_VERSION}`
        : "from before 2026";
      const message = `It speaks ${protocolVersion}, and clients ${shutOut} cannot connect. ${
        other?.message ?? ""
      }`;
      findings.push(finding("one-era", "server", message.trim()));
    }
  }
  for (const revision of allRevisions ? LEGACY_VERSIONS : []) {
    if (
      revisions.has(revision) ||
      await connects(target, { ...again, protocol: "legacy", version: revision })
    ) revisions.add(revision);
  }
  const origin = ignore.includes("origin-not-checked")
    ? []
    : await originFindings(target, { ...again, protocol: first.era });
  const design = await designFindings(listings, instructions);
  return {
    findings: tidied([...findings, ...origin, ...design], ignore, given),
    server,
    revisions: [...revisions].sort().reverse(),
    tools: { count: tools.length, tokens: tokensOf(tools), probed },
    succeeded,
  };
}
