import assert from "node:assert/strict";
import { call, recordingOf, refuse, say } from "../report/view-events.ts";
import { mcplab, scratch } from "../support/process.ts";

const RUN = recordingOf([call(1, "good"), say(1, "fine"), call(2, "bad"), refuse(2, -32602, "No")]);

Deno.test("a recorded run is drawn in the terminal and as JSON", async () => {
  const cwd = scratch();
  await mcplab(["ask", "Which laptop is assigned to Anna Keller?", "--record", "r.jsonl"], { cwd });
  const [drawn, { json }] = await Promise.all([
    mcplab(["view", "r.jsonl"], { cwd }),
    mcplab(["view", "r.jsonl", "--json"], { cwd }),
  ]);
  assert.deepEqual([drawn.code, drawn.stderr], [0, ""]);
  assert.match(drawn.stdout, /user .* mock .* client .* lab[^]*question[^]*find_user[^]*ThinkPad/);
  assert.doesNotMatch(drawn.stdout, /HTTP/);
  assert.deepEqual([json.summary.toolCalls, json.summary.modelTurns, json.summary.errors], [
    2,
    3,
    0,
  ]);
  assert.match(drawn.stdout, /\nTool +Calls +Errors.*\nfind_user +1 +0 /);
  assert.partialDeepStrictEqual(json.tools, [{ tool: "find_user", calls: 1, errors: 0 }]);
  assert.equal(json.rows.at(-1).title, "answer");
});

Deno.test("a cut file is drawn with a warning, and --problems keeps an error's request", async () => {
  const cwd = scratch({ "r.jsonl": `${RUN}{"at":5,"ty` });
  const { code, stdout, stderr } = await mcplab(["view", "r.jsonl", "--mermaid", "--problems"], {
    cwd,
  });
  assert.equal(code, 0);
  assert.match(stderr, /warning: r.jsonl is cut off/);
  assert.equal(
    stdout,
    `sequenceDiagram
  participant L0 as client
  participant L1 as lab
  L0->>L1: tools/call<br/>bad
  L1--xL0: ✗ error -32602 (10 ms)<br/>No
`,
  );
});

Deno.test("--html replaces its own page, another file only by force, and never the recording", async () => {
  const cwd = scratch({ "r.jsonl": RUN, "broken.jsonl": `${RUN}oops\n`, "mine.html": "mine" });
  Deno.linkSync(`${cwd}/r.jsonl`, `${cwd}/link`);
  const view = (from: string, ...rest: string[]) =>
    mcplab(["view", from, "--html", ...rest], { cwd });
  const read = (name: string) => Deno.readTextFileSync(`${cwd}/${name}`);

  const refused = await Promise.all([
    view("r.jsonl", "mine.html"),
    view("r.jsonl", "link", "--force"),
    view("broken.jsonl", "mine.html", "--force"),
  ]);
  assert.deepEqual(refused.map(({ code }) => code), [2, 2, 2]);
  assert.match(refused.map(({ stderr }) => stderr).join(), /exists already[^]*itself[^]*damaged/);
  assert.deepEqual([read("mine.html"), read("r.jsonl")], ["mine", RUN]);

  assert.equal((await view("r.jsonl", "mine.html", "--force")).code, 0);
  const { json } = await view("r.jsonl", "mine.html", "--json");
  assert.deepEqual([json.html, json.summary.errors], ["mine.html", 1]);
  assert.match(read("mine.html"), /^<!doctype html>[^]*"text":"fine"/);
  if (Deno.build.os !== "windows") {
    assert.equal(Deno.statSync(`${cwd}/mine.html`).mode! & 0o777, 0o600);
  }
});
