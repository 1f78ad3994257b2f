import assert from "node:assert/strict";
import * as fc from "fast-check";
import { canonicalJson, isObject, parseJson, sameJson } from "../../protocol/json.ts";
import { differencesOf, textRuns } from "../../ui/page/results/differences.ts";
import {
  findMatches,
  firstOpen,
  nodesTo,
  rootOf,
  rowsOf,
} from "../../ui/page/results/json-nodes.ts";
import { MarkdownRenderer } from "../../ui/page/results/markdown-nodes.tsx";
import { partOf, sourcesOf } from "../../ui/page/results/parts.ts";
import { piecesOf } from "../../ui/page/results/plain-text.tsx";
import { recordsIn, sortedIndexes } from "../../ui/page/results/records.ts";

const SEEDED = { seed: 15, numRuns: 200 };
const text = (text: string) => ({ type: "text", text });
const viewsOf = (block: unknown) => partOf({ block, name: "content.0" }).views.join(" ");
const resource = (mimeType: string, body: object) => ({
  type: "resource",
  resource: { uri: "a:b", mimeType, ...body },
});

Deno.test("each kind of content gets its best view first", () => {
  const cases = [
    [text("Hello."), "text"],
    [text("42"), "text"],
    [text('{"cut": '), "text"],
    [text('\ufeff {"a": 1}'), "json text"],
    [text('[{"a": 1}, {"a": 2}]'), "table json text"],
    [text('{"columns": ["a"], "rows": [[1], [2]]}'), "table json text"],
    [text('[{"a": {"b": 1}}, {"a": {"b": 2}}]'), "json table text"],
    [text('{"a": [{"b": 1}, {"b": 2}], "c": [{"d": 1}]}'), "json table text"],
    [text("[{}, {}]"), "json text"],
    [text("# Title\n\n- one\n- two"), "markdown text"],
    [text("It is **done**."), "markdown text"],
    [text("# a comment\ndef f(*args, **kwargs): return 2**8**2"), "text markdown"],
    [text("**long** ".repeat(30_000)), "text"],
    [resource("text/html", { text: "<b>**a**</b>" }), "text"],
    [resource("text/plain", { text: "It is **done**." }), "text markdown"],
    [resource("Text/Markdown; charset=utf-8", { text: "a" }), "markdown text"],
    [resource("image/svg+xml", { text: "<svg/>" }), "image text"],
    [resource("application/json", { blob: btoa('{"a":1}') }), "json text"],
    [resource("text/plain", { blob: btoa("\xff") }), "file"],
    [resource("audio/wav", { blob: "" }), "audio"],
  ] as const;
  for (const [block, views] of cases) {
    assert.equal(viewsOf(block), views, JSON.stringify(block).slice(0, 99));
  }
});

Deno.test("malformed content is shown as it came, with what is wrong", async () => {
  const cases = [
    [null, /is not an object/],
    [{ type: "text", text: 5 }, /content.0.text is not a string/],
    [{ type: "image", mimeType: "image/png", data: "data:image/png;base64,AAAA" }, /not base64/],
    [{ type: "resource" }, /neither "text" nor "blob"/],
  ] as const;
  for (const [block, problem] of cases) {
    const part = partOf({ block, name: "content.0" });
    assert.match(part.problem!, problem);
    assert.equal(part.json, block);
  }
  const field = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("text", "image", "resource"),
  );
  const shaped = (keys: string[], value: fc.Arbitrary<unknown>) =>
    fc.dictionary(fc.constantFrom(...keys), value);
  const block = shaped(
    ["type", "text", "data", "blob", "mimeType", "resource", "content", "role"],
    field,
  );
  const result = shaped(
    ["content", "contents", "messages", "structuredContent"],
    fc.oneof(field, fc.array(block)),
  );
  await fc.assert(
    fc.property(
      result,
      fc.constantFrom("tools/call", "resources/read", "prompts/get"),
      (result, method) =>
        sourcesOf(method, result).sources.every((source) => partOf(source).views.length > 0),
    ),
    SEEDED,
  );
});

Deno.test("structured content is shown once, and is not dropped if it says more", () => {
  const labels = (structuredContent: unknown, ...texts: string[]) =>
    sourcesOf("tools/call", { content: texts.map(text), structuredContent }).sources.map((source) =>
      partOf(source).label
    );
  assert.deepEqual(labels({ b: 2, a: 1 }, '{"a": 1, "b": 2}'), ["text"]);
  assert.deepEqual(labels({ result: "hi" }, "hi"), ["text"]);
  assert.deepEqual(labels({ result: [{ a: 1 }, { a: 2 }] }, '{"a":1}', '{"a":2}'), [
    "structuredContent",
  ]);
  assert.deepEqual(labels({ result: [1, 2] }, "[1,2]", '{"other":1}'), ["text", "text"]);
  assert.deepEqual(labels(parseJson('{"a":12345678901234567891}'), '{"a":12345678901234567890}'), [
    "text",
    "structuredContent",
  ]);
});

Deno.test("a table sorts numbers by every digit, and leaves empty cells last", () => {
  const { rows } = recordsIn(parseJson(
    '[{"constructor":9007199254740993},{},{"constructor":"a10"},{"constructor":9007199254740992},{"constructor":"a9"},{"constructor":-1}]',
  ))!;
  assert.deepEqual(sortedIndexes(rows, { column: "constructor", direction: "ascending" }), [
    5,
    3,
    0,
    4,
    2,
    1,
  ]);
  assert.deepEqual(sortedIndexes(rows, { column: "constructor", direction: "descending" }), [
    2,
    4,
    0,
    3,
    5,
    1,
  ]);
});

