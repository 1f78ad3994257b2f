import assert from "node:assert/strict";
import type { Frame, Page } from "playwright-core";
import { PEERS } from "../interop/peers.ts";
import type { Wire } from "../support/model-stand-in.ts";
import { MCPLAB, mcplab, ROOT, scratch } from "../support/process.ts";
import { assertAccessible, browserTest, closeBrowser, openWorkbench } from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

function appOn(page: Page) {
  const panel = page.getByRole("region", { name: /^App ui:/ }).last();
  const inside = panel.locator("iframe").contentFrame().locator("iframe").contentFrame();
  return {
    panel,
    inside,
    sees: (text: string | RegExp) => panel.getByText(text).first().waitFor(),
    press: (name: string) => panel.getByRole("button", { name, exact: true }).click(),
    frame: async () =>
      (await (await inside.locator("html").elementHandle())!.ownerFrame()) as Frame,
  };
}

/** Playwright's own way to wait needs eval, which an app's policy forbids. */
async function until(frame: Frame, condition: string) {
  for (let tries = 0; !await frame.evaluate(condition); tries++) {
    assert.ok(tries < 300, condition);
    await frame.waitForTimeout(50);
  }
}

/** A loopback port that answers anyone, and notes what it is asked. */
function listening() {
  const paths: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: () => {} }, ({ url }) => {
    paths.push(new URL(url).pathname);
    return new Response("reached", { headers: { "access-control-allow-origin": "*" } });
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  return { origin, paths, [Symbol.asyncDispose]: () => server.shutdown() };
}

browserTest("two official apps and the example run, in a call and in chat", async () => {
  const entry = ([command, ...args]: string[]) => ({ command, args });
  const [budget, basic] = (await Promise.all([PEERS.budgetApp(), PEERS.basicApp()])).map(entry);
  const poll = entry([...MCPLAB, "serve", `${ROOT}examples/poll/server.ts`, "--stdio"]);
  const cwd = scratch({ "servers.json": JSON.stringify({ mcpServers: { budget, basic, poll } }) });
  await using ui = await openWorkbench(
    ["--config", "servers.json", "budget", "basic", "poll"],
    { cwd, browser: { colorScheme: null } },
  );
  const { page } = ui;
  const { panel, inside, press, sees, frame } = appOn(page);
  async function callOn(server: string, tool: string) {
    await page.getByRole("navigation", { name: "Servers" }).getByText(server).click();
    await ui.choose(tool);
    await ui.run();
  }

  await callOn("budget", "get-budget-data");
  await inside.getByText("Marketing").waitFor();
  await inside.getByRole("slider").first().fill("40");
  await inside.getByText("40.0%").waitFor();
  await panel.getByLabel("Display mode").selectOption("fullscreen");
  assert.equal((await panel.boundingBox())!.width, 1440);
  await press("Show the app dark");
  await until(await frame(), 'matchMedia("(prefers-color-scheme: dark)").matches');
  await panel.getByLabel("Display mode").selectOption("pip");
  await inside.getByText("40.0%").waitFor();
  await page.reload();
  await inside.getByText("Marketing").waitFor();
  assert.equal(await panel.getByText("problem").count(), 0);
  await assertAccessible(page);

  await callOn("basic", "get-time");
  const time = inside.getByText(/^\d{4}-\d\d-\d\dT/);
  const first = await time.innerText();
  await inside.getByRole("button", { name: "Get Server Time" }).click();
  await sees("Allow the app to call get-time on basic?");
  await press("Allow once");
  await time.filter({ hasNotText: first }).waitFor();
  await inside.getByRole("button", { name: "Send Message" }).click();
  await sees("The app offers a message for the chat");
  await press("Decline");
  assert.equal(await panel.getByText("problem").count(), 0);

  await page.getByRole("tab", { name: "Chat" }).click();
  await page.getByLabel("Question", { exact: true }).fill("Show the lunch poll");
  await page.keyboard.press("Enter");
  await inside.getByRole("button", { name: "salad: 0" }).click();
  await press("Always allow this tool");
  await inside.getByRole("button", { name: "salad: 1" }).click();
  await inside.getByRole("button", { name: "salad: 2" }).waitFor();
  await page.reload();
  await inside.getByText("What is for lunch?").waitFor();

  const earlier = await frame();
  await earlier.evaluate(`heard = []; addEventListener("message", ({ data }) => heard.push(data))`);
  await page.getByLabel("Question", { exact: true }).fill("Show the lunch poll");
  await page.keyboard.press("Enter");
  await inside.getByRole("button", { name: "salad: 2" }).waitFor();
  const later = await frame();
  await assert.rejects(later.evaluate("top.frames[0].frames[0].document.title"), /SecurityError/);
  await later.evaluate(`top.frames[0].frames[0].postMessage("from another app", "*")`);
  await earlier.evaluate(`postMessage("from itself", "*")`);
  await until(earlier, `heard.includes("from itself")`);
  assert.equal(await earlier.evaluate(`heard.includes("from another app")`), false);
});

