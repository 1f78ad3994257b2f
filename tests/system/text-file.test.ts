import assert from "node:assert/strict";
import { readTextFile } from "../../system/text-file.ts";
import { scratch } from "../support/process.ts";

Deno.test("a text file loses its BOM, and one that is too large or not UTF-8 is refused", () => {
  const folder = scratch({ good: "\ufeffGrüße", latin1: new Uint8Array([0x47, 0xfc]), large: "" });
  Deno.truncateSync(`${folder}/large`, 2 ** 20 + 1);
  assert.equal(readTextFile(`${folder}/good`), "Grüße");
  assert.throws(() => readTextFile(`${folder}/latin1`), { code: "usage", message: /not UTF-8/ });
  assert.throws(() => readTextFile(`${folder}/large`, 1), {
    code: "usage",
    message: /limit of 1 MB/,
  });
});
