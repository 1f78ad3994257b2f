import assert from "node:assert/strict";
import { likelyRenames } from "../../verify/diff/renames.ts";

Deno.test("two removed tools with one description are not both the added one", () => {
  const tools = (...names: string[]) =>
    new Map(names.map((name) => [name, { description: "TODO" }]));
  assert.equal(likelyRenames(tools("ping", "export"), tools("search")).size, 0);
  assert.equal(likelyRenames(tools("ping"), tools("search")).get("ping"), "search");
});
