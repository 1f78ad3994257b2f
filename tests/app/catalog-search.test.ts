import assert from "node:assert/strict";
import { CatalogSearch } from "../../app/calls/catalog-search.ts";
import { entriesOf } from "../../client/catalog.ts";

const search = new CatalogSearch(entriesOf({
  tools: [
    { name: "tracker_batch_create_issues", description: "Create several issues at once." },
    { name: "tracker_create_issue_link", description: "Link two issues." },
    { name: "tracker_create_issue", description: "Open a ticket." },
    { name: "tracker_add_comment", description: "Add a comment to an issue." },
    { name: "tracker_query", description: null, inputSchema: { properties: { jql: {} } } },
    { name: "getHTTPStatus", description: "Prüft die Größe. 天気を調べる" },
    { name: "listRepositories" },
  ],
  prompts: [{ name: "triage", arguments: [{ name: "severity" }] }],
  resources: [{ uri: "file:///handbook.md", name: "Staff rules" }],
}));
const names = (query: string) => search.find(query).map(({ name }) => name);

Deno.test("the best match comes first, however its words are typed", () => {
  for (
    const [query, best] of Object.entries({
      "create issue": "tracker_create_issue",
      "ISSUE create": "tracker_create_issue",
      "tracker_create_issue_link": "tracker_create_issue_link",
      "comment on an issue": "tracker_add_comment",
      "coment": "tracker_add_comment",
      "tick": "tracker_create_issue",
      "jql": "tracker_query",
      "http status": "getHTTPStatus",
      "gethttpstatus": "getHTTPStatus",
      "pruft": "getHTTPStatus",
      "天気": "getHTTPStatus",
      "repository": "listRepositories",
      "severity": "triage",
      "staff": "file:///handbook.md",
    })
  ) assert.equal(names(query)[0], best, query);
});

Deno.test("what does not match is left out, and an empty query gives all", () => {
  assert.deepEqual(names("tracker comment"), ["tracker_add_comment"]);
  assert.deepEqual([names("xylophone"), names("(*")], [[], []]);
  assert.equal(names(" ").length, 9);
});
