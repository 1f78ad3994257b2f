import assert from "node:assert/strict";
import { keyFor } from "../../app/models/model-key.ts";
import { OPENAI_URL } from "../../providers/openai/address.ts";

Deno.test("a key belongs to one origin, and the first key that belongs there is used", () => {
  const local = "http://127.0.0.1:1/v1";
  const known = [{ key: "a", baseUrl: OPENAI_URL }, { key: "b", baseUrl: local }];
  assert.equal(keyFor(OPENAI_URL, known), "a");
  assert.equal(keyFor("http://127.0.0.1:1/other/", [...known, { key: "c", baseUrl: local }]), "b");
  assert.equal(keyFor("http://127.0.0.1:2/v1", known), undefined);
  assert.equal(keyFor(OPENAI_URL.replace("https", "http"), known), undefined);
  assert.equal(keyFor(OPENAI_URL, known.slice(1)), undefined);
});
