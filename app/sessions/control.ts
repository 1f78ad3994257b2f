/** Opening, listing, restarting and closing lasting sessions. */
import { Failure, type FailureData } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { isFile } from "../../system/file-info.ts";
import { LineSocket } from "../../system/line-socket.ts";
import { finishesWithin } from "../../system/timers.ts";
import type { Scope } from "../scope.ts";
import type { Settings } from "../settings.ts";
import type { ConnectOptions } from "../workspace.ts";
import { Claim, endLeftServer } from "./claim.ts";
import type { SessionPlan, SessionStatus } from "./holder.ts";
import {
  holderGone,
  readRecord,
  requireRecord,
  sessionNames,
  type SessionRecord,
} from "./store.ts";

export const DEFAULT_IDLE_MINUTES = 30;
const STATUS_MS = 5000;
/** Time for a server to get EOF, TERM and KILL. */
const CLOSE_MS = 5000;

type Reply = { status?: SessionStatus; failure?: FailureData };

/** Gives the holder's reply once it has hung up, or nothing if it is still silent after `ms`. */
async function command(
  { address }: SessionRecord,
  mcplab: string,
  ms: number,
): Promise<Reply | undefined> {
  let reply: Reply = {};
  const socket = LineSocket.connect(address, (line) => reply = tryParseJson(line) as Reply ?? {});
  socket.write(JSON.stringify({ mcplab }));
  if (await finishesWithin(ms, socket.closed)) return reply;
  socket.close();
}

/** Only a holder that answers is shown as open. */
async function statusOf(name: string, record: SessionRecord): Promise<SessionStatus> {
  const { pid, label: server, protocolVersion } = record;
  const reply = await command(record, "status", STATUS_MS);
  if (reply && !reply.status) endLeftServer(record.child);
  return reply?.status ??
    {
      name,
      pid,
      state: reply ? "dead" : "unresponsive",
      server,
      protocolVersion,
      idleSeconds: null,
    };
}

export function listSessions(settings: Settings): Promise<SessionStatus[]> {
  return Promise.all(
    sessionNames(settings).flatMap((name) => {
      const record = readRecord(settings, name);
      return record ? [statusOf(name, record)] : [];
    }),
  );
}

/** They are sent as JSON, which has no Infinity. Later commands run elsewhere, and keep their own time. */
function lastingOptions({ timeoutMs, sampling, ...others }: ConnectOptions): ConnectOptions {
  const model = sampling?.model && { ...sampling.model, timeoutMs: undefined };
  if (model?.provider && isFile(model.provider)) model.provider = Deno.realPathSync(model.provider);
  return {
    ...others,
    timeoutMs: timeoutMs && Math.min(timeoutMs, Number.MAX_SAFE_INTEGER),
    sampling: sampling && { ...sampling, model },
  };
}

/** Takes the place of a dead session of the same name. `holderCommand` starts mcplab as a holder. */
export async function openSession(
  scope: Scope,
  holderCommand: string[],
  plan: SessionPlan,
): Promise<SessionStatus> {
  const record = readRecord(scope.settings, plan.name);
  const isDead = record && (await command(record, "status", STATUS_MS))?.status?.state === "dead";
  if (isDead) await command(record, "close", CLOSE_MS);
  return await (await import("./launch.ts")).launchHolder(scope, holderCommand, {
    ...plan,
    connect: lastingOptions(plan.connect),
  });
}

export async function restartSession(settings: Settings, name: string): Promise<SessionStatus> {
  const { status, failure } = await command(requireRecord(settings, name), "restart", Infinity) ??
    {};
  if (status) return status;
  throw failure ? Failure.fromData(failure) : holderGone(name);
}

/** Resolves when its processes have ended and its files are gone. */
export async function closeSession(settings: Settings, name: string): Promise<void> {
  const record = requireRecord(settings, name);
  // A holder that accepts a connection is alive, so its id is still its own.
  if (!await command(record, "close", CLOSE_MS)) {
    const hungUp = command(record, "close", CLOSE_MS);
    Deno.kill(record.pid, "SIGKILL");
    await hungUp;
  }
  Claim.take(settings, name)?.[Symbol.dispose]();
}
