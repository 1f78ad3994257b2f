/** Runs the official conformance suite, and counts what it found for itself. */
import { parse } from "yaml";
import { scratch } from "../support/process.ts";

const PACKAGE = "npm:@modelcontextprotocol/conformance@0.2.0-alpha.12";

export type Revision = "2025-11-25" | "2026-07-28";
export type Side = "server" | "client";

export const REVISIONS: Revision[] = ["2025-11-25", "2026-07-28"];
/** How many scenarios each revision requires. A suite that lists fewer is not the one meant. */
const REQUIRED = {
  server: { "2025-11-25": 30, "2026-07-28": 37 },
  client: { "2025-11-25": 18, "2026-07-28": 32 },
};

const SKILLS = {
  server: ["skills-enumeration", "skills-manifest", "skills-directory"],
  client: [
    "client-no-prefetch",
    "client-verify-digest",
    "client-verify-size",
    "client-verify-frontmatter",
  ],
};

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

/** The suite's dependencies are its own, and stay out of this project's lock file. */
async function deno(args: string[]) {
  const [command, ...rest] = args;
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [command!, "--no-config", "--no-lock", "--quiet", ...rest],
    env: { NO_COLOR: "1", DENO_NO_PACKAGE_JSON: "1" },
  }).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

interface Unscored {
  scenario: string;
  leg: Side;
  reason: string;
}

/** Which of the scenarios that a revision runs but does not score must pass as well. */
export type Also = (unscored: Unscored) => boolean;

async function scenariosOf(side: Side, revision: Revision, also: Also) {
  const file = `${PACKAGE}/requirements/${revision}.yaml`;
  const read = `import text from "${file}" with { type: "text" }; console.log(text);`;
  const { code, stdout, stderr } = await deno(["eval", read]);
  if (code !== 0) throw new Error(`Cannot read ${file}:\n${stderr}`);
  const listed = parse(stdout);
  const unscored = (listed.not_scored as Unscored[]).filter((one) => one.leg === side && also(one));
  return { required: listed[side] as string[], unscored: unscored.map((one) => one.scenario) };
}

/** The checks of each scenario, from the folders that the suite names `[server-]NAME-TIME`. */
function checksIn(folder: string, side: Side, prefix = ""): [string, Check[]][] {
  return [...Deno.readDirSync(folder)].flatMap(({ name }): [string, Check[]][] => {
    const scenario = /^(.*)-\d{4}-\d\d-\d\dT[\d-]+Z$/.exec(name)?.[1];
    if (!scenario) return checksIn(`${folder}/${name}`, side, `${prefix}${name}/`);
    const file = [...Deno.readDirSync(`${folder}/${name}`)].find((f) => f.name === "checks.json");
    const checks = file ? JSON.parse(Deno.readTextFileSync(`${folder}/${name}/${file.name}`)) : [];
    return [[(prefix + scenario).replace(side === "server" ? /^server-/ : /^/, ""), checks]];
  });
}

/** Prints each failure and warning. A scenario that ran no check has not passed. */
function passes(scenario: string, checks: Check[] = []): boolean {
  const remarks = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
  const succeeded = checks.some(({ status }) => status === "SUCCESS");
  if (!succeeded && remarks.length === 0) console.log(`  ${scenario}: no check succeeded`);
  for (const { id, status, errorMessage } of remarks) {
    console.log(`  ${scenario}: ${status} ${id}: ${errorMessage ?? ""}`);
  }
  return succeeded && remarks.every(({ status }) => status === "WARNING");
}

/** Runs the scenarios of the Skills extension, which no revision names. */
export async function runSkills(side: Side, args: string[]): Promise<boolean> {
  const folder = scratch();
  const scenarios = SKILLS[side].map((name) => `sep-2640-${name}`);
  await Promise.all(
    scenarios.map((name) =>
      deno(["run", "-A", PACKAGE, side, ...args, "--scenario", name, "-o", folder])
    ),
  );
  const results = new Map(checksIn(folder, side));
  const passed = scenarios.filter((scenario) => passes(scenario, results.get(scenario))).length;
  console.log(`${side}: ${passed} of ${scenarios.length} skills scenarios pass`);
  return passed === scenarios.length;
}

/**
 * Runs the scenarios of `revision`, prints the count and each failure, and says whether all passed.
 * `args` are `--url URL` for a server and `--command COMMAND` for a client.
 */
export async function runSuite(
  side: Side,
  revision: Revision,
  args: string[],
  also: Also = () => true,
): Promise<boolean> {
  const { required, unscored } = await scenariosOf(side, revision, also);
  const folder = scratch();
  const run = await deno([
    "run",
    "-A",
    PACKAGE,
    side,
    ...args,
    "--requirements",
    revision,
    "-o",
    folder,
  ]);
  const results = new Map(checksIn(folder, side));
  const passed = required.filter((scenario) => passes(scenario, results.get(scenario))).length;
  // Such a scenario has not passed. It has not failed either, since nothing was tried.
  const skipped = unscored.filter((scenario) => {
    const checks = results.get(scenario) ?? [];
    return checks.length > 0 && checks.every(({ status }) => status === "SKIPPED");
  });
  const failed = unscored.filter((scenario) =>
    !skipped.includes(scenario) && !passes(scenario, results.get(scenario))
  );
  const expected = REQUIRED[side][revision];
  console.log(`${side} ${revision}: ${passed} of ${expected} required scenarios pass`);
  console.log(
    `${side} ${revision}: ${
      unscored.length - skipped.length - failed.length
    } of ${unscored.length} unscored scenarios pass` +
      (skipped.length > 0 ? `; the suite runs no check in ${skipped.join(", ")}` : ""),
  );
  if (run.code !== 0) {
    console.log(`The suite exited with ${run.code}:\n${(run.stdout + run.stderr).slice(-3000)}`);
  }
  return passed === expected && required.length === expected && failed.length === 0 &&
    run.code === 0;
}

/** Both revisions against the server at `url`. */
export async function serverConforms(url: string, also?: Also): Promise<boolean> {
  const verdicts = await Promise.all(
    REVISIONS.map((revision) => runSuite("server", revision, ["--url", url], also)),
  );
  return verdicts.every(Boolean);
}
