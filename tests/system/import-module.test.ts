import assert from "node:assert/strict";
import { explainImportError } from "../../system/import-module.ts";

Deno.test("a compiled executable says that it cannot fetch a package, and what to do", () => {
  const missing = new TypeError("Could not find constraint 'ms@2' in the list of packages.");
  assert.match(
    String(explainImportError(missing, true)),
    /cannot fetch npm.*deno bundle.*\n.*ms@2/,
  );
  assert.equal(explainImportError(missing, false), missing);
  const other = new TypeError('Module not found "file:///lib.ts".');
  assert.equal(explainImportError(other, true), other);
});
