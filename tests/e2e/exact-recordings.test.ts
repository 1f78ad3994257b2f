import assert from "node:assert/strict";
import { stdioHost } from "../support/hosts.ts";
import { mcplab, scratch } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const VALUES = '"price":19.90,"rate":1.0,"tiny":1e-400,"years":{"b":0,"2027":1,"10":2,"2":3}';

for (const [name, more] of [["alone", ""], ["beside a secret", ',"password":"s3cret-value"']]) {
  Deno.test(`numbers and numeric keys are recorded and replayed as sent, ${name}`, async (t) => {
    const result = `{"content":[],"structuredContent":{${VALUES}${more}}}`;
    using server = httpServer({
      "tools/call": ({ id }) =>
        new Response(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`, {
          headers: { "content-type": "application/json" },
        }),
    });
    const cwd = scratch();
    const run = await mcplab(["call", "echo", "--url", server.url, "--record", "run.jsonl"], {
      cwd,
    });
    assert.equal(run.code, 0, run.stderr);
    const expected = `{${VALUES}${more!.replace("s3cret-value", "[redacted]")}}`;

    await t.step("the recording", () => {
      const recording = Deno.readTextFileSync(`${cwd}/run.jsonl`);
      const line = recording.split("\n").find((line) => line.includes("structuredContent"));
      assert.ok(line?.includes(expected), line);
      assert.doesNotMatch(recording, /s3cret/);
    });
    await t.step("the replay", async () => {
      await using host = stdioHost(["serve", "run.jsonl", "--stdio"], { cwd });
      // Each recording is replayed in one era, and the two cover both.
      await host.open(more ? "modern" : "legacy");
      const { text } = await host.request(1, "tools/call", { name: "echo", arguments: {} });
      assert.ok(text.includes(expected), text);
    });
  });
}
