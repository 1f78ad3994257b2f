/** The page's only way to the process. */
import { Failure, type FailureData } from "../../../failure.ts";
import { parseJson } from "../../../protocol/json.ts";
import type { Action } from "../../server/action.ts";
import type { Actions } from "../../server/workbench.ts";
import { storedSignal } from "../base/stored.ts";

type Input<Name extends keyof Actions> = Actions[Name] extends Action<infer Given, unknown> ? Given
  : never;
type Output<Name extends keyof Actions> = Awaited<ReturnType<Actions[Name]["run"]>>;

// Not a cookie, which a server on any other loopback port would be sent.
const secret = storedSignal("secret", "");

async function send(path: string, credential: string, options: RequestInit): Promise<Response> {
  const headers = { authorization: `Bearer ${credential}` };
  const response = await fetch(path, { ...options, headers }).catch((cause) => {
    options.signal?.throwIfAborted();
    throw new Failure("unreachable", "mcplab is no longer running.", {
      hint: "Start mcplab ui again.",
      cause,
    });
  });
  if (response.ok) return response;
  throw Failure.fromData((await response.json() as { failure: FailureData }).failure);
}

/** Takes the secret out of the address, so that no bookmark or screenshot has it. */
export async function takeSecret(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("secret") && !given.has("ticket")) return;
  history.replaceState(null, "", "/");
  secret.value = given.get("secret") ??
    await send("/ticket", given.get("ticket")!, { method: "POST" })
      .then(async (response) => String((await response.json()).value), () => secret.value);
}

export function openState(signal: AbortSignal): Promise<Response> {
  return send("/api/state", secret.value, { signal });
}

/** For an action that answers with a `Response` of its own. */
export function requestRaw<Name extends keyof Actions>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Response> {
  return send(`/api/${name}`, secret.value, {
    method: "POST",
    body: JSON.stringify(input),
    signal,
  });
}

/** It is sent even though the page is being left. Nobody hears how it went. */
export function requestWhileLeaving<Name extends keyof Actions>(
  name: Name,
  input: Input<Name>,
): void {
  const options = { method: "POST", body: JSON.stringify(input), keepalive: true };
  send(`/api/${name}`, secret.value, options).catch(() => {});
}

/** Rejects with the `Failure` that the action threw. */
export async function request<Name extends keyof Actions>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  const response = await requestRaw(name, input, signal);
  return (parseJson(await response.text()) as { value: Output<Name> }).value;
}
