/** What `check` and `diff` say of MCP Apps. */
import assert from "node:assert/strict";
import { hostInProcess } from "../../app/serving/in-process.ts";
import { Trace } from "../../trace/trace.ts";
import { checkServer } from "../../verify/check/check.ts";
import { diffCatalogs } from "../../verify/diff/diff.ts";
import { ROOT } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";
import { checkWith, GOOD_TOOL, refusal } from "./check-setup.ts";

const uri = "ui://a/app.html";
const GOOD = { uri, mimeType: "text/html;profile=mcp-app", text: "<!doctype html><p>" };
const LINKED = { ui: { resourceUri: uri } };
const page = (ui: object, text = GOOD.text) => ({ text, _meta: { ui } });

/** The server shows its app only to a client that says it can host one. */
async function findingsOf(_meta: object, content: object = {}) {
  const { said } = await checkWith({
    "tools/list": ({ params }) => ({
      tools: [{ ...GOOD_TOOL, ...JSON.stringify(params).includes(GOOD.mimeType) && { _meta } }],
    }),
    "resources/read": (message) =>
      message.params!.uri === uri
        ? { contents: [{ ...GOOD, ...content }] }
        : refusal(message, -32602),
  }, { protocol: "modern" });
  return said;
}

Deno.test("check finds nothing in a sound app", async () => {
  const csp = {
    resourceDomains: ["https://*.cdn.example", "https://b.example/lib/"],
    frameDomains: ["https://v.example"],
  };
  const html =
    `<script src="//x.cdn.example/a.js">"<img src='https://c.example'>"</script><img src="data:,">
    <link rel=stylesheet href="https://b.example/lib/a.css"><a href="https://c.example"></a><iframe src="https://v.example/1">`;
  assert.equal(
    await findingsOf(
      { ...LINKED, "ui/resourceUri": uri },
      page({ csp, permissions: { camera: {} } }, html),
    ),
    "",
  );
  assert.equal(await findingsOf(LINKED, { text: undefined, blob: btoa(GOOD.text) }), "");
  await using workspace = workspaceWith();
  const example = await hostInProcess(workspace, `${ROOT}examples/poll/server.ts`);
  assert.deepEqual((await checkServer(example, { trace: new Trace() })).findings, []);
});

Deno.test("check names each fault of an app, and no other", async () => {
  const cases: [object, object, RegExp][] = [
    [
      { ui: { resourceUri: "ui://absent" } },
      {},
      /^error broken-app resource ui:..absent: .*find_user.*-32602/,
    ],
    [{ ui: { resourceUri: "https://a.example" } }, {}, /^error invalid-app-meta .*starts with ui:/],
    [{ ui: uri }, {}, /^error invalid-app-meta .*not an object/],
    [{ "ui/resourceUri": uri }, {}, /^warning deprecated-app-key/],
    [
      { ui: { resourceUri: uri, visibility: ["user"] } },
      {},
      /^error invalid-app-meta .*visibility/,
    ],
    [{ ui: { visibility: ["app"] } }, {}, /^warning unreachable-tool/],
    [
      { ui: { resourceUri: uri, csp: {} } },
      {},
      /^warning invalid-app-meta .*only from the app's resource/,
    ],
    [LINKED, { mimeType: "text/html" }, /^error broken-app .*MIME type "text.html"/],
    [LINKED, { text: "./app.html" }, /^error broken-app .*no HTML/],
    [
      LINKED,
      page({ csp: { connectDomains: ["https://a.example; img-src *"] } }),
      /^error invalid-app-meta .*not an origin/,
    ],
    [
      LINKED,
      page({ csp: { connectDomains: ["a.example"] } }),
      /^warning invalid-app-meta .*not an origin/,
    ],
    [
      LINKED,
      page({ csp: { connectDomains: "https://a.example" } }),
      /^error invalid-app-meta .*not a list/,
    ],
    [
      LINKED,
      page({ csp: { connect_domains: [] } }),
      /^warning invalid-app-meta .*ignore "connect_domains"/,
    ],
    [LINKED, page({ permissions: ["camera"] }), /^error invalid-app-meta .*permissions/],
    [
      LINKED,
      page(
        { csp: { connectDomains: ["https://a.example"] } },
        '<script src="https://a.example/a.js"></script>',
      ),
      /^warning undeclared-app-domain .*https:..a.example, which its resourceDomains/,
    ],
  ];
  for (const [meta, content, expected] of cases) {
    const said = await findingsOf(meta, content);
    assert.match(said, expected);
    assert.ok(!said.includes("\n"), said);
  }
});

Deno.test("diff reports a change of an app or of its visibility", () => {
  const said = (...metas: [object, object]) => {
    const [old, now] = metas.map((_meta) => ({ tools: [{ ...GOOD_TOOL, _meta }] }));
    return diffCatalogs(old!, now!).map(({ severity, message }) => `${severity} ${message}`);
  };
  assert.deepEqual(said({}, LINKED), [`safe The app was added: ${uri}.`]);
  assert.deepEqual(said(LINKED, {}), [`notable The app was removed (it was ${uri}).`]);
  assert.deepEqual(
    said({ "ui/resourceUri": uri }, { ui: { resourceUri: uri, visibility: ["app", "model"] } }),
    [],
  );
  assert.deepEqual(said({ ui: { visibility: ["model"] } }, { ui: { visibility: ["app"] } }), [
    "breaking The model can no longer call it (visibility).",
    "notable An app can now call it (visibility).",
  ]);
  const [old, now] = [{}, { csp: { connectDomains: ["https://a.example"] } }].map((ui) => ({
    resources: [{ uri, _meta: { ui } }],
  }));
  assert.partialDeepStrictEqual(diffCatalogs(old!, now!), [
    { severity: "notable", message: 'The app now asks for "https://a.example" in connectDomains.' },
  ]);
});
