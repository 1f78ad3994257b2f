import assert from "node:assert/strict";
import { mcplab, ROOT, scratch } from "../support/process.ts";
import { GOOD_TOOL, soundServer } from "../verify/check-setup.ts";

const SNAPSHOT = `${ROOT}tests/verify/fixtures/snapshot-0.1.json`;

Deno.test("the lab has no findings, even when probed", async () => {
  const { code, json } = await mcplab(["check", "--probe", "--fail-on", "note", "--json"]);
  assert.deepEqual([code, json.findings, json.revisions], [0, [], ["2026-07-28", "2025-11-25"]]);
  assert.ok(json.tools.probed > 0);
});

Deno.test("check fails on what --fail-on names, in every report", async () => {
  using server = soundServer({
    "tools/list": () => ({ tools: [{ ...GOOD_TOOL, name: "a<b>\x1b[2J s3cret-token" }] }),
  });
  const cwd = scratch();
  const run = (...args: string[]) =>
    mcplab(["check", "--url", server.url, "-H", "Authorization: Bearer s3cret-token", ...args], {
      cwd,
    });
  const [plain, strict, unknown] = await Promise.all([
    run("--ignore", "hidden-characters,one-era"),
    run("--fail-on", "warning", "--json", "--junit", "out/check.xml"),
    run("--ignore", "tool-nmae"),
  ]);
  assert.deepEqual([plain.code, strict.code, unknown.code], [0, 1, 2]);
  assert.match(
    plain.stdout,
    /warning tool-name\n {2}tool a<b><U\+001B>.*Fix: .*0 errors, 1 warning/s,
  );
  assert.deepEqual(Object.keys(strict.json.findings[0]), [
    "rule",
    "severity",
    "subject",
    "message",
    "fix",
  ]);
  assert.match(unknown.stderr, /Did you mean tool-name\?/);
  const xml = Deno.readTextFileSync(`${cwd}/out/check.xml`);
  assert.match(xml, /tests="2" failures="2".*tool a&#60;b&#62;/s);
  assert.doesNotMatch(plain.stdout + strict.stdout + xml, /s3cret/);
});

Deno.test("diff compares with a file or a server, and exits 1 on a breaking change", async () => {
  const reworded = Deno.readTextFileSync(SNAPSHOT).replace("Save a note.", "Keep a note.");
  const cwd = scratch({ "new.json": reworded });
  using server = soundServer();
  const run = (...args: string[]) => mcplab(["diff", SNAPSHOT, ...args], { cwd });
  const [files, strict, live, slip, ignoring] = await Promise.all([
    run("new.json"),
    run("new.json", "--fail-on", "notable", "--junit", "diff.xml"),
    run("--url", server.url, "--json"),
    run("--junit", "new.json"),
    run("new.json", "--fail-on", "notable", "--ignore", "add_note", "--ignore", "tool gone"),
  ]);
  assert.deepEqual([files.code, strict.code, live.code, slip.code], [0, 1, 1, 2]);
  assert.deepEqual([ignoring.code, ignoring.stdout], [
    0,
    "No other changes for a caller.\n1 change ignored.\n",
  ]);
  assert.match(ignoring.stderr, /--ignore .tool gone. matches no change/);
  assert.match(files.stdout, /notable +tool add_note\n.*\[-Save-\] \{\+Keep\+\} a note/);
  assert.match(Deno.readTextFileSync(`${cwd}/diff.xml`), /tests="1" failures="1"/);
  assert.deepEqual(
    live.json.changes.find(({ subject }: { subject: string }) => subject === "tool add_note"),
    { severity: "breaking", subject: "tool add_note", message: "It was removed." },
  );
  assert.equal(Deno.readTextFileSync(`${cwd}/new.json`), reworded);
});
