import assert from "node:assert/strict";
import { renderResult } from "../../report/content.ts";
import { textStyle } from "../../report/text-style.ts";

Deno.test("base64 is not printed where the structured content repeats it", () => {
  const image = { type: "image", mimeType: "image/png", data: "QUJD".repeat(100) };
  const shown = (structuredContent: object) =>
    renderResult({ content: [image], structuredContent }, textStyle(false, 100));
  assert.equal(shown({ content: [image] }), "[image · image/png · 300 B]");
  assert.match(shown({ width: 64, png: image.data }), /"width": 64,\s+"png": "\[300 B\]"/);
});
