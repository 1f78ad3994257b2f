/** Finds the protocol version that a server speaks, and opens the conversation. */
import { Failure } from "../failure.ts";
import { asText, isObject, type JsonObject } from "../protocol/json.ts";
import { ErrorCode } from "../protocol/jsonrpc.ts";
import {
  CAPABILITIES_KEY,
  CLIENT_INFO_KEY,
  SERVER_INFO_KEY,
  VERSION_KEY,
} from "../protocol/meta.ts";
import { LEGACY_VERSIONS, MODERN_VERSION } from "../protocol/versions.ts";
import { InvalidReply, NetworkFailure } from "../transport/failures.ts";
import { VERSION } from "../version.ts";
import type { Connection } from "./connection.ts";
import { RpcFailure } from "./failures.ts";
import type { Operation } from "./operation.ts";

export type ProtocolChoice = "auto" | "modern" | "legacy";

/** What a server says of itself. */
export interface Handshake {
  server: { name: string; version: string };
  protocolVersion: string;
  capabilities: JsonObject;
  instructions?: string;
}

interface Context {
  connection: Connection;
  operation: Operation;
  protocol: ProtocolChoice;
  /** The other end is a lasting session, whose version was fixed when it was opened. */
  isLasting?: boolean;
  /** The version that `initialize` asks for, in place of the newest. */
  version?: string;
  capabilities: JsonObject;
  /** Closes the connection, and opens another. */
  reconnect(): Promise<Connection>;
  /** Gives `undefined` after `ms` of silence. The time that a sign-in takes does not count. */
  within<T>(ms: number, work: Promise<T>): Promise<T | undefined>;
  note(text: string): void;
  onDiscovery?(): void;
}

type Reply = JsonObject | Failure;

const MODERN_ERRORS: number[] = [ErrorCode.unsupportedVersion, ErrorCode.headerMismatch];
const CLIENT_INFO = { name: "mcplab", version: VERSION };
/** Some older servers never answer a method that they do not know. */
const PROBE_MS = 1000;
const MAX_BUSY_WAITS = 10;
/** The wait is made of short steps, which stretch when this machine is overloaded. */
const STEP_MS = 50;

function replyOf(request: Promise<JsonObject>): Promise<Reply> {
  return request.catch((failure: Failure) => failure);
}

function handshakeOf(protocolVersion: string, result: JsonObject): Handshake {
  const { _meta, serverInfo, capabilities, instructions } = result;
  const server = [isObject(_meta) && _meta[SERVER_INFO_KEY], serverInfo].find(isObject) ?? {};
  return {
    server: { ...server, name: asText(server.name ?? ""), version: asText(server.version ?? "") },
    protocolVersion,
    capabilities: isObject(capabilities) ? capabilities : {},
    ...(typeof instructions === "string" && { instructions }),
  };
}

/** The versions that a reply says the server speaks. */
function versionsIn(reply: Reply | undefined): string[] {
  const error = reply instanceof RpcFailure ? reply.error : undefined;
  const listed = error?.code === ErrorCode.unsupportedVersion && isObject(error.data)
    ? error.data.supported
    : !(reply instanceof Failure) && reply?.supportedVersions;
  return Array.isArray(listed) ? listed.map(asText) : [];
}

function isDiscovery(reply: Reply | undefined): reply is JsonObject {
  return !(reply instanceof Failure) && versionsIn(reply).includes(MODERN_VERSION);
}

function wrongVersion(versions: string[], context: Context, cause?: Reply): Failure {
  const { protocol, isLasting } = context;
  if (isLasting && protocol !== "auto") {
    return new Failure(
      "protocol",
      "A session keeps the protocol version that it was opened with.",
      {
        hint: "Give --protocol to mcplab session open, and leave it out here.",
      },
    );
  }
  const wanted = {
    auto: "a version that mcplab knows",
    modern: MODERN_VERSION,
    legacy: "a version before 2026",
  };
  const offered = versions.length > 0 ? ` It offers ${versions.join(", ")}.` : "";
  return new Failure("protocol", `The server does not speak ${wanted[protocol]}.${offered}`, {
    details: cause instanceof Failure && offered === "" ? [cause.message, ...cause.details] : [],
    hint: protocol === "auto"
      ? "Look for a newer mcplab."
      : "Leave out --protocol, and mcplab detects the protocol version.",
  });
}

async function probe(
  { connection, operation }: Context,
  _meta: JsonObject,
): Promise<Reply> {
  const discover = (id: string): Promise<Reply> =>
    replyOf(connection.request("server/discover", { _meta }, operation, id));
  const reply = await discover("probe:1");
  // A refusal that lists this very version invites another try.
  return reply instanceof Failure && versionsIn(reply).includes(MODERN_VERSION)
    ? discover("probe:2")
    : reply;
}

