import assert from "node:assert/strict";
import { renderJunit } from "../../report/junit.ts";

Deno.test("cases with one name get distinct ids, and the others keep theirs", () => {
  const suite = (name: string, ...cases: string[]) => ({
    name,
    cases: cases.map((name) => ({ name })),
  });
  const xml = renderJunit([suite("s", "a", "a", "a (2)", "b"), suite("t", "a"), suite("s", "a")]);
  assert.deepEqual(
    [...xml.matchAll(/<testcase name="(.*?)" classname="(.*?)"/g)].map(([, name, of]) =>
      `${of} ${name}`
    ),
    ["s a", "s a (3)", "s a (2)", "s b", "t a", "s a (4)"],
  );
});
