/** Files as release 0.1.0 wrote them open whole. Never write these fixtures anew. */
import assert from "node:assert/strict";
import { loadSuites } from "../app/tests/files.ts";
import { draftFromRecording } from "../app/tests/from.ts";
import type { TestOptions } from "../app/tests/options.ts";
import { runTests } from "../app/tests/run.ts";
import { TokenFile } from "../client/oauth/token-file.ts";
import { Sequencer } from "../report/view/sequencer.ts";
import { readRecording } from "../trace/recording.ts";
import { diffCatalogs } from "../verify/diff/diff.ts";
import { readSnapshot } from "../verify/diff/snapshot.ts";
import { ROOT, scratch } from "./support/process.ts";
import { workspaceWith } from "./support/workspace.ts";

const FOLDER = `${ROOT}tests/fixtures/release-0.1.0`;
const SHOP = { name: `${FOLDER}/shop.js` };
const textOf = (name: string) => Deno.readTextFileSync(`${FOLDER}/${name}`);

async function assertPasses(path: string, options?: TestOptions) {
  await using workspace = workspaceWith();
  const suites = loadSuites([path], workspace.trace.secrets);
  const results = await Array.fromAsync(runTests(workspace, suites, options));
  assert.deepEqual(results.map(({ status, failure }) => failure?.message ?? status), [
    "passed",
    "passed",
  ]);
}

for (const era of ["modern", "legacy"]) {
  const path = `${FOLDER}/${era}.jsonl`;

  Deno.test(`a ${era} recording gives every field of every event, and is drawn`, async () => {
    const events = await Array.fromAsync(readRecording(path, assert.fail));
    const lines = textOf(`${era}.jsonl`).trim().split("\n").slice(1).map((line) =>
      JSON.parse(line)
    );
    // A message may also come with its exact text.
    const read = events.map((event) =>
      event.type === "message" ? { ...event, text: undefined } : event
    );
    assert.deepEqual(JSON.parse(JSON.stringify(read)), lines);
    const sequencer = new Sequencer();
    for (const event of events) sequencer.add(event);
    const { modelTurns, errors, unanswered } = sequencer.finish().summary;
    assert.deepEqual({ modelTurns, errors, unanswered }, {
      modelTurns: 2,
      errors: 1,
      unanswered: 0,
    });
  });

  Deno.test(`a ${era} recording replays, and gives tests that pass`, async () => {
    await assertPasses(`${FOLDER}/shop.mcp.yaml`, { servers: [{ name: path }] });
    await using workspace = workspaceWith();
    const made = `${scratch()}/made.mcp.yaml`;
    Deno.writeTextFileSync(made, (await draftFromRecording(workspace, path, made)).yaml);
    await assertPasses(made, { servers: [SHOP] });
  });
}

Deno.test("a test file passes against its server", () => assertPasses(`${FOLDER}/shop.mcp.yaml`));

Deno.test("a snapshot is read whole, and its server has not changed", async () => {
  const snapshot = readSnapshot(`${FOLDER}/snapshot.json`);
  assert.deepEqual(snapshot, JSON.parse(textOf("snapshot.json")));
  await using workspace = workspaceWith();
  assert.deepEqual(diffCatalogs(snapshot, await (await workspace.connect(SHOP)).catalog()), []);
});

Deno.test("a token file is read whole, and loses nothing when it is written again", async () => {
  const text = textOf("tokens.json");
  const tokens = new TokenFile(`${scratch({ "tokens.json": text })}/tokens.json`);
  assert.deepEqual(await tokens.read(), JSON.parse(text).grants);
  await tokens.exclusively(AbortSignal.any([]), (grants, write) => write(grants));
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(tokens.path)), JSON.parse(text));
});
