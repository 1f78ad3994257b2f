import assert from "node:assert/strict";
import { completeArgument } from "../../app/calls/completions.ts";
import { workspaceWith } from "../support/workspace.ts";

Deno.test("a server suggests values for an argument, and a refusal suggests none", async () => {
  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: "everything" });
  const complete = (name: string) =>
    completeArgument(session, {
      ref: { type: "ref/prompt", name },
      argument: { name: "arg1", value: "par" },
      others: { arg2: "x" },
    });
  assert.deepEqual(await complete("test_prompt_with_arguments"), ["paris", "park", "party"]);
  assert.deepEqual(await complete("no_such_prompt"), []);
});
