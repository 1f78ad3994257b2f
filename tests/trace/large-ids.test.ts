import assert from "node:assert/strict";
import { parseJson } from "../../protocol/json.ts";
import { Sequencer } from "../../report/view/sequencer.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { requestsOf } from "../../trace/requests.ts";

const [A, B, C] = ["9223372036854775807", "9223372036854775806", "9223372036854775805"];
const EVENTS = ([
  ["client", `"id":${A},"method":"a"`],
  ["client", `"id":${B},"method":"b"`],
  ["client", `"id":"${A}","method":"text"`],
  ["client", `"id":${C},"method":"c"`],
  ["client", `"method":"notifications/cancelled","params":{"requestId":${C}}`],
  ["server", `"id":${A},"result":{"of":"a"}`],
  ["server", `"id":${B},"result":{"of":"b"}`],
] as const).map(([from, fields], at): TraceEvent => {
  return {
    type: "message",
    server: "s",
    from,
    at,
    message: parseJson(`{"jsonrpc":"2.0",${fields}}`),
  };
});

Deno.test("replies are paired with large ids by every digit, and apart from strings", async () => {
  const traced = await requestsOf(EVENTS);
  assert.deepEqual(traced.map(({ result }) => result?.of), ["a", "b", undefined, undefined]);
});

Deno.test("a view shows large ids whole, and pairs them", () => {
  const sequencer = new Sequencer();
  EVENTS.forEach((event) => sequencer.add(event));
  const requests = sequencer.finish().rows.filter(({ kind }) => kind === "request");
  assert.deepEqual(
    requests.map(({ id, partner, outcome }) => [id, partner ?? outcome]),
    [[A, 5], [B, 6], [A, "unanswered"], [C, "cancelled"]],
  );
});