async function awaitProbe(probing: Promise<Reply>, context: Context): Promise<Reply | undefined> {
  const { connection: { transport: { process } }, within } = context;
  for (let waits = 0; waits <= MAX_BUSY_WAITS; waits++) {
    for (let ms = 0; ms < PROBE_MS; ms += STEP_MS) {
      if (await within(STEP_MS, probing)) return probing;
    }
    // A process that is still busy starting has not ignored the probe: it has not read it yet.
    const isBusy = await process?.isBusy() || await within(STEP_MS, probing) ||
      await process?.isBusy();
    if (!isBusy) return await within(STEP_MS, probing);
  }
}

function initialize(connection: Connection, context: Context): Promise<Reply> {
  const { version: protocolVersion = LEGACY_VERSIONS[0], capabilities, operation } = context;
  const params = { protocolVersion, capabilities, clientInfo: CLIENT_INFO };
  return replyOf(connection.request("initialize", params, operation));
}

async function acceptInitialize(
  connection: Connection,
  reply: Reply,
  context: Context,
): Promise<Handshake> {
  const offered = reply instanceof Failure ? versionsIn(reply) : [];
  if (reply instanceof Failure) {
    throw offered.length > 0 ? wrongVersion(offered, context) : reply;
  }
  const version = reply.protocolVersion;
  if (typeof version !== "string") {
    throw new InvalidReply("initialize", 'it has no "protocolVersion"');
  }
  if (!(context.version ? [context.version] : LEGACY_VERSIONS).includes(version)) {
    throw wrongVersion([version], context);
  }
  await connection.notify("notifications/initialized");
  return handshakeOf(version, reply);
}

export async function handshake(context: Context): Promise<Handshake> {
  const { connection, protocol, note } = context;
  if (protocol === "legacy") {
    return await acceptInitialize(connection, await initialize(connection, context), context);
  }
  const meta = {
    [VERSION_KEY]: MODERN_VERSION,
    [CLIENT_INFO_KEY]: CLIENT_INFO,
    [CAPABILITIES_KEY]: context.capabilities,
  };
  const acceptDiscovery = (result: JsonObject): Handshake => {
    connection.meta = meta;
    return handshakeOf(MODERN_VERSION, result);
  };
  const probing = probe(context, meta);
  probing.then((reply) => isDiscovery(reply) && context.onDiscovery?.());
  const probed = await (protocol === "modern" ? probing : awaitProbe(probing, context));
  if (isDiscovery(probed)) return acceptDiscovery(probed);
  const versions = versionsIn(probed);
  const wasNotServed = probed instanceof Failure &&
    ["unreachable", "unauthorized"].includes(probed.code);
  if (
    probed instanceof NetworkFailure && !probed.wasSent || wasNotServed && protocol === "modern"
  ) {
    throw probed;
  }
  if (
    protocol === "modern" ||
    versions.length > 0 && !versions.some((one) => LEGACY_VERSIONS.includes(one))
  ) {
    throw wrongVersion(versions, context, probed);
  }
  context.operation.signal.throwIfAborted();
  const seen = !probed
    ? "No reply to server/discover in time"
    : probed instanceof RpcFailure || !(probed instanceof Failure)
    ? `The server does not speak ${MODERN_VERSION}`
    : "server/discover failed";
  if (!connection.ended) note(`${seen}, so initialize follows.`);

  const initializing = initialize(connection, context);
  const isStdio = connection.transport.process !== undefined;
  // A server that was only slow to start answers the probe late. That holds, unless it is a stdio
  // server that accepts initialize as well, and so stays in that era.
  const afterRefusal = (reply: Reply): unknown => {
    const isModern = reply instanceof RpcFailure && MODERN_ERRORS.includes(reply.error.code);
    return reply instanceof Failure && (isModern ? probing : context.within(PROBE_MS, probing));
  };
  const late = !probed && await Promise.race([probing, initializing.then(afterRefusal)]) as Reply;
  if (late && isDiscovery(late)) {
    const accepted = isStdio ? await context.within(PROBE_MS, initializing) : undefined;
    if (!accepted || accepted instanceof Failure) {
      note("The reply to server/discover came late, and is used.");
      return acceptDiscovery(late);
    }
  }
  const reply = await initializing;
  if (!(isStdio && reply instanceof Failure && connection.ended?.code === "unreachable")) {
    return await acceptInitialize(connection, reply, context);
  }
  note("The server ended after server/discover, so it is started again for initialize.");
  const second = await context.reconnect();
  return await acceptInitialize(second, await initialize(second, context), context);
}
