import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/client";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { MODERN_VERSION } from "../protocol/versions.ts";
import { finishesWithin } from "../system/timers.ts";
import { HttpFailure, RpcFailure } from "./failures.ts";
import type { IdleClock } from "./idle-clock.ts";
import type { Link, Outcome } from "./link.ts";
import { OAuthFailure } from "./oauth/failures.ts";
import { CLIENT_INFO, type SdkClient } from "./sdk-client.ts";
import type { Target } from "./target.ts";

export type ProtocolChoice = "auto" | "modern" | "legacy";

/** What a server says of itself. */
export interface Greeting {
  server: { name: string; version: string };
  protocolVersion: string;
  capabilities: JsonObject;
  instructions?: string;
}

export interface Handshake {
  target: Target;
  link: Link;
  protocol: ProtocolChoice;
  client: SdkClient;
  clock: IdleClock;
  /** Closes the link in use, if there is one, and opens another. */
  openLink(target: Target): Promise<Link>;
  note(text: string): void;
  onDiscovery?(): void;
}

/** Some 2025-era servers never answer a method that they do not know. */
const PROBE_PATIENCE_MS = 1000;
const MAX_BUSY_WAITS = 10;
const LOOK_GAP_MS = 50;
const UNSUPPORTED_VERSION = -32022;

function greetingOf(
  protocolVersion: string,
  info: unknown,
  capabilities: unknown,
  instructions: unknown,
): Greeting {
  const server = isObject(info) ? info : {};
  return {
    server: { ...server, name: String(server.name ?? ""), version: String(server.version ?? "") },
    protocolVersion,
    capabilities: isObject(capabilities) ? capabilities : {},
    ...(typeof instructions === "string" && { instructions }),
  };
}

/** The revisions that a reply says the server speaks. */
function revisionsIn(outcome: Outcome | undefined): string[] {
  const error = outcome?.failure instanceof RpcFailure ? outcome.failure.error : undefined;
  const listed = error?.code === UNSUPPORTED_VERSION && isObject(error.data)
    ? error.data.supported
    : outcome && !outcome.failure && outcome.result.supportedVersions;
  return Array.isArray(listed) ? listed.map(String) : [];
}

function discovery(outcome: Outcome | undefined): JsonObject | undefined {
  return outcome && !outcome.failure && revisionsIn(outcome).includes(MODERN_VERSION)
    ? outcome.result
    : undefined;
}

function isAboutAuthorization(outcome: Outcome | undefined): boolean {
  return outcome?.failure?.code === "unauthorized" || outcome?.failure instanceof OAuthFailure;
}

async function probe(link: Link, client: SdkClient): Promise<Outcome> {
  const _meta = {
    [PROTOCOL_VERSION_META_KEY]: MODERN_VERSION,
    [CLIENT_INFO_META_KEY]: CLIENT_INFO,
    [CLIENT_CAPABILITIES_META_KEY]: client.capabilities,
  };
  const discover = (id: string): Promise<Outcome> =>
    link.request({ jsonrpc: "2.0", id, method: "server/discover", params: { _meta } });
  const outcome = await discover("probe:1");
  // A refusal that lists this very revision invites another try.
  return outcome.failure && revisionsIn(outcome).includes(MODERN_VERSION)
    ? discover("probe:2")
    : outcome;
}

/** Two looks, since a process may pause for a moment, or answer while it is being looked at. */
async function isAboutToAnswer(link: Link, probing: Promise<Outcome>): Promise<boolean> {
  for (let look = 0; look < 2; look++) {
    if (await link.isBusy() || await finishesWithin(LOOK_GAP_MS, probing)) return true;
  }
  return false;
}

async function goModern(link: Link, client: SdkClient, found: JsonObject): Promise<Greeting> {
  const discover = { supportedVersions: [MODERN_VERSION], capabilities: {} };
  await client.connect(link.transport(), { prior: { kind: "modern", discover } });
  const info = isObject(found._meta) && found._meta[SERVER_INFO_META_KEY] || found.serverInfo;
  return greetingOf(MODERN_VERSION, info, found.capabilities, found.instructions);
}

export async function initialize(link: Link, client: SdkClient): Promise<Greeting> {
  await client.connect(link.transport(), { prior: { kind: "legacy" } });
  return greetingOf(
    client.getNegotiatedProtocolVersion()!,
    client.getServerVersion(),
    client.getServerCapabilities(),
    client.getInstructions(),
  );
}

