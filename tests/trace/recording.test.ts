import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Failure } from "../../failure.ts";
import { requestsOf } from "../../trace/requests.ts";
import { startRecording } from "../../trace/recorder.ts";
import { readRecording } from "../../trace/recording.ts";
import { Trace } from "../../trace/trace.ts";
import { parseJson } from "../../protocol/json.ts";
import { ROOT, scratch } from "../support/process.ts";
import { said, text } from "./recording-events.ts";

const FIXTURE = Deno.readTextFileSync(`${ROOT}tests/trace/fixtures/version-1.jsonl`);
const HEADER = '{"format":"mcplab-recording","version":1}\n';
const NOTE = '{"at":1,"type":"note","text":"é"}\n';
const folder = scratch();

async function read(content: string | Uint8Array) {
  const path = `${folder}/run.jsonl`;
  Deno.writeFileSync(path, typeof content === "string" ? Buffer.from(content) : content);
  const warnings: string[] = [];
  const recording = readRecording(path, (text) => warnings.push(text));
  return { events: await Array.fromAsync(recording), header: await recording.header(), warnings };
}

Deno.test("a version 1 recording opens, however an editor has saved it", async () => {
  const plain = await read(FIXTURE);
  assert.equal(plain.header.version, 1);
  assert.equal(plain.events.length, FIXTURE.trim().split("\n").length - 1);
  assert.deepEqual(plain.warnings, []);
  assert.deepEqual(await read(`\ufeff\r\n${FIXTURE.replaceAll("\n", "\r\n \r\n")}`), plain);
  assert.deepEqual(await read(FIXTURE.trimEnd()), plain);
});

Deno.test("what is written is read back, with every digit and across chunks", async () => {
  const trace = new Trace();
  const path = `${scratch()}/run.jsonl`;
  const stop = startRecording(trace, path, {
    overwrite: false,
    onFailure: assert.ifError,
    warn: assert.fail,
  });
  const message = parseJson(`{"n":9007199254740993,"text":"${"é€".repeat(200_000)}"}`);
  trace.emit({ type: "message", server: "s", from: "client", message });
  stop();
  const [event] = await Array.fromAsync(readRecording(path, assert.fail));
  assert.equal(event?.type === "message" && JSON.stringify(event.message), JSON.stringify(message));
});

Deno.test("a file cut anywhere in a line opens with a warning", async () => {
  const bytes = Buffer.from(HEADER + NOTE + NOTE);
  for (let end = HEADER.length + Buffer.byteLength(NOTE) + 1; end < bytes.length - 1; end++) {
    const { events, warnings } = await read(bytes.subarray(0, end));
    assert.equal(events.length, 1);
    assert.match(warnings.join(), /cut off in line 3/);
  }
});

Deno.test("events of a later release are left out, with one warning", async () => {
  const later = '{"at":1,"type":"later"}\n';
  const { events, warnings } = await read(HEADER + later + NOTE + later);
  assert.deepEqual([events.length, warnings.length], [1, 1]);
});

Deno.test("anything else is refused, with its cause", async () => {
  const cases: [string | Uint8Array, RegExp][] = [
    [HEADER.replace("1", "2") + NOTE, /format version 2, and this mcplab reads up to version 1/],
    ["\n", /not a recording: it is empty/],
    [NOTE, /not a recording/],
    ["x".repeat(1_000_000), /not a recording/],
    [Buffer.from(`\ufeff${HEADER}`, "utf16le"), /not a recording/],
    [`${HEADER}{"at":\n${NOTE}`, /Line 2 .* not JSON/],
    [HEADER + NOTE + HEADER, /Line 3 .* second recording/],
    [`${HEADER}{"at":1,"type":"stderr","server":"s","text":7}\n`, /Line 2 .*"text" is wrong/],
  ];
  for (const [content, message] of cases) await assert.rejects(read(content), { message });
  await assert.rejects(readRecording(`${folder}/none`, assert.fail).header(), /no such file/);
});

Deno.test("a mangled recording gives events or a Failure, and they can be paired", async () => {
  const junk = fc.constantFrom("", "null", "[]", "{}", '"', "\n", "1e999", ":", "}", '"x":');
  const edit = fc.tuple(fc.nat(FIXTURE.length), fc.nat(12), junk);
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const mangled = edits.reduce(
        (all, [at, length, put]) => all.slice(0, at) + put + all.slice(at + length),
        FIXTURE,
      );
      await read(mangled).then(
        ({ events }) => requestsOf(events),
        (error) => assert(error instanceof Failure, error),
      );
    }),
    { seed: 6, numRuns: 150 },
  );
});

Deno.test("the same id is kept apart by server and by channel", async () => {
  const places = [{ channel: "a" }, { channel: "b" }, { server: "two", channel: "a" }];
  const requests = await requestsOf([
    ...places.map((place, n) => said("client", { id: 1, method: `m${n}` }, place)),
    said("client", { id: 2, method: "unanswered" }, places[0]),
    ...places.map((place, n) => said("server", { id: 1, result: { n } }, place)).reverse(),
  ]);
  assert.deepEqual(requests.map(({ result }) => result?.n), [0, 1, 2, undefined]);
});

Deno.test("a call with questions is one request, in either era", async () => {
  const call = { method: "tools/call", params: { name: "t" } };
  const question = { method: "elicitation/create", params: { message: "Go on?" } };
  const answer = { action: "accept" };
  const paused = {
    resultType: "input_required",
    inputRequests: { q: question },
    requestState: "s",
  };
  const again = { name: "t", inputResponses: { q: answer }, requestState: "s" };
  for (
    const events of [[
      said("client", { id: 1, ...call }),
      said("server", { id: 1, ...question }),
      said("client", { id: 1, result: answer }),
      said("server", { id: 1, result: text("done") }),
    ], [
      said("client", { id: 1, ...call }, { channel: "#1" }),
      said("server", { id: 1, result: paused }, { channel: "#1" }),
      said("client", { id: 2, ...call, params: again }, { channel: "#2" }),
      said("server", { id: 2, result: text("done") }, { channel: "#2" }),
    ]]
  ) {
    const [only, ...others] = await requestsOf(events);
    assert.deepEqual(others, []);
    assert.deepEqual([only!.questions, only!.result], [[{ ...question, answer }], text("done")]);
  }
});
