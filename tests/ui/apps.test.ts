import assert from "node:assert/strict";
import { blockedProblem } from "../../app/apps/blocked.ts";
import { allowedDomains, appPolicy } from "../../app/apps/policy.ts";

Deno.test("an app's policy has only the declared domains that are origins, and never the workbench", () => {
  const fine = ["https://*.example.com", "wss://live.example.com:*", "http://localhost:3000/api/"];
  const refused = [
    ...["*", "https:", "'unsafe-eval'", "data:", "example.com", "https://*", 7],
    ...["https://a.example; script-src *", "https://a.example *", "https://a.example,b"],
    ...["https://a.example\n", "http://127.0.0.1:6280", "ws://localhost:06280/api/"],
    ...["http://any.example:6280", "http://127.0.0.1:*", "http://*.localhost:*", "http://[::1]:*"],
    "http://*.0.0.1:*",
  ];
  const { domains, problems } = allowedDomains({ connectDomains: [...refused, ...fine] }, [6280]);
  assert.deepEqual(domains.connectDomains, fine);
  assert.equal(problems.length, refused.length);
  assert.ok(appPolicy(domains).includes(`; connect-src ${fine.join(" ")}; frame-src 'none';`));
  assert.equal(allowedDomains({ frameDomains: ["http://localhost"] }, [80]).problems.length, 1);
  assert.doesNotMatch(appPolicy(allowedDomains("all", []).domains), /http|\*|eval/);
});

Deno.test("what was blocked comes with the declaration that would allow it, if there is one", () => {
  const own = { host: "http://127.0.0.1:6280", sandbox: "http://127.0.0.1:4000" };
  const declarationOf = (directive: string, blocked: string) =>
    blockedProblem({ directive, blocked, sample: "go()" }, own)!.declaration;
  assert.equal(
    declarationOf("script-src-elem", "https://cdn.example/a.js?key=1"),
    '"csp": { "resourceDomains": ["https://cdn.example"] }',
  );
  assert.equal(
    declarationOf("connect-src", "wss://live.example:8443/feed"),
    '"csp": { "connectDomains": ["wss://live.example:8443"] }',
  );
  assert.equal(declarationOf("script-src", "eval"), undefined);
  assert.match(declarationOf("connect-src", "https://a.example/retrieval")!, /connectDomains/);
  assert.equal(declarationOf("img-src", "blob"), undefined);
  assert.equal(declarationOf("form-action", "https://a.example/"), undefined);
  assert.equal(declarationOf("connect-src", `${own.host}/api/state`), undefined);
  const beside = blockedProblem({ directive: "img-src", blocked: `${own.sandbox}/a.png` }, own);
  assert.match(beside!.hint!, /no files beside it/);
});
