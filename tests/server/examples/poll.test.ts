import assert from "node:assert/strict";
import { ROOT } from "../../support/process.ts";
import { workspaceWith } from "../../support/workspace.ts";

Deno.test("the poll example has an app, a task that a vote ends, and a skill", async () => {
  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: `${ROOT}examples/poll/server.ts` });
  const [, vote, wait] = await session.listTools();
  assert.match(
    JSON.stringify(await session.readResource("ui://show_poll/app.html")),
    /ui\/initialize/,
  );
  assert.match(
    JSON.stringify(await session.readResource("skill://run-a-poll/SKILL.md")),
    /wait_for_votes/,
  );
  const waiting = session.callTool(wait!, { voters: 1 });
  await session.callTool(vote!, { choice: "salad" });
  assert.deepEqual((await waiting).structuredContent, {
    votes: { pizza: 0, salad: 1, noodles: 0 },
  });
});