browserTest("the sandbox refuses what an app may not do, and says why", async () => {
  await using declared = listening();
  await using undeclared = listening();
  const csp = { connectDomains: [declared.origin, "http://127.0.0.1:*"] };
  const cwd = scratch({
    "app.html": Deno.readTextFileSync(`${ROOT}tests/browser/fixtures/trial-app.html`),
    "trial.ts": `let writes = 0;
      export default ({ tool, z }) => ({ name: "trial", tools: [
        tool({ name: "show", description: "Show it.", readOnly: true,
          input: z.object({ word: z.string().default("hello") }),
          app: { file: "./app.html", csp: ${JSON.stringify(csp)} }, run: () => "shown" }),
        tool({ name: "mute", description: "Fail.", readOnly: true,
          app: { html: "<p>Mute</p>\\n<script>missing()</script>" }, run: () => "" }),
        tool({ name: "count", description: "Count.", readOnly: true, run: () => writes + " writes" }),
        tool({ name: "write", description: "Write.", run: () => String(++writes) }),
        tool({ name: "for_model", description: "Write.", readOnly: true, visibility: ["model"],
          run: () => String(++writes) }),
      ] });`,
  });
  await using ui = await openWorkbench(
    ["--server", "./trial.ts", "--server", "assets", "--record", "run.jsonl"],
    { cwd },
  );
  const { page } = ui;
  const { panel, inside, press, sees, frame } = appOn(page);
  // The browser has its own reports of what the app is refused.
  const expected = /127\.0\.0\.1:\d+\/(?:a|b\.png|api\/state|)['". ]|missing is not defined/;
  using cleanup = new DisposableStack();
  cleanup.defer(() =>
    ui.complaints.splice(0, Infinity, ...ui.complaints.filter((text) => !expected.test(text)))
  );
  await ui.find("show");
  await page.getByRole("textbox", { name: "word" }).fill("given");
  await ui.run();
  await inside.getByText(/given\s+shown/).waitFor();
  const app = await frame();
  const tried = (code: string) =>
    app.evaluate<string>(`(async () => String(await (${code})))().catch((error) => error.name)`);
  const request = (method: string, params: unknown) =>
    app.evaluate<Wire>(`request("${method}", ${JSON.stringify(params)})`);
  const call = (name: string) => request("tools/call", { name });

  assert.equal(await tried(`fetch("${declared.origin}/a").then((r) => r.text())`), "reached");
  assert.equal(await tried(`fetch("${undeclared.origin}/a")`), "TypeError");
  await tried(`new Image().src = "${undeclared.origin}/b.png"`);
  await sees(`"csp": { "connectDomains": ["${undeclared.origin}"] }`);
  await sees(`"csp": { "resourceDomains": ["${undeclared.origin}"] }`);
  await sees('"http://127.0.0.1:*" in connectDomains is left out');
  assert.equal(await tried(`fetch("${new URL(ui.url).origin}/api/state")`), "TypeError");
  for (
    const code of [
      "top.document",
      "top.localStorage",
      "parent.document",
      "document.cookie",
      `top.location = "${undeclared.origin}/c"`,
    ]
  ) assert.equal(await tried(code), "SecurityError", code);
  assert.equal(await tried(`open("${undeclared.origin}/d")`), "null");
  assert.equal(await tried("origin"), "null");
  assert.equal(await tried(`localStorage.setItem("own", 1), Object.keys(localStorage)`), "own");
  const sandbox = new URL(app.parentFrame()!.url());
  assert.notEqual(sandbox.port, new URL(ui.url).port);
  for (const path of ["/", "/main.js", "/api/state"]) {
    assert.equal((await fetch(sandbox.origin + path)).status, 404);
  }

  assert.match((await call("for_model")).error.message, /visibility lacks "app"/);
  assert.match((await call("get_user")).error.message, /has no tool called get_user/);
  // More than a browser has connections.
  const writes = Array.from({ length: 8 }, () => call("write"));
  for (let left = 8; left > 0; left--) {
    const cards = panel.getByRole("form");
    await cards.nth(left - 1).getByRole("button", { name: "Refuse" }).click();
    await cards.nth(left - 1).waitFor({ state: "detached" });
  }
  for (const { error } of await Promise.all(writes)) assert.match(error.message, /did not allow/);
  assert.equal((await call("count")).result.content[0].text, "0 writes");

  assert.equal((await request("ui/open-link", { url: "javascript:1" })).result.isError, true);
  const link = request("ui/open-link", { url: `${declared.origin}/page` });
  const content = [{ type: "text", text: "The user chose salad." }];
  await request("ui/update-model-context", { content });
  await sees("The user chose salad.");
  await sees("The app asks you to open a page");
  await assertAccessible(page);
  assert.deepEqual(declared.paths, ["/a"]);
  const [opened] = await Promise.all([page.context().waitForEvent("page"), press("Open the page")]);
  await opened.getByText("reached").waitFor();
  await opened.close();
  assert.deepEqual((await link).result, {});

  assert.equal((await request("ui/request-display-mode", { mode: "pip" })).result.mode, "inline");
  await panel.getByLabel("Width of the app").selectOption("360px");
  await until(app, "heard.at(-1).params.containerDimensions?.width === 360");
  await app.evaluate(`send({ method: "ui/notifications/size-changed", params: { height: 77 } })`);
  await until(app, "innerHeight === 77");

  await tried(`location = "${undeclared.origin}/e"`);
  await sees(`The policy blocked a frame from ${undeclared.origin}.`);
  await press("Reload the app");
  await inside.getByText(/given\s+shown/).waitFor();
  (await frame()).evaluate(
    `void request("ui/message", ${JSON.stringify({ role: "user", content })})`,
  );
  await sees("The app offers a message");
  assert.doesNotMatch(Deno.readTextFileSync(`${cwd}/run.jsonl`), /"model-request"/);
  await press("Send to the chat");
  await page.getByRole("article").waitFor();

  await ui.call("mute");
  await sees(/A script of the app failed: .*missing is not defined \(line 2\)/);
  await sees("The app has not initialized after 5 seconds.");
  await page.getByRole("option").getByText("The app has not initialized").waitFor();
  assert.deepEqual(undeclared.paths, []);

  const { stdout, stderr } = await mcplab(["view", "run.jsonl"], { cwd, env: { COLUMNS: "200" } });
  assert.equal(stderr, "");
  for (const words of ["trial app", "ui/initialize", "app problem", "ui/resource-teardown"]) {
    assert.ok(stdout.includes(words), words);
  }
});
