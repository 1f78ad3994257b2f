import assert from "node:assert/strict";
import { connect } from "../client/connect.ts";
import { mcplab, ROOT, scratch, start } from "../support/process.ts";
import { httpServer } from "../support/scripted-server.ts";

const linux = { ignore: Deno.build.os !== "linux" };
const RECORDING = Deno.readTextFileSync(`${ROOT}tests/trace/fixtures/version-1.jsonl`);
const shell = (script: string) => ["sh", "-c", script, "sh"];

Deno.test("a write that fails costs no file, and its cause is named", linux, async () => {
  using server = httpServer();
  const cwd = scratch({ "run.jsonl": RECORDING, out: "old", page: "old" });
  const launcher = shell(`trap '' XFSZ; ulimit -f 8; exec "$@"`);
  const runs = await Promise.all([
    ["call", "echo", `text=${"x".repeat(9000)}`, "--url", server.url, "--out", "out"],
    ["view", "run.jsonl", "--html", "page"],
  ].map((words) => mcplab([...words, "--force"], { cwd, launcher })));
  for (const [index, name] of ["out", "page"].entries()) {
    assert.equal(Deno.readTextFileSync(`${cwd}/${name}`), "old");
    assert.match(runs[index]!.stderr, /Cannot write \w+: file too large.\nMake room/);
  }
  assert.equal([...Deno.readDirSync(cwd)].length, 3);
});

Deno.test("a full stdout is named, and /dev/stdout is added to", linux, async () => {
  using server = httpServer();
  const cwd = scratch({ log: "before " });
  const call = ["call", "echo", "text=hello", "--url", server.url];
  const [full] = await Promise.all([
    mcplab([...call, "--json"], { launcher: shell(`exec "$@" > /dev/full`) }),
    mcplab([...call, "--out", "/dev/stdout"], { cwd, launcher: shell(`exec "$@" >> log`) }),
  ]);
  assert.match(full.stderr, /^error: Cannot write to stdout: no space left on device.\nMake.*\n$/);
  assert.equal(full.code, 2);
  assert.match(Deno.readTextFileSync(`${cwd}/log`), /^before .*hello/);
});

Deno.test("serve goes on when its log cannot be written", linux, async () => {
  const cwd = scratch({
    "m.ts": `export default ({ tool }) => ({ name: "m", tools: [
      tool({ name: "t", description: "Fails.", run() { throw new Error("logged at once"); } }),
      tool({ name: "noisy", description: "Prints.", run() { console.log(1); console.error(2); } }),
    ] });`,
  });
  await using server = start(["serve", "./m.ts", "--port", "0", "--json"], {
    cwd,
    launcher: shell(`exec "$@" 2> /dev/full`),
  });
  const [url] = await server.waitFor("stdout", /http:[^"]+(?=")/);
  await using client = await connect(url);
  for (let call = 0; call < 3; call++) {
    assert.equal((await client.callTool({ name: "t" }, {})).isError, true);
    assert.deepEqual((await client.callTool({ name: "noisy" }, {})).isError, undefined);
  }
});

Deno.test("--record --force keeps a recording that is replayed, or if nothing starts", async () => {
  const suite = (server: string) => `server: ${server}\ntests: [{name: t, steps: [{call: x}]}]`;
  const cwd = scratch({
    "run.jsonl": RECORDING,
    "a.mcp.yaml": suite("assets"),
    "b.mcp.yaml": suite("./run.jsonl"),
  });
  const record = ["--record", "run.jsonl", "--force"];
  const [replayed, unstarted] = await Promise.all([
    mcplab(["test", ...record, "--junit", "report.xml"], { cwd }),
    mcplab(["inspect", ...record, "--", "./no-such-program"], { cwd }),
  ]);
  assert.equal(Deno.readTextFileSync(`${cwd}/run.jsonl`), RECORDING);
  assert.match(replayed.stderr, /run.jsonl is being replayed/);
  assert.match(unstarted.stderr, /run.jsonl still holds the earlier run/);
  assert.match(Deno.readTextFileSync(`${cwd}/report.xml`), /<failure message="The run did not/);
});

Deno.test("no other output of a run takes the place of its recording", async () => {
  const cwd = scratch({ "run.jsonl": RECORDING });
  const runs = await Promise.all([
    ["test", "--from", "run.jsonl", "--out", "./run.jsonl"],
    ["call", "find_user", "name=Anna", "--record", "new.jsonl", "--out", "./new.jsonl"],
    ["check", "--record", "run.jsonl", "--junit", "run.jsonl"],
  ].map((args) => mcplab([...args, "--force"], { cwd })));
  for (const { stderr } of runs) assert.match(stderr, /is the recording itself/);
  assert.equal(Deno.readTextFileSync(`${cwd}/run.jsonl`), RECORDING);
});

Deno.test("read --watch --out replaces its own files at an update, and no other", async () => {
  const cwd = scratch({
    "a-2.bin": "mine",
    "two.js": `export default () => ({ name: "two", setup(server, { announce }) {
      server.server.registerCapabilities({ resources: { subscribe: true } });
      server.registerResource("two", "x://two", {}, ({ href: uri }) => {
        setTimeout(() => announce({ kind: "resource_updated", uri }), 20);
        return { contents: [{ uri, blob: btoa("1") }, { uri, blob: btoa("2") }] };
      });
    } });`,
  });
  await using watching = start([
    "read",
    "x://two",
    "--watch",
    "--out",
    "a.bin",
    "--server",
    "two.js",
  ], { cwd });
  await watching.waitFor("stderr", /(?:to a-\d\.bin[^]*){2}/);
  const texts = ["a.bin", "a-2.bin", "a-3.bin"].map((name) =>
    Deno.readTextFileSync(`${cwd}/${name}`)
  );
  assert.deepEqual(texts, ["1", "mine", "2"]);
  assert.throws(() => Deno.statSync(`${cwd}/a-4.bin`));
});
