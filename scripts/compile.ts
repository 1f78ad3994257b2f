/** Builds dist/mcplab. With --strict, only `deno compile` will do. */
import { messageOf } from "../failure.ts";
import { bundle } from "./bundle.ts";
import { ROOT, run } from "./run.ts";
import { writeSelfUnpacking } from "./self-unpacking.ts";
import { RUNTIME_FLAGS } from "./runtime-flags.cjs";

const name = Deno.build.os === "windows" ? "mcplab.exe" : "mcplab";
const work = await Deno.makeTempDir({ prefix: "mcplab-build-" });
// Built beside its place and then renamed, so that a copy which is running stays whole.
const fresh = `${ROOT}dist/new-${name}`;

try {
  await Deno.mkdir(`${ROOT}dist`, { recursive: true });
  await bundle(work);
  try {
    const flags = [...RUNTIME_FLAGS, "--no-check", "--include", "."];
    await run([Deno.execPath(), "compile", ...flags, "--output", fresh, "main.js"], { cwd: work });
    console.log(`Compiled dist/${name}.`);
  } catch (error) {
    const couldNotDownload = /denort/.test(messageOf(error));
    if (!couldNotDownload || Deno.args.includes("--strict") || Deno.build.os === "windows") {
      throw error;
    }
    await writeSelfUnpacking(work, fresh);
    console.log("deno compile could not download its runtime (denort).");
    console.log(`dist/${name} is a self-unpacking file of this Deno and the same bundle instead.`);
  }
  await Deno.rename(fresh, `${ROOT}dist/${name}`);
} finally {
  await Deno.remove(work, { recursive: true });
}
