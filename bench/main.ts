/**
 * `deno task bench [--quick | --write] [SECTION...]` prints the tables of docs/performance.md, and
 * with --write puts them there. It builds dist/mcplab, unless MCPLAB_BIN names an executable. A wrong
 * reply or a failed command is shown as "failed", its section is not written, and the status is 1.
 */
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { ROOT, run } from "../scripts/run.ts";
import { failureCount, QUICK, reportFailure } from "./measure.ts";
import { markedSections, writeSection } from "./page.ts";
import { print, takePrinted } from "./table.ts";

function machine(): void {
  const cores = `${navigator.hardwareConcurrency} cores of ${cpus()[0]?.model}`;
  print(`Measured on ${cores}, on Linux, with Deno ${Deno.version.deno}.`);
}

// Imported late, since they read MCPLAB_BIN as they load.
const SECTIONS: Record<string, () => Promise<{ default: () => void | Promise<void> }>> = {
  machine: () => Promise.resolve({ default: machine }),
  clients: () => import("./clients.ts"),
  sessions: () => import("./sessions.ts"),
  ask: () => import("./ask.ts"),
  serve: () => import("./serve.ts"),
  start: () => import("./start.ts"),
  proxy: () => import("./proxy.ts"),
  load: () => import("./load.ts"),
  workbench: () => import("./workbench.ts"),
  growth: () => import("./growth.ts"),
  data: () => import("./data.ts"),
  endurance: () => import("./endurance.ts"),
  limits: () => import("./limits.ts"),
};

const all = Object.keys(SECTIONS);
const writes = Deno.args.includes("--write");
const named = Deno.args.filter((word) => word !== (writes ? "--write" : "--quick"));
if (named.some((name) => !all.includes(name))) {
  console.error(`Usage: deno task bench [--quick | --write] [${all.join("|")}]...`);
  Deno.exit(2);
}
assert.deepEqual(markedSections(), all, "docs/performance.md needs markers for each section.");

const given = Deno.env.get("MCPLAB_BIN");
if (!given) console.error(await run([Deno.execPath(), "task", "--quiet", "compile"]));
Deno.env.set("MCPLAB_BIN", resolve(given || `${ROOT}dist/mcplab`));

if (QUICK) console.error("A quick run: these figures are not to be quoted.");
for (const name of named.length > 0 ? named : all) {
  const [began, failedBefore] = [performance.now(), failureCount()];
  try {
    await (await SECTIONS[name]!()).default();
  } catch (error) {
    reportFailure(name, error);
  }
  const markdown = takePrinted();
  if (writes && failureCount() === failedBefore) await writeSection(name, markdown);
  else if (writes) console.error(`${name} was not written.`);
  console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s.`);
}
