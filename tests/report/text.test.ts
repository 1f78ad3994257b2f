import assert from "node:assert/strict";
import * as fc from "fast-check";
import { escapeControls, oneLine, wrap } from "../../report/text.ts";

const hostile = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom(..."\x1b\x07\x08\r\n\x9b\x9d\u202e\u2066\u200f"),
  ),
});

Deno.test("no control or bidi character survives, and JSON keeps its value", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      assert.doesNotMatch(escapeControls(text), /[[\p{Cc}\p{Bidi_Control}]--[\n\t]]/v);
      assert.doesNotMatch(oneLine(text, 12), /[\p{Cc}\p{Bidi_Control}]/u);
      assert.ok(oneLine(text, 12).length <= 12);
      assert.equal(JSON.parse(escapeControls(JSON.stringify(text))), text);
      assert.equal(escapeControls(escapeControls(text)), escapeControls(text));
    }),
    { seed: 11, numRuns: 1000 },
  );
});

Deno.test("ordinary text in any script is unchanged", () => {
  const text = "Grüße\t日本語 שלום 👩‍💻\nnext";
  assert.equal(escapeControls(text), text);
  assert.equal(wrap("one two three four\nfive", 9), "one two\nthree\nfour\nfive");
});
