import assert from "node:assert/strict";
import { commandReference, REFERENCE_FILE } from "../scripts/command-reference.ts";

Deno.test("docs/commands.md is current", async () => {
  assert.ok(
    Deno.readTextFileSync(REFERENCE_FILE).replaceAll("\r\n", "\n") === await commandReference(),
    "docs/commands.md differs from the commands' definitions. Run: deno task docs:commands",
  );
});
