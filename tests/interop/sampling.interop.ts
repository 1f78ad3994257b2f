/** Other people's servers ask for sampling. Each is started once for each era that it speaks. */
import assert from "node:assert/strict";
import { modelStandIn } from "../support/model-stand-in.ts";
import { mcplab } from "../support/process.ts";
import { clientOf, PEERS } from "./peers.ts";

for (const era of ["modern", "legacy"]) {
  Deno.test(`Python mcp gets a model's text and its tool call, ${era}`, async () => {
    await using model = modelStandIn([
      { text: "Mild." },
      { calls: [{ name: "weather", arguments: { city: "Bern" } }] },
    ]);
    const flags = ["--protocol", era, "--allow-sampling", "--base-url", model.url];
    const { code, stdout, stderr } = await mcplab(
      ["shell", ...flags, "--", ...await PEERS.python("sampling_server.py")],
      { stdin: "call say\ncall plan\n" },
    );
    assert.equal(code, 0, stderr);
    assert.match(stdout, /Heard Mild\.[^]*toolUse: weather \{'city': 'Bern'\}/);
  });
}

Deno.test("server-everything shows its sampling tool once sampling is offered, and gets the reply", async () => {
  const run = clientOf(["--sample", "Paris", "--", ...await PEERS.everything(), "stdio"]);
  const { stdout } = await run(["call", "trigger-sampling-request", "prompt=Capital?"]);
  assert.match(stdout, /"text": "Paris"/);
});

Deno.test("server-everything runs a task that asks on its way, and that outlasts its command", async () => {
  const { code, stdout, stderr } = await mcplab(
    [
      "shell",
      "--answer",
      "accept",
      "--answer",
      "interpretation=snake",
      "--",
      ...await PEERS.everything(),
      "stdio",
    ],
    {
      stdin:
        "call simulate-research-query topic=tea --detach\ncall simulate-research-query topic=python ambiguous=true\ntask list\n",
    },
  );
  assert.equal(code, 0, stderr);
  assert.match(stdout, /Research Report: python \(snake\)[^]*simulate-research-query .* completed/);
});
