import assert from "node:assert/strict";
import * as fc from "fast-check";
import { modelNames } from "../../agent/naming.ts";

const named = (...tools: string[]) =>
  modelNames(tools.map((text) => ({ server: text.split(":")[0]!, tool: text.split(":")[1]! })));

Deno.test("a name is prefixed only where two servers share it", () => {
  assert.deepEqual(named("a:find", "a:get", "b:find"), ["a__find", "get", "b__find"]);
});

Deno.test("a name that is fine is never lost to one that had to change", () => {
  assert.deepEqual(named("s:a.b", "s:a_b", "s:a_b_2"), ["a_b_3", "a_b", "a_b_2"]);
  assert.deepEqual(named("a:x", "b:x", "c:a__x"), ["a__x_2", "b__x", "a__x"]);
});

Deno.test("any tools get unique names that the APIs accept", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom("a", ".", "_", "2", "x".repeat(60)), maxLength: 4 }),
  );
  const origins = fc.array(fc.record({ server: text, tool: text }), { maxLength: 40, size: "max" });
  const property = fc.property(origins, (tools) => {
    const names = modelNames(tools);
    assert.equal(new Set(names).size, tools.length);
    for (const name of names) assert.match(name, /^[A-Za-z0-9_-]{1,64}$/);
  });
  await fc.assert(property, { seed: 1 });
});
