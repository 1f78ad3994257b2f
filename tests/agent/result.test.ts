import assert from "node:assert/strict";
import { modelContentOf } from "../../agent/result.ts";
import { type JsonObject, parseJson } from "../../protocol/json.ts";

function read(structuredContent: unknown, ...texts: string[]) {
  const content = texts.map((text) => ({ type: "text", text }));
  return modelContentOf({ content, structuredContent }, 1000).text;
}

Deno.test("structured content is used, and text that repeats it is not doubled", () => {
  const city = { city: "Zürich", degrees: 21 };
  const json = JSON.stringify(city);
  assert.equal(read(city), json);
  assert.equal(read(city, json), json);
  assert.equal(read(city, '{\n  "degrees": 21.0,\n  "city": "Z\\u00fcrich"\n}'), json);
  assert.equal(read({ result: ["a\nb", "c"] }, "a\nb", "c"), '{"result":["a\\nb","c"]}');
});

Deno.test("text that says more than the structured content is kept", () => {
  const prose = "It is 21 degrees in Bern, but the sensor is faulty.";
  assert.equal(read({ city: "Bern", degrees: 21 }, prose), prose);
  assert.equal(
    read({ ids: [4, 5] }, "Only the first page."),
    '{"ids":[4,5]}\nOnly the first page.',
  );
  assert.equal(read({ id: 1 }, '{"id":1}', "Stale"), '{"id":1}\nStale');
  assert.match(read({ long: "x".repeat(2000) }, "Stale"), /^Stale\n\{"long"/);
});

Deno.test("a long number keeps every digit", () => {
  assert.equal(read(parseJson('{"id":9007199254740993}'), "id"), '{"id":9007199254740993}');
});

Deno.test("a huge result is cut with a marker, and not inside a character", () => {
  const text = read(undefined, `a${"🙂".repeat(50_000)}`);
  assert.equal(text, `a${"🙂".repeat(499)}\n[truncated: 99002 of 100001 characters are cut]`);
});

Deno.test("images are passed on, resources are read, and other content is named", () => {
  const content: JsonObject[] = [
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "audio", mimeType: "audio/wav", data: "BBBB" },
    { type: "resource", resource: { uri: "x://a", text: "Inside" } },
    { type: "resource", resource: { uri: "x://b", blob: "CCCC" } },
    { type: "resource_link", name: "c", uri: "x://c" },
  ];
  assert.deepEqual(modelContentOf({ content }, 1000), {
    text: "[image: image/png]\n[audio: audio/wav]\nInside\n[resource: x://b]\n" +
      "[resource_link: c, x://c]",
    images: [{ mimeType: "image/png", data: "AAAA" }],
    isError: false,
  });
  assert.equal(modelContentOf({ content: Array(20).fill(content[0]) }, 1000).images?.length, 8);
  assert.equal(read(undefined), "[no content]");
});
