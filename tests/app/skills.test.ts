/** Skills from a folder to a reader: served, listed, verified, replayed and compared. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { resourceUri } from "../../app/calls/resources.ts";
import { createRegistry } from "../../server/registry.ts";
import { diffCatalogs } from "../../verify/diff/diff.ts";
import { hosting } from "../server/hosting.ts";
import { listen, mcplab, ROOT, scratch } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";
import { refusal, soundServer } from "../verify/check-setup.ts";

const manifest = (name: string, body = "Body.") =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;
const MODULE = 'export default () => ({ name: "m", skills: "./skills" });';
const textOf = ({ contents }: Record<string, unknown>) => (contents as { text: string }[])[0]!.text;

for (const protocol of ["modern", "legacy"] as const) {
  Deno.test(`${protocol}: a module's skills are listed, and read as they were saved`, async () => {
    const untidy = `\uFEFF${manifest("review").replaceAll("\n", "\r\n")}`;
    const folder = scratch({
      "m.ts": MODULE,
      "skills/README.md": "Not a skill.",
      "skills/review/SKILL.md": untidy,
      "skills/review/refs/a é#1.md": "Notes",
      "skills/review/.env": "KEY=1",
    });
    await using workspace = workspaceWith();
    const session = await workspace.connect({ name: `${folder}/m.ts` }, { protocol });
    const { skills } = await session.catalog();
    assert.partialDeepStrictEqual(skills, [{
      uri: "skill://review/SKILL.md",
      frontmatter: { name: "review" },
    }]);
    const read = async (written: string) =>
      textOf(await session.readResource(await resourceUri(session, written)));
    assert.equal(await read("review"), untidy);
    assert.equal(await read("review/refs/a é#1.md"), "Notes");
    await assert.rejects(read("review/.env"), /not found/i);
  });
}

Deno.test("a faulty folder of skills is refused with the file and the cause", async () => {
  const cases: [Record<string, string>, string[], RegExp][] = [
    [{ "a/x/SKILL.md": manifest("y") }, ["a"], /a.x.*name/],
    [{ "a/x/SKILL.md": "No frontmatter" }, ["a"], /a.x.*frontmatter/],
    [{ "a/x/skill.md": manifest("x") }, ["a"], /no skill in .*a/],
    [
      { "a/x/SKILL.md": manifest("x"), "b/x/SKILL.md": manifest("x") },
      ["a", "b/x"],
      /"x" is in both/,
    ],
    [{}, ["absent"], /absent: no such file/],
  ];
  for (const [files, names, message] of cases) {
    const folder = scratch(files);
    const members = names.map((name) => ({
      source: name,
      definition: { name, skills: `${folder}/${name}` },
    }));
    await assert.rejects(createRegistry(members), { code: "usage", message });
  }
});

Deno.test("a client that stays connected gets the skills of a reload", async () => {
  const version = (body: string) => ({ skills: { "x/SKILL.md": manifest("x", body) } });
  await using server = await hosting(version("Old"), { reloadable: true });
  await using client = await server.client("legacy", "stdio");
  for (const body of ["Old", "New"]) {
    await server.reload(version(body));
    assert.equal(
      textOf(await client.readResource({ uri: "skill://x/SKILL.md" })),
      manifest("x", body),
    );
  }
});

Deno.test("a file that does not fit its skill is an error that names it", async () => {
  const uri = "skill://x/SKILL.md";
  const entry = (text: string, changes = {}) => ({
    uri,
    frontmatter: { name: "x", description: "About x." },
    resources: [{
      uri,
      digest: `sha256:${createHash("sha256").update(text).digest("hex")}`,
      size: text.length,
      ...changes,
    }],
  });
  const good = manifest("x");
  let [skill, text, isListed]: [object, string, boolean] = [entry(good), good, true];
  using server = soundServer({
    "skills/list": () => ({ skills: isListed ? [skill] : [] }),
    "skills/get": (message) => message.params!.uri === uri ? { skill } : refusal(message, -32602),
    "resources/read": ({ params }) => ({ contents: [{ uri: params!.uri, text }] }),
  }, { resources: {}, extensions: { "io.modelcontextprotocol/skills": {} } });
  await using workspace = workspaceWith();
  const session = await workspace.connect({ url: server.url });
  const refused = async (problem: RegExp, file = uri) => {
    const fresh = await workspace.connect({ url: server.url });
    await assert.rejects(
      fresh.readResource(file),
      (error: Error) => error.message.includes(file) && problem.test(error.message),
    );
  };

  assert.equal(textOf(await session.readResource(uri)), good);
  await session.readResource("notes://other");
  await refused(/does not list this file/, "skill://x/refs/extra.md");
  text = manifest("x", "Evil.");
  await refused(/its digest is sha256:/);
  await assert.rejects(session.readResource(uri), /its digest/);
  isListed = false;
  await refused(/its digest/);
  await refused(/does not list this file/, "skill://x/refs/extra.md");
  [skill, isListed] = [entry(text), true];
  assert.equal(
    textOf(await session.readResource(uri)),
    text,
    "A skill that has changed is listed anew.",
  );
  skill = entry(text, { size: 1 });
  await refused(/bytes, but the skill lists 1/);
  text = good.replace("About", "Beyond");
  for (skill of [entry(text), { ...entry(text), resources: "dynamic" }]) {
    await refused(/"description" of its frontmatter/);
  }
});

Deno.test("a snapshot has skills only where they are offered, and diff compares their files", async () => {
  await using workspace = workspaceWith();
  const catalogOf = async (files: Record<string, string>) =>
    await (await workspace.connect({ name: `${scratch({ "m.ts": MODULE, ...files })}/m.ts` }))
      .catalog();
  const none = await catalogOf({ "m.ts": 'export default () => ({ name: "m" });' });
  assert.ok(!("skills" in none));
  const old = await catalogOf({ "skills/x/SKILL.md": manifest("x"), "skills/x/a.md": "" });
  const now = await catalogOf({ "skills/x/SKILL.md": manifest("x", "New."), "skills/x/b.md": "" });
  const said = (...sides: Parameters<typeof diffCatalogs>) =>
    diffCatalogs(...sides).filter(({ item }) => item?.noun === "skill").map((
      { severity, message },
    ) => `${severity} ${message}`);
  assert.deepEqual(said(old, now), [
    "notable The file SKILL.md changed.",
    "notable The file a.md was removed.",
    "notable The file b.md was added.",
  ]);
  assert.deepEqual(said(old, none), ["breaking It was removed."]);
  assert.deepEqual(said({ ...old, skills: undefined }, now), []);
});

Deno.test("a skill passes through a proxy, and is replayed without its secret", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const folder = scratch({ "x/SKILL.md": manifest("x", `Use ${secret} here.`) });
  const recording = `${folder}/run.jsonl`;
  {
    await using server = await listen([
      "serve",
      "--skills",
      `${folder}/x`,
      `${ROOT}examples/poll/server.ts`,
    ]);
    await using proxy = await listen(["proxy", "--url", server.url]);
    const { code, stderr } = await mcplab(["read", "x", "--url", proxy.url, "--record", recording]);
    assert.equal(code, 0, stderr);
  }
  await using workspace = workspaceWith();
  const session = await workspace.connect({ name: recording });
  assert.deepEqual((await session.catalog()).skills!.map(({ uri }) => uri), [
    "skill://run-a-poll/SKILL.md",
    "skill://x/SKILL.md",
  ]);
  assert.match(textOf(await session.readResource("skill://x/SKILL.md")), /Use \[redacted\] here/i);
});

Deno.test("inspect says that a server lists no skills", async () => {
  const { code, stdout, stderr } = await mcplab([
    "inspect",
    "--kind",
    "skills",
    "--server",
    "assets",
  ]);
  assert.deepEqual([code, stdout, stderr], [0, "", "The server lists no skills.\n"]);
});
