/** Right replies a second from a server with the tool `add`, under wrk. */
import assert from "node:assert/strict";
import { ROOT } from "../tests/support/process.ts";
import type { Trial } from "./measure.ts";
import { type Running, runWhole } from "./programs.ts";
import { post, type Wire } from "./requests.ts";

export const CONNECTIONS = 16;
const SECONDS = 1;

const SAID = { text: "The sum is 42." };
const SAID_PATTERN = '"text":"The sum is 42';

/** Each request's parameters, its right result, and the Lua pattern that every reply must match. */
const WORK = {
  "tools/call": {
    params: { name: "add", arguments: { a: 40, b: 2 } },
    result: { structuredContent: { sum: 42 } },
    pattern: '"structuredContent":{"sum":42}',
  },
  "resources/read": {
    params: { uri: "sum://of/40/2" },
    result: { contents: [SAID] },
    pattern: SAID_PATTERN,
  },
  "prompts/get": {
    params: { name: "sum", arguments: { a: "40", b: "2" } },
    result: { messages: [{ content: SAID }] },
    pattern: SAID_PATTERN,
  },
};

export type Method = keyof typeof WORK;
export type Server = Running & { url: string };
let firstId = 0;

export function underWrk(server: Server, wire: Wire, method: Method): Trial {
  const { params, result, pattern } = WORK[method];
  const { headers, body } = wire("ID", method, params);
  return async () => {
    // It also waits for the requests that the round before left behind.
    const answer = await post(server.url, wire(firstId += 1e7, method, params));
    assert.partialDeepStrictEqual(answer.result, result);
    const { out } = await runWhole([
      ...["wrk", "-t1", `-c${CONNECTIONS}`, `-d${SECONDS}s`, "-s", `${ROOT}bench/wrk.lua`],
      ...Object.entries(headers).flatMap((header) => ["-H", header.join(": ")]),
      ...[server.url, "--", body.replace('"ID"', "%d"), pattern, `${firstId}`],
    ]);
    const value = Number(/rate=(\S+) failed=0 /.exec(out)?.[1]);
    assert.ok(value > 0, out);
    return { value, mb: server.memory("VmHWM") };
  };
}
