import assert from "node:assert/strict";
import { LOOPBACK_ONLY } from "./offline.ts";
import { run } from "./toolchains.ts";

Deno.test("the namespace for popular servers has loopback and no other address", async () => {
  const list = "console.log(Deno.networkInterfaces().map(({ name }) => name).join())";
  const names = await run([...LOOPBACK_ONLY, Deno.execPath(), "eval", list]);
  assert.deepEqual(new Set(names.trim().split(",")), new Set(["lo"]));
});