Deno.test("a large tree has few rows, and any match can be reached through few more", () => {
  const list = Array.from({ length: 12_345 }, (_, id) => ({ id }));
  const root = rootOf({
    list,
    "by name": Object.fromEntries(list.map(({ id }) => [`key ${id}`, true])),
  });
  const { ids, isWhole } = firstOpen(root);
  assert.ok(!isWhole && rowsOf(root, (id) => ids.has(id)).length <= 201);
  const ways = findMatches(root.value, /12344/).map((match) =>
    nodesTo(root, match).map(({ id }) => id)
  );
  assert.deepEqual(ways.map((way) => way.at(-1)), [
    "$.list[12344].id",
    '$["by name"]["key 12344"]',
  ]);
  for (const way of ways) assert.ok(rowsOf(root, (id) => way.includes(id)).length < 100);
  assert.ok(firstOpen(rootOf(list.slice(0, 40))).isWhole);
});

Deno.test("the pieces of a long text are the whole text, and split no character", () => {
  for (const whole of ["a" + "😀".repeat(9000), "word ".repeat(5000), "line\n".repeat(5000)]) {
    const pieces = piecesOf(whole);
    assert.equal(pieces.join(""), whole);
    assert.ok(pieces.length > 2 && pieces.every((piece) => piece.isWellFormed()));
  }
});

/** The elements and the text of rendered nodes. */
function outline(node: unknown): string {
  if (Array.isArray(node)) return node.map(outline).join("");
  if (!isObject(node)) return node ? String(node) : "";
  const { type, props } = node as { type: string | { name: string }; props: { children: unknown } };
  return `<${typeof type === "string" ? type : type.name}>${outline(props.children)}</>`;
}

Deno.test("Markdown that arrives in pieces looks at each moment as it would if it came whole", async () => {
  const piece = fc.constantFrom(
    ...'\n,\n,\n\n,\n\n,a,b c,- ,1,. ,> ,```,    ,# ,===,---,|a|,|-|,**,[x],: http://a.b,\r,"'
      .split(","),
  );
  await fc.assert(
    fc.property(fc.array(piece, { minLength: 20, maxLength: 50 }), (pieces) => {
      const renderer = new MarkdownRenderer();
      let soFar = "";
      for (const piece of pieces) {
        assert.equal(
          outline(renderer.render(soFar += piece)),
          outline(new MarkdownRenderer().render(soFar)),
        );
      }
    }),
    SEEDED,
  );
  const renderer = new MarkdownRenderer();
  assert.equal(renderer.render("a\n\nb\n\nc")![0], renderer.render("a\n\nb\n\nc d")![0]);
});

Deno.test("Markdown links only to the web and to mail, and loses no text", () => {
  const rendered = (source: string) => outline(new MarkdownRenderer().render(source));
  assert.equal(rendered("[a](HTTPS://a.b) <mailto:a@b.c>").match(/WebLink/g)!.length, 2);
  for (
    const address of [
      "javascript:a",
      "java&#115;cript:a",
      "data:text/html,a",
      "/api/run",
      "//a.b",
      "#view=a",
      "file:///a",
      "vscode://a",
    ]
  ) {
    assert.doesNotMatch(
      rendered(`[a](${address}) ![b](${address}) README.md`),
      /<(WebLink|a|img)>/,
      address,
    );
  }
  assert.equal(rendered("a&#x202e;b"), "<p>a\\u202eb</>");
  for (const deep of [">".repeat(200) + "a", `${"**".repeat(5000)}a${"**".repeat(5000)}`]) {
    assert.equal(new MarkdownRenderer().render(deep), undefined);
  }
});

Deno.test("differences are found by path, within JSON text, and once", async () => {
  const result = (value: object) => ({
    content: [text(JSON.stringify(value))],
    structuredContent: value,
  });
  assert.deepEqual(
    differencesOf(
      result({ rows: [1, 2, 3], n: { a: 1 }, gone: null }),
      result({ n: { a: 2 }, rows: [0, 1, 2, 3] }),
    ),
    [
      { path: "$.content[0].text → $.rows[0]", before: undefined, after: 0 },
      { path: "$.content[0].text → $.n.a", before: 1, after: 2 },
      { path: "$.content[0].text → $.gone", before: null, after: undefined },
    ],
  );
  assert.equal(
    differencesOf(parseJson("[12345678901234567890]"), parseJson("[12345678901234567891]")).length,
    1,
  );
  const value = fc.jsonValue({ maxDepth: 2 }).map((one) => parseJson(JSON.stringify(one)));
  await fc.assert(
    fc.property(fc.array(value), fc.array(value), (one, other) => {
      assert.deepEqual(differencesOf(one, structuredClone(one)), []);
      assert.equal(sameJson(one, other), canonicalJson(one) === canonicalJson(other));
      assert.equal(differencesOf(one, other).length === 0, sameJson(one, other));
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

Deno.test("the runs of a text's changes give both texts back", async () => {
  const words = fc.array(fc.constantFrom("a", "bb", " ", "\n", "\r\n", "😀", "😁")).map((all) =>
    all.join("")
  );
  const lines = (word: string) =>
    Array.from({ length: 600 }, (_, at) => `${word} ${at}`).join("\n");
  await fc.assert(
    fc.property(words, words, (before, after) => {
      const runs = textRuns(before, after);
      assert.equal(runs.filter(({ added }) => !added).map(({ value }) => value).join(""), before);
      assert.equal(
        runs.filter(({ removed }) => !removed).map(({ value }) => value).join(""),
        after,
      );
      assert.ok(runs.every(({ value }) => value.isWellFormed()));
    }),
    { ...SEEDED, examples: [[lines("😀"), lines("😁")]] },
  );
});
