/** `test --from` on popular servers: the file that a recording gives passes against the live server. */
import assert from "node:assert/strict";
import { scratch } from "../support/process.ts";
import { mcplabOffline } from "./offline.ts";
import { POPULAR } from "./popular.ts";
import { run } from "./toolchains.ts";

interface Case {
  args?: string[];
  /** Flags of the recorded run. The drafted file must do without them. */
  flags?: (data: string) => string[];
  /** Fills the empty folder `data` before each run. */
  prepare?(data: string): unknown;
  steps(data: string): object[];
  /** What the drafted file must still insist on. */
  pins: string[];
}

const PNG = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
);
const PAGE =
  "data:text/html,<title>Shop</title><button onclick=\"this.innerText='Paid'\">Pay</button>";

async function repository(data: string) {
  const date = "2020-01-01T10:00:00Z";
  const env = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args: string[]) => run(["git", "-C", data, ...args], { env });
  await git("init", "--quiet", "--initial-branch=main");
  await git("config", "user.name", "Test");
  await git("config", "user.email", "test@example.test");
  await git("commit", "--quiet", "--allow-empty", "--message=Begin");
  Deno.writeTextFileSync(`${data}/a.txt`, "one\n");
}

const CASES: Partial<Record<keyof typeof POPULAR, Case>> = {
  filesystem: {
    flags: (data) => ["--root", data],
    prepare: (data) => Deno.writeFileSync(`${data}/dot.png`, PNG),
    steps: (data) => [
      { call: "list_allowed_directories" },
      { call: "write_file", with: { path: `${data}/a.txt`, content: "one" } },
      { call: "read_text_file", with: { path: `${data}/a.txt` } },
      { call: "get_file_info", with: { path: `${data}/a.txt` } },
      { call: "read_media_file", with: { path: `${data}/dot.png` } },
      { call: "list_directory", with: { path: data } },
    ],
    pins: ["[FILE] a.txt", "size: 3"],
  },
  playwright: {
    args: ["--headless", "--isolated", "--no-sandbox", "--executable-path", "/usr/bin/chromium"],
    steps: () => [
      { call: "browser_navigate", with: { url: PAGE } },
      { call: "browser_snapshot" },
      { call: "browser_take_screenshot", validate: false },
    ],
    pins: ["Page Title: Shop", "Pay"],
  },
  git: {
    args: ["--repository", "."],
    flags: (data) => ["--cwd", data],
    prepare: repository,
    steps: () => [
      { call: "git_add", with: { repo_path: ".", files: ["a.txt"] } },
      {
        call: "git_commit",
        with: { repo_path: ".", message: "Add a" },
        save: { hash: { $matches: "[0-9a-f]{40}" } },
      },
      { call: "git_log", with: { repo_path: "." } },
      { call: "git_show", with: { repo_path: ".", revision: "${hash}" } },
      { call: "git_status", with: { repo_path: "." } },
    ],
    pins: ["Add a", "2020-01-01", "${id1}"],
  },
  memory: {
    flags: (data) => ["-e", `MEMORY_FILE_PATH=${data}/graph.jsonl`],
    prepare: (data) =>
      Deno.writeTextFileSync(
        `${data}/graph.jsonl`,
        JSON.stringify({ type: "entity", name: "Ada", entityType: "person", observations: [] }),
      ),
    steps: () => [
      {
        call: "add_observations",
        with: { observations: [{ entityName: "Ada", contents: ["counts"] }] },
      },
      { call: "read_graph" },
    ],
    pins: ["entityType: person"],
  },
  time: {
    steps: () => [
      { call: "get_current_time", with: { timezone: "Europe/Berlin" } },
      {
        call: "convert_time",
        with: { source_timezone: "UTC", time: "16:30", target_timezone: "Asia/Tokyo" },
      },
    ],
    pins: ["timezone: Europe/Berlin"],
  },
};

async function succeed(args: string[], cwd: string) {
  const result = await mcplabOffline(args, { cwd });
  assert.equal(result.code, 0, `mcplab ${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
  return result;
}

for (const [name, { args = [], flags, prepare, steps, pins }] of Object.entries(CASES)) {
  Deno.test(`a test made from a recording of ${name} passes against it`, async () => {
    const data = scratch();
    const cwd = scratch({
      "steps.yaml": JSON.stringify({ tests: [{ name, steps: steps(data) }] }),
      "tests/.keep": "",
    });
    const command = [...await POPULAR[name as keyof typeof POPULAR](), ...args];
    await prepare?.(data);
    const recorded = ["--record", "run.jsonl", ...flags?.(data) ?? [], "--", ...command];
    await succeed(["test", "steps.yaml", ...recorded], cwd);
    await succeed(["test", "--from", "run.jsonl", "--out", "tests/made.mcp.yaml"], cwd);
    const made = Deno.readTextFileSync(`${cwd}/tests/made.mcp.yaml`);
    for (const pin of pins) assert.ok(made.includes(pin), `${pin} is not in\n${made}`);
    Deno.removeSync(data, { recursive: true });
    Deno.mkdirSync(data);
    await prepare?.(data);
    assert.equal((await succeed(["test", "tests", "--json"], cwd)).json.passed, 1);
  });
}

Deno.test("--out saves a picture of the filesystem server, and one line is printed", async () => {
  const cwd = scratch({ "dot.png": PNG });
  const call = ["call", "read_media_file", "path=dot.png", "--out", "copy.png"];
  const { stdout } = await succeed([...call, "--", ...await POPULAR.filesystem(), "."], cwd);
  assert.equal(stdout, `[image · image/png · ${PNG.length} B]\n`);
  assert.deepEqual(Deno.readFileSync(`${cwd}/copy.png`), PNG);
});
