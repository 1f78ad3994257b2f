import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import MarkdownIt from "markdown-it";
import { ROOT } from "./support/process.ts";

const PAGES = new Map(
  ["README.md", "CHANGELOG.md", ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`)]
    .filter((page) => page.endsWith(".md"))
    .map((page) => [page, new MarkdownIt().parse(Deno.readTextFileSync(ROOT + page), {})]),
);

/** The anchors that GitHub gives to a page's headings. A repeated heading gets a number. */
function anchorsOf(page: string) {
  const tokens = PAGES.get(page) ?? [];
  const anchors = new Set<string>();
  for (const [index, { type }] of tokens.entries()) {
    if (type !== "heading_open") continue;
    const text = tokens[index + 1]!.children!.map(({ content }) => content).join("");
    const slug = text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
    let anchor = slug;
    for (let count = 1; anchors.has(anchor); count++) anchor = `${slug}-${count}`;
    anchors.add(anchor);
  }
  return anchors;
}

function resolves(page: string, link: string) {
  const [path, anchor] = decodeURI(link).split("#");
  const target = path ? posix.join(posix.dirname(page), path) : page;
  return existsSync(ROOT + target) && (anchor === undefined || anchorsOf(target).has(anchor));
}

Deno.test("every relative link and anchor in the manual resolves", () => {
  const links = [...PAGES].flatMap(([page, tokens]) =>
    tokens.flatMap(({ children }) => children ?? [])
      .map((token) => String(token.attrGet("href") ?? token.attrGet("src") ?? ""))
      .filter((link) => link !== "" && !URL.canParse(link))
      .map((link) => ({ page, link }))
  );
  assert.ok(links.length > PAGES.size, "The pages' links were not found.");
  assert.deepEqual(links.filter(({ page, link }) => !resolves(page, link)), []);
});
