/** Like `decodeURIComponent`, except that a stray % stays as it is. */
export function percentDecoded(text: string): string {
  return new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? text;
}

/** Whether a host name or address can only mean this machine (RFC 6761 for the names). */
export function isLoopback(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost\.?|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** The same hosts, as `NO_PROXY` lists them. */
export const LOOPBACK_HOSTS = "localhost,127.0.0.0/8,::1";

/** The number that `text` gives, if that is a port or 0. */
export function parsePort(text: string): number | undefined {
  return /^\s*\d+\s*$/.test(text) && Number(text) <= 65535 ? Number(text) : undefined;
}

/** A local address may be typed without its scheme. */
export function looksLikeUrl(text: string): boolean {
  return /^(?:https?:\/\/|(?:localhost|127\.0\.0\.1):\d)/i.test(text);
}