function wrongRevision(revisions: string[], protocol: ProtocolChoice, cause?: Failure): Failure {
  const wanted = {
    auto: "a revision that mcplab knows",
    modern: MODERN_VERSION,
    legacy: "a revision before 2026",
  };
  const offered = revisions.length > 0 ? ` It offers ${revisions.join(", ")}.` : "";
  return new Failure("protocol", `The server does not speak ${wanted[protocol]}.${offered}`, {
    details: cause && offered === "" ? [cause.message, ...cause.details] : [],
    hint: protocol === "auto"
      ? "Look for a newer mcplab."
      : "Leave out --protocol, and mcplab finds the revision itself.",
  });
}

function suggestsOldTransport(error: unknown): boolean {
  return error instanceof HttpFailure && [200, 400, 404, 405, 406, 415].includes(error.status);
}

async function goLegacy(link: Link, wasProbed: boolean, handshake: Handshake): Promise<Greeting> {
  const { target, client, openLink, note } = handshake;
  try {
    return await initialize(link, client);
  } catch (error) {
    if (target.kind === "stdio" && wasProbed && link.ended?.code === "unreachable") {
      note("The server ended after server/discover, so it is started again for initialize.");
      return await initialize(await openLink(target), client);
    }
    if (target.kind === "stdio" || target.sse || !suggestsOldTransport(error)) throw error;
    note("Streamable HTTP was refused, so the old HTTP+SSE transport is tried.");
    // If that fails as well, the first refusal says more.
    return await initialize(await openLink({ ...target, sse: true }), client).catch((later) => {
      throw later instanceof Failure && !suggestsOldTransport(later) ? later : error;
    });
  }
}

/** Finds the revision and the transport that the server speaks, and opens the conversation. */
export async function shakeHands(handshake: Handshake): Promise<Greeting> {
  const { target, link, protocol, client, clock, note } = handshake;
  const skipsProbe = protocol === "legacy" ||
    protocol === "auto" && target.kind === "http" && target.sse;
  const probing = skipsProbe ? undefined : probe(link, client);
  probing?.then((outcome) => discovery(outcome) && handshake.onDiscovery?.());

  /** By the clock, which stands still while a person signs in. */
  const probedSoon = (): Promise<Outcome | undefined> => {
    const silence = Promise.withResolvers<undefined>();
    const patience = clock.start(PROBE_PATIENCE_MS, () => silence.resolve(undefined));
    return Promise.race([probing, silence.promise]).finally(patience.clear);
  };
  let outcome = await (protocol === "auto" ? probedSoon() : probing);
  // A process that is still busy starting has not ignored the probe: it has not read it yet.
  for (
    let wait = 0;
    probing && !outcome && wait < MAX_BUSY_WAITS && await isAboutToAnswer(link, probing);
    wait++
  ) {
    outcome = await probedSoon();
  }
  const found = discovery(outcome);
  if (found) return await goModern(link, client, found);
  if (isAboutAuthorization(outcome)) throw outcome?.failure;
  const revisions = revisionsIn(outcome);
  if (protocol === "modern") {
    throw outcome?.failure?.code === "unreachable"
      ? outcome.failure
      : wrongRevision(revisions, protocol, outcome?.failure);
  }
  if (
    revisions.length > 0 &&
    !revisions.some((revision) => SUPPORTED_PROTOCOL_VERSIONS.includes(revision))
  ) {
    throw wrongRevision(revisions, protocol);
  }
  if (probing && !link.ended) {
    note(
      outcome
        ? `The server does not speak ${MODERN_VERSION}, so initialize follows.`
        : "No reply to server/discover in time, so initialize follows.",
    );
  }

  const legacy = goLegacy(link, probing !== undefined, handshake);
  if (probing && !outcome) {
    // A server that was only slow to start answers the probe late. That holds, unless it is a
    // stdio server that takes initialize as well, and so stays in that era.
    const lateOutcome = await Promise.race([
      probing,
      legacy.then(
        () => undefined,
        (failure) => revisionsIn({ failure }).includes(MODERN_VERSION) ? probing : probedSoon(),
      ),
    ]);
    if (isAboutAuthorization(lateOutcome)) throw lateOutcome?.failure;
    const late = discovery(lateOutcome);
    const accepted = legacy.then(() => true, () => false);
    const isStdio = target.kind === "stdio";
    if (late && !(isStdio && await finishesWithin(PROBE_PATIENCE_MS, legacy) && await accepted)) {
      note("The reply to server/discover came late, and holds.");
      await client.close();
      // The failing handshake closes the client once more, which must not hit the new connection.
      await accepted;
      return await goModern(isStdio ? link : await handshake.openLink(target), client, late);
    }
  }
  return await legacy.catch((error) => {
    const offered = error instanceof Failure ? revisionsIn({ failure: error }) : [];
    throw offered.length > 0 ? wrongRevision(offered, protocol) : error;
  });
}
