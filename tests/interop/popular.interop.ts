/** `inspect`, `check` and `diff` on popular servers. Each finding listed here has been read, and is true. */
import assert from "node:assert/strict";
import { scratch } from "../support/process.ts";
import { mcplabOffline } from "./offline.ts";
import { POPULAR } from "./popular.ts";
import { run } from "./toolchains.ts";

const LONGEST_REPORT = 60;
const OLD_SDK = ["note unknown-tool", "note one-era"];

interface Server {
  /** What follows its command. */
  args?: string[];
  /** Flags of mcplab. */
  flags?: string[];
  tools: number;
  /** Only for a server that works wholly locally: how many tools are probed, and how many succeed. */
  probes?: [probed: number, succeeded: number];
  /** Where it keeps files of its own, whatever the arguments are. */
  ownFolder?: string;
  findings: string[];
}

// It lists its tools only once it has an address and a token. None of them is called.
// Some of its defaults come from a set, whose order changes at each start unless Python is seeded.
const ATLASSIAN = ["JIRA", "CONFLUENCE"].flatMap((product) => [
  `${product}_URL=http://127.0.0.1:9`,
  `${product}_PERSONAL_TOKEN=never-sent-anywhere`,
]).concat("TOOLSETS=all", "PYTHONHASHSEED=0").flatMap((variable) => ["-e", variable]);

const SERVERS: Partial<Record<keyof typeof POPULAR, Server>> = {
  filesystem: {
    args: ["."],
    tools: 14,
    probes: [10, 2],
    findings: [...OLD_SDK, "note not-found-as-error (8)", "note undescribed-parameter (18)"],
  },
  memory: { tools: 9, probes: [3, 3], findings: [...OLD_SDK, "note undescribed-parameter (4)"] },
  sequentialThinking: { tools: 1, probes: [1, 1], findings: OLD_SDK },
  git: {
    args: ["--repository", "."],
    tools: 12,
    probes: [7, 0],
    findings: ["note never-succeeded (7)", "note undescribed-parameter (22)"],
  },
  time: { tools: 2, probes: [2, 0], findings: ["note never-succeeded (2)"] },
  playwright: {
    args: ["--headless", "--isolated", "--no-sandbox", "--executable-path", "/usr/bin/chromium"],
    tools: 25,
    probes: [6, 5],
    ownFolder: ".playwright-mcp",
    findings: [
      "warning not-found-as-error",
      "warning required-with-default (3)",
      ...OLD_SDK,
      "note not-probed",
    ],
  },
  chromeDevtools: { tools: 38, findings: ["note one-era"] },
  notion: {
    tools: 24,
    findings: [
      "warning unknown-tool",
      "warning unused-definitions (24)",
      "warning token-cost",
      "note one-era",
      "note undescribed-parameter (16)",
    ],
  },
  context7: { tools: 2, findings: [] },
  fetch: { tools: 1, findings: [] },
  atlassian: {
    flags: ATLASSIAN,
    tools: 98,
    findings: [
      "warning unknown-method",
      "warning token-cost",
      "warning invalid-default (104)",
      ...OLD_SDK,
    ],
  },
};

async function output(args: string[], cwd: string, status = 0) {
  const { code, stdout, stderr } = await mcplabOffline(args, { cwd });
  assert.equal(code, status, `mcplab ${args[0]}\n${stdout}\n${stderr}`);
  return stdout;
}

function assertShort(report: string) {
  assert.ok(report.trimEnd().split("\n").length <= LONGEST_REPORT, report);
}

/** What each earlier test's `inspect --json` gave, since a start is slow. */
const snapshots = new Map<string, Promise<string>>();

function snapshot(name: string, target: string[], cwd: string) {
  return snapshots.getOrInsertComputed(name, async () => {
    const text = await output(["inspect", "--json", ...target], cwd);
    return `${scratch({ "catalog.json": text })}/catalog.json`;
  });
}

for (const [name, server] of Object.entries(SERVERS)) {
  const { args = [], flags = [], tools, probes, ownFolder, findings } = server;
  Deno.test(`${name} has its known findings, and no change against its own snapshot`, async () => {
    const target = [...flags, "--", ...await POPULAR[name as keyof typeof POPULAR](), ...args];
    const cwd = scratch({ test: "keep me" });
    await run(["git", "init", "--quiet", cwd]);
    const [file, report] = await Promise.all([
      snapshot(name, target, cwd),
      output(["check", ...probes ? ["--probe"] : [], ...target], cwd),
    ]);
    assert.equal(JSON.parse(Deno.readTextFileSync(file)).tools.length, tools);
    assert.equal(Deno.readTextFileSync(`${cwd}/test`), "keep me");
    assertShort(report);
    assert.deepEqual(report.match(/^(?:error|warning|note) .*/gm) ?? [], findings, report);
    assert.deepEqual(/(\d+) probed, (\d+) with/.exec(report)?.slice(1).map(Number), probes, report);
    const files = [...Deno.readDirSync(cwd)].map(({ name }) => name);
    assert.deepEqual(files.filter((name) => name !== ownFolder).sort(), [".git", "test"]);
    const changes = await output(["diff", file, "--json", ...target], cwd);
    assert.deepEqual(JSON.parse(changes).changes, []);
  });
}

const UPGRADES = [
  ["notion", "oldNotion", [
    /^breaking +tool API-post-database-query\n.*renamed to API-query-data-source/,
    /renamed to API-create-a-data-source.*renamed to API-update-a-data-source/s,
    /^4 breaking/m,
    /^(?!.*now refused)/s,
  ]],
  ["chromeDevtools", "oldChromeDevtools", [
    /^breaking +tool take_memory_snapshot\n.*take_heapsnapshot\.\nbreaking +input.pageId of 24 tools/,
    /^(?!.*pageId\b.*pageId\b)/s,
    /renamed to filePaths/,
  ]],
] as const;

for (const [name, earlier, facts] of UPGRADES) {
  Deno.test(`diff gives each change since an earlier ${name} once`, async () => {
    const cwd = scratch();
    const files = await Promise.all(
      [earlier, name].map(async (one) => snapshot(one, ["--", ...await POPULAR[one]()], cwd)),
    );
    const report = await output(["diff", ...files], cwd, 1);
    assertShort(report);
    for (const fact of facts) assert.match(report, fact);
  });
}
