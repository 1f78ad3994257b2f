/** The sessions of 2025-era clients, capped in number and in idle time. */
import { PendingRequests } from "../../protocol/pending.ts";
import type { SessionTransport } from "../sdk/session-transport.ts";
import type { Call } from "../tools/call.ts";

export interface HttpSession {
  readonly id: string;
  /** The text of its `initialize`, from which the SDK's server is built when one is needed. */
  readonly handshake: string;
  /** Its calls that are running on the direct path. */
  readonly calls: PendingRequests<Call>;
  allowsBatches?: boolean;
  transport?: Promise<SessionTransport>;
  /** Present where a conversation with another server stands behind it. */
  relay?: { readonly isBusy: boolean; stop(): Promise<void> };
  streams: number;
  lastUsed: number;
}

export interface SessionLimits {
  maxSessions?: number;
  sessionIdleSeconds?: number;
}

export const DEFAULT_MAX_SESSIONS = 1000;
export const DEFAULT_SESSION_IDLE_SECONDS = 1800;
/** A session keeps its `initialize`, so this bounds what an abandoned one holds. */
export const MAX_HANDSHAKE_LENGTH = 32 * 1024;

const isBusy = (session: HttpSession): boolean =>
  session.streams > 0 || session.calls.size > 0 || session.relay?.isBusy === true;

export class Sessions {
  readonly #all = new Map<string, HttpSession>();
  readonly #max: number;
  readonly #idleMs: number;
  #sweeper: ReturnType<typeof setInterval> | undefined;

  constructor(limits: SessionLimits) {
    this.#max = limits.maxSessions ?? DEFAULT_MAX_SESSIONS;
    this.#idleMs = (limits.sessionIdleSeconds ?? DEFAULT_SESSION_IDLE_SECONDS) * 1000;
  }

  /** At the cap, the session that has been idle for longest makes room. Fails if all are busy. */
  open(handshake: string): HttpSession | undefined {
    if (this.#all.size >= this.#max) {
      let oldest: HttpSession | undefined;
      for (const session of this.#all.values()) {
        if (!isBusy(session) && session.lastUsed < (oldest?.lastUsed ?? Infinity)) oldest = session;
      }
      if (!oldest) return undefined;
      this.end(oldest);
    }
    this.#sweeper ??= setInterval(() => this.#sweep(), Math.min(this.#idleMs / 2, 60_000));
    const id = crypto.randomUUID();
    const session = {
      id,
      handshake,
      calls: new PendingRequests<Call>(),
      streams: 0,
      lastUsed: performance.now(),
    };
    this.#all.set(id, session);
    return session;
  }

  use(id: string): HttpSession | undefined {
    const session = this.#all.get(id);
    if (session) session.lastUsed = performance.now();
    return session;
  }

  end(session: HttpSession): void {
    this.#all.delete(session.id);
    for (const call of session.calls.values()) call.cancel();
    session.relay?.stop();
    session.transport?.then((transport) => transport.close(), () => {});
  }

  close(): void {
    clearInterval(this.#sweeper);
    for (const session of this.#all.values()) this.end(session);
  }

  #sweep(): void {
    const now = performance.now();
    for (const session of this.#all.values()) {
      if (isBusy(session)) session.lastUsed = now;
      else if (now - session.lastUsed > this.#idleMs) this.end(session);
    }
  }
}
