import assert from "node:assert/strict";
import * as fc from "fast-check";
import { textOf } from "../../client/content.ts";
import { LineReader } from "../../transport/line-reader.ts";
import { Failure } from "../../failure.ts";
import { scratch } from "../support/process.ts";
import { stdioServer } from "../support/scripted-server.ts";
import { connect, together } from "./connect.ts";

Deno.test("quotes stray bytes and carries on", () =>
  together(
    {
      banner: [{ start: "(_, io) => io.write('Server v1 ready\\n')" }, /"Server v1 ready"/],
      "JSON log line": [{ start: "(_, io) => io.send({ level: 'info' })" }, /level/],
      prefix: [
        { "tools/call": "(m, io) => { io.write('loading {1}...'); io.send(io.plain(m)) }" },
        /"loading \{1\}\.\.\."/,
      ],
      "prefix, then a pause": [{
        "tools/call":
          "async (m, io) => { io.write('wait'); await io.sleep(400); io.send(io.plain(m)) }",
      }, /"wait"/],
      suffix: [
        { "tools/call": "(m, io) => io.write(JSON.stringify(io.plain(m)) + 'done\\n')" },
        /"done"/,
      ],
      "its own log of the request": [{
        "tools/call":
          "(m, io) => { io.write('got ' + JSON.stringify(m) + '\\n'); io.send(io.plain(m)) }",
      }, /"got "/],
      "no newline": [
        { "tools/call": "(m, io) => io.write(JSON.stringify(io.plain(m)))" },
        /newline/,
      ],
    } as const,
    async ([script, quoted]) => {
      await using client = await connect(stdioServer(script));
      assert.equal(textOf(await client.echo({ a: "}" })), '{"a":"}"}');
      assert.match(client.said(), quoted);
    },
  ));

Deno.test("a reply that cannot be used fails as a protocol fault, not as a timeout", () =>
  together(
    {
      indented: [
        "(m, io) => io.write(JSON.stringify(io.plain(m), null, 2) + '\\n')",
        /not JSON on one line/,
      ],
      NaN: [
        `(m, io) => io.write('{"jsonrpc":"2.0","id":' + m.id + ',"result":{"x":NaN}}\\n')`,
        /NaN/,
      ],
      "no version": ["(m, io) => io.send({ id: m.id, result: {} })", /lacks "jsonrpc"/],
      "null result": [
        "(m, io) => io.send({ jsonrpc: '2.0', id: m.id, result: null })",
        /not an object/,
      ],
      "wrong id": ["(m, io) => io.send({ ...io.plain(m), id: 999 })", /id 999/],
      "too deep": [
        `(m, io) => io.write('{"jsonrpc":"2.0","id":' + m.id + ',"result":{"x":' + '['.repeat(1e5) + ']'.repeat(1e5) + '}}\\n')`,
        /256 levels/,
      ],
    } as const,
    async ([reply, message]) => {
      await using client = await connect(stdioServer({ "tools/call": reply }));
      await assert.rejects(client.echo(), { code: "protocol", message });
    },
  ));

Deno.test("gives a dead server's status and last lines", async () => {
  await assert.rejects(
    connect(stdioServer({ start: "() => { console.error('No DB_URL'); Deno.exit(3) }" })),
    {
      code: "unreachable",
      message: /exited with status 3/,
      details: ["No DB_URL"],
    },
  );
  await using client = await connect(
    stdioServer({ "tools/call": "() => Deno.kill(Deno.pid, 'SIGKILL')" }),
  );
  await assert.rejects(client.echo(), { code: "unreachable", message: /killed by SIGKILL/ });
  await assert.rejects(client.echo(), { message: /killed by SIGKILL/ });
  assert.equal(client.starts(), 1);
});

Deno.test("leaves no process behind, even one that ignores EOF and TERM under a shell", async () => {
  const pidFile = `${scratch()}/pid`;
  const server = stdioServer({
    start:
      `() => { Deno.writeTextFileSync("${pidFile}", String(Deno.pid)); Deno.addSignalListener("SIGTERM", () => {}); setInterval(() => {}, 1000) }`,
  });
  const client = await connect(["sh", "-c", `${server.join(" ")}; true`]);
  const state = () =>
    new TextDecoder().decode(
      new Deno.Command("ps", { args: ["-o", "stat=", "-p", Deno.readTextFileSync(pidFile)] })
        .outputSync().stdout,
    ).trim();
  assert.match(state(), /^[RSD]/);
  await client.close();
  for (let tries = 0; /^[RSD]/.test(state()) && tries < 50; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  assert.match(state(), /^(Z.*)?$/);
});

Deno.test("progress keeps a slow call alive, and silence is cancelled on the wire", async () => {
  const progress: unknown[] = [];
  const server = stdioServer({
    "tools/call": `async (m, io) => {
      if (m.params.arguments.silent) return;
      for (let progress = 1; progress <= 10; progress++) {
        io.send({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken: m.params._meta.progressToken, progress } });
        await io.sleep(250);
      }
      io.send(io.plain(m));
    }`,
  });
  await using client = await connect(server, {
    timeoutMs: 2000,
    onNotification: (_, params) => progress.push(params.progress),
  });
  await Promise.all([
    client.echo(),
    assert.rejects(client.echo({ silent: true }), { code: "unreachable", message: /within 2 s/ }),
  ]);
  assert.equal(progress.length, 10);
  assert.match(JSON.stringify(client.events), /notifications\/cancelled/);
});

Deno.test("any bytes, cut anywhere, give the same messages and never an unexplained error", async () => {
  const message = fc.jsonValue().map((value) =>
    JSON.stringify({ jsonrpc: "2.0", id: 1, result: { value } })
  );
  const noise = fc.string({ unit: "grapheme" }).filter((text) => !/[{"\n]/.test(text));
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(noise, message)),
      fc.integer({ min: 1, max: 40 }),
      (lines, size) => {
        const bytes = new TextEncoder().encode(lines.map((line) => `${line.join("")}\n`).join(""));
        const reader = new LineReader();
        const found: string[] = [];
        for (let at = 0; at < bytes.length; at += size) {
          for (const { value } of reader.push(bytes.subarray(at, at + size)).flat()) {
            if (value !== undefined) found.push(JSON.stringify(value));
          }
        }
        assert.deepEqual(found, lines.map(([, text]) => text));
      },
    ),
    { seed: 7, numRuns: 200 },
  );
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'{}[]":,\\\n', '"jsonrpc"', "1"), maxLength: 200 }),
      (text) => {
        try {
          const reader = new LineReader();
          reader.push(new TextEncoder().encode(text));
          reader.takeUnfinished(true);
          assert.equal(reader.hasUnfinishedLine, false);
        } catch (error) {
          assert.ok(error instanceof Failure, String(error));
        }
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});

Deno.test("an error with no id is for the call, not for a probe that was ignored", async () => {
  const big = "9223372036854775807";
  await using client = await connect(stdioServer({
    "server/discover": "() => {}",
    "tools/call": `(m, io) => {
      io.write('{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":${big}}}\\n');
      io.send({ jsonrpc: "2.0", id: null, error: { code: -32600, message: "Unreadable" } });
    }`,
  }));
  await assert.rejects(client.echo(), { message: /refused tools\/call.*Unreadable/ });
});
