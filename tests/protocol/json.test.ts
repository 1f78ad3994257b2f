import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseJson, withDoubles } from "../../protocol/json.ts";

Deno.test("a long number keeps every digit, wherever it stands among doubles", async () => {
  const long = fc.tuple(fc.bigInt(10n ** 16n, 10n ** 30n), fc.integer({ min: 1, max: 16 }))
    .chain(([digits, point]) =>
      fc.constantFrom(`-${digits}`, `${digits}`.replace(new RegExp(`^.{${point}}`), "$&."))
    );
  const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => JSON.stringify(n));
  await fc.assert(
    fc.property(fc.array(fc.oneof(long, double)), (numbers) => {
      const text = `{"a":[${numbers}]}`;
      assert.equal(JSON.stringify(parseJson(text)), text);
      assert.deepEqual(withDoubles(parseJson(text)), JSON.parse(text));
    }),
    { seed: 1 },
  );
});
