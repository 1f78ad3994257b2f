import assert from "node:assert/strict";
import { openToolbox } from "../../agent/toolbox.ts";
import { appUriOf } from "../../client/apps.ts";
import { isAppDomain } from "../../protocol/apps.ts";

Deno.test("a model is offered only the tools whose visibility includes it", async () => {
  const visibilities = {
    plain: undefined,
    both: ["app", "model"],
    app: ["app"],
    none: [],
    slip: "app",
  };
  const tools = Object.entries(visibilities).map(([name, visibility]) => ({
    name,
    _meta: { ui: { visibility } },
  }));
  const toolbox = await openToolbox([
    { label: "s", listTools: () => Promise.resolve(tools), callTool: () => Promise.resolve({}) },
  ]);
  assert.deepEqual([...toolbox.keys()], ["plain", "both"]);
});

Deno.test("a tool's app is read from either key, the current one first", () => {
  const flat = { "ui/resourceUri": "ui://old" };
  const metas = [
    flat,
    { ...flat, ui: { resourceUri: "ui://new" } },
    { ui: { resourceUri: 1 } },
    null,
  ];
  assert.deepEqual(metas.map((_meta) => appUriOf({ _meta })), [
    "ui://old",
    "ui://new",
    undefined,
    undefined,
  ]);
});

Deno.test("a domain is an origin, and cannot add to a policy", () => {
  const good = [
    "https://*.example.com",
    "wss://a.example:8443",
    "http://[::1]:*",
    "https://a.example/npm/x@1/",
  ];
  const bad = [
    "*",
    "https://*",
    "example.com",
    "https:",
    "https://a.example; script-src *",
    "'unsafe-eval'",
    "https://a.example\n",
    1,
  ];
  assert.deepEqual([...good, ...bad].filter(isAppDomain), good);
});
