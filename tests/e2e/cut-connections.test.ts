/** A connection is cut at any point of a call. The tool runs at most once, traced or not. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  AFTER_THE_TOOL,
  BEFORE_THE_TOOL,
  type Cut,
  cuttingServer,
} from "../support/cutting-server.ts";
import { HOSTS } from "../support/hosts.ts";
import type { Era } from "../support/plain-replies.ts";
import { mcplab } from "../support/process.ts";

type Server = ReturnType<typeof cuttingServer>;
type Posts = Server["posts"];

const SEED = 20260728;
const AUTHORIZATION = ["-H", "Authorization: Bearer s3cret-value"];
const TRACING = [[], ["--trace", "--record", "run.jsonl"]];
const MAY_HAVE_RUN = /may have run/;

const percent = fc.integer({ min: 0, max: 99 });
const cutAt = (...points: Cut["at"][]) => fc.record({ at: fc.constantFrom(...points), percent });
const sample = <T>(values: fc.Arbitrary<T>, numRuns: number, offset = 0) =>
  fc.sample(values, { seed: SEED + offset, numRuns });
const isAfterTheTool = ({ at }: Cut) => AFTER_THE_TOOL.some((point) => point === at);

function assertSameBytes([plain, traced]: Posts[]) {
  for (const { head } of [...plain!, ...traced!]) {
    assert.doesNotMatch(head, /^transfer-encoding:/im);
    assert.match(head, /^content-length: \d+/im);
  }
  // Each proxy has its own name in Via.
  const bytes = (posts: Posts) => posts.map(({ text }) => text.replace(/^via:.*/im, "via:"));
  assert.notEqual(plain!.length, 0);
  assert.deepEqual(bytes(traced!), bytes(plain!));
}

const COMMANDS = {
  call: ["call", "pay", "invoice=7"],
  ask: ["ask", "Pay invoice 7", "--provider", "mock", "--allow", "pay"],
};
// A process takes one cut, on the connection that its listing has left open.
const ONE_CUT: [keyof typeof COMMANDS, Era, string[], Cut["at"][]][] = [
  ["call", "legacy", [], ["no response"]],
  ["call", "modern", [], ["response head", "JSON body"]],
  ["call", "legacy", AUTHORIZATION, ["event stream", "resumable event stream"]],
  ["call", "modern", AUTHORIZATION, [...BEFORE_THE_TOOL]],
  ["ask", "modern", [], ["no response"]],
  ["ask", "legacy", AUTHORIZATION, [...AFTER_THE_TOOL]],
];

for (const [index, [command, era, header, points]] of ONE_CUT.entries()) {
  const cut = (await sample(cutAt(...points), 1, index))[0]!;
  const setting = `${era}${header.length > 0 ? ", with a header" : ""}`;
  Deno.test(`${command} runs a tool at most once (${setting}; cut: ${cut.at})`, async () => {
    await using server = cuttingServer(era);
    const sent = [];
    for (const tracing of TRACING) {
      server.afterListing = cut;
      const target = ["--url", server.url, "--timeout", "20", ...header];
      const { code, stderr } = await mcplab([...COMMANDS[command], ...target, ...tracing]);
      const [paid, posts] = [server.paid.splice(0), server.posts.splice(0)];
      assert.equal(server.afterListing, undefined, `The tools were never listed:\n${stderr}`);
      if (isAfterTheTool(cut)) {
        assert.deepEqual([paid, code], [[7], 4], `Paid [${paid}], exit ${code}:\n${stderr}`);
        assert.match(stderr, MAY_HAVE_RUN);
      } else assert.deepEqual([paid, code], paid.length > 0 ? [[7], 0] : [[], 4], stderr);
      // After an early cut, timing decides whether the call arrives at all.
      const last = isAfterTheTool(cut) ? "tools/call" : "tools/list";
      sent.push(posts.slice(0, posts.findIndex(({ message }) => message.method === last) + 1));
    }
    assertSameBytes(sent);
  });
}

const EVERY_POINT = [...BEFORE_THE_TOOL, ...AFTER_THE_TOOL];
const MANY_CUTS: [keyof typeof HOSTS, Era[], string[]][] = [
  ["stdio", ["legacy"], []],
  ["stdio", ["modern"], AUTHORIZATION],
  ["HTTP", ["legacy", "modern"], []],
  ["HTTP", ["modern", "legacy"], AUTHORIZATION],
];

for (const [index, [front, eras, header]] of MANY_CUTS.entries()) {
  const steps = [
    ...EVERY_POINT.map((at) => ({ cut: { at, percent: 50 }, reused: true })),
    ...await sample(fc.record({ cut: cutAt(...EVERY_POINT), reused: fc.boolean() }), 24, index),
  ];
  const setting = `${eras.join(" and ")}${header.length > 0 ? ", with a header" : ""}`;
  Deno.test(`proxy from ${front} to HTTP runs a tool at most once (${setting})`, async () => {
    await using server = cuttingServer("legacy");
    const sent = [];
    for (const tracing of TRACING) {
      const calls = new Map<number, { cut: Cut; text: string }>();
      {
        await using host = await HOSTS[front]([
          "proxy",
          "--url",
          server.url,
          ...header,
          ...tracing,
        ]);
        let id = 0;
        for (const era of eras) {
          server.era = era;
          await host.open(era);
          for (const { cut, reused } of steps) {
            if (reused) await host.request(++id, "tools/list");
            server.cutNext(cut);
            const invoice = ++id;
            const params = { name: "pay", arguments: { invoice } };
            calls.set(invoice, { cut, text: (await host.request(id, "tools/call", params)).text });
            server.cutNext(undefined);
          }
          const after = await host.request(++id, "tools/list");
          assert.match(after.text, /"result"/, "The proxy goes on working after the cuts.");
        }
      }
      // Counted once the proxy has ended, so that a late second send is seen too.
      const paid = server.paid.splice(0);
      const outcomes = [...calls].map(([invoice, { cut, text }]) => {
        const runs = paid.filter((one) => one === invoice).length;
        const what = `${JSON.stringify(cut)} ${tracing.join(" ")}: ${runs} runs, and ${text}`;
        return { cut, text, runs, what };
      });
      for (const { runs, what } of outcomes) assert.ok(runs <= 1, what);
      for (const { cut, text, runs, what } of outcomes) {
        if (!isAfterTheTool(cut)) assert.equal(text.includes('"result"'), runs === 1, what);
        else {
          assert.equal(runs, 1, what);
          // Over HTTP, a response that has begun can only break off as the server's did.
          const hasBegun = front === "HTTP" && /body|stream/.test(cut.at);
          if (!hasBegun) assert.match(text, MAY_HAVE_RUN, what);
        }
      }
      sent.push(
        server.posts.splice(0).filter(({ message }) => {
          const call = calls.get(message.id as number);
          return message.id !== undefined && (!call || isAfterTheTool(call.cut));
        }),
      );
    }
    assertSameBytes(sent);
  });
}
