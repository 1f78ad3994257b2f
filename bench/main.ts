/**
 * `deno task bench [--quick] [SECTION...]` prints the tables of docs/performance.md. It builds
 * dist/mcplab, unless MCPLAB_BIN names an executable. It needs Linux, wrk, GNU time, npm, Python,
 * Go and Chromium. A wrong reply or a failed command is shown as "failed", and the status is then 1.
 */
import { cpus } from "node:os";
import { resolve } from "node:path";
import { ROOT, run } from "../scripts/run.ts";
import { QUICK, reportFailure } from "./measure.ts";

// Imported late, since they read MCPLAB_BIN as they load.
const SECTIONS: Record<string, () => Promise<{ default: () => Promise<void> }>> = {
  clients: () => import("./clients.ts"),
  sessions: () => import("./sessions.ts"),
  serve: () => import("./serve.ts"),
  load: () => import("./load.ts"),
  ask: () => import("./ask.ts"),
  start: () => import("./start.ts"),
  wide: () => import("./wide.ts"),
  verify: () => import("./verify.ts"),
  endurance: () => import("./endurance.ts"),
  limits: () => import("./limits.ts"),
  proxy: () => import("./proxy.ts"),
  workbench: () => import("./workbench.ts"),
  timeline: () => import("./timeline.ts"),
  data: () => import("./data.ts"),
};

const named = Deno.args.filter((word) => word !== "--quick");
if (named.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error(`Usage: deno task bench [--quick] [${Object.keys(SECTIONS).join("|")}]...`);
  Deno.exit(2);
}

const given = Deno.env.get("MCPLAB_BIN");
if (!given) console.error(await run([Deno.execPath(), "task", "--quiet", "compile"]));
Deno.env.set("MCPLAB_BIN", resolve(given || `${ROOT}dist/mcplab`));

const machine = `${navigator.hardwareConcurrency} cores of ${cpus()[0]?.model}`;
console.log(`Deno ${Deno.version.deno}, ${machine}. Times and rates are medians.`);
console.log(QUICK ? "A quick run: these figures are not to be quoted.\n" : "");
for (const name of named.length > 0 ? named : Object.keys(SECTIONS)) {
  const began = performance.now();
  console.log(`## ${name}\n`);
  await (await SECTIONS[name]!()).default().catch((error) => reportFailure(name, error));
  console.error(`${name} took ${Math.round((performance.now() - began) / 1000)} s.`);
}
