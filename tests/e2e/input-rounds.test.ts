import assert from "node:assert/strict";
import { mcplab } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

/** Calls a 2026-era tool that elicits so many times, one question after another. */
async function callEliciting(times: number) {
  const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
  const params = { mode: "form", message: "Who is next?", requestedSchema };
  using server = httpServer({
    "tools/call": (call) => {
      const answered = call.params!.inputResponses ? Number(call.params!.requestState) + 1 : 0;
      return answered === times ? { content: [{ type: "text", text: `${answered} answers` }] } : {
        resultType: "input_required",
        requestState: String(answered),
        inputRequests: { who: { method: "elicitation/create", params } },
      };
    },
  }, "modern");
  return await mcplab(["call", "echo", "--url", server.url, "--answer", "name=Ada"]);
}

Deno.test("a tool may elicit 12 times", async () => {
  const { code, stdout, stderr } = await callEliciting(12);
  assert.equal(code, 0, stderr);
  assert.match(stdout, /12 answers/);
});

Deno.test("a tool that elicits without end meets a limit that is called ours", async () => {
  const { code, stderr } = await callEliciting(Infinity);
  assert.notEqual(code, 0);
  assert.doesNotMatch(stderr, /broke the protocol/);
  assert.match(stderr, /mcplab/);
});
