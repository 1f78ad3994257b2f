/** The workbench's servers, with no browser. */
import assert from "node:assert/strict";
import { runsPackage } from "../../app/targets/source-watch.ts";
import { commandLabel } from "../../app/targets/targets.ts";
import { Calls } from "../../ui/server/calls.ts";
import { Context } from "../../ui/server/context.ts";
import { History } from "../../ui/server/history.ts";
import { pageHint } from "../../ui/server/page-hints.ts";
import { Servers } from "../../ui/server/servers.ts";
import { Store } from "../../ui/server/store.ts";
import { webApp } from "../../ui/server/web-app.ts";
import { scratch } from "../support/process.ts";
import { stdioServer } from "../support/scripted-server.ts";
import { workspaceWith } from "../support/workspace.ts";

const test = (name: string, fn: () => Promise<void>) =>
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });

function openParts() {
  const workspace = workspaceWith();
  const context = new Context(workspace);
  const servers = workspace.resources.use(new Servers(context, {}));
  return {
    context,
    servers,
    async until(isReached: () => unknown) {
      for await (const _ of context.store.follow(workspace.signal)) if (await isReached()) return;
    },
    [Symbol.asyncDispose]: () => workspace[Symbol.asyncDispose](),
  };
}

test("a server's listening is cancelled before it is restarted or disconnected", async () => {
  await using ui = openParts();
  const seen: string[] = [];
  ui.context.eventListeners.add((event) => {
    const { method = "" } = event.type === "message" ? event.message as { method?: string } : {};
    if (event.type === "exit" || /listen|cancelled/.test(method)) seen.push(method || "exit");
  });
  const server = ui.servers.open({
    command: stdioServer({
      "server/discover": {
        supportedVersions: ["2026-07-28"],
        capabilities: { tools: { listChanged: true } },
      },
      "subscriptions/listen": "() => {}",
    }, "modern"),
    cwd: scratch(),
  });
  await ui.until(() => server.view.catalogVersion === 1);
  server.start();
  await ui.until(() => server.view.catalogVersion === 2);
  await ui.servers.close(server.view.id);
  const life = ["subscriptions/listen", "notifications/cancelled", "exit"];
  assert.deepEqual(seen, [...life, ...life]);
});

test("a call whose server is disconnected counts as cancelled, and its question goes", async () => {
  await using ui = openParts();
  const server = ui.servers.open({ name: "everything" });
  await ui.until(() => server.catalog);
  const calls = new Calls(ui.context, ui.servers);
  const entry = calls.entryOf(server.view.id, "tools", "test_elicitation");
  const { view } = calls.start(server, entry, { message: "Who?" }, false);
  const isAsking = async () => {
    for await (const all of ui.context.store.follow(new AbortController().signal)) {
      return all.some(([name]) => name === "prompts");
    }
  };
  await ui.until(isAsking);
  await ui.servers.close(server.view.id);
  await ui.until(() => view.state !== "running");
  assert.deepEqual([view.state, await isAsking()], ["cancelled", false]);
});

test("the hint of a failure names the page's field, and no flag", async () => {
  await using ui = openParts();
  const { view } = ui.servers.open({
    command: stdioServer({ start: "() => Deno.exit(1)" }),
    cwd: scratch(),
  });
  await ui.until(() => view.failure);
  assert.match(view.failure!.hint!, /go under “Variables” in “Add a server”\.$/);
});

Deno.test("a flag that the page has no field for is said to be the command's", () => {
  assert.equal(
    pageHint("Raise the timeout with --timeout SECONDS, or see each message with --trace."),
    "Raise the timeout with --timeout SECONDS. That is a flag of mcplab ui.",
  );
  const ofAnother = "mcplab inspect --kind resources lists the templates.";
  assert.equal(pageHint(ofAnother), ofAnother);
});

Deno.test("a published package is told from a server whose source may be saved", () => {
  const cwd = scratch({ "server.ts": "", "node_modules/x/index.js": "" });
  const isPackage = (line: string) => runsPackage({ command: line.split(" "), cwd });
  const packages = [
    "npx -y @scope/files .",
    "uvx mcp-server-git",
    "docker run -i image",
    "cmd /c npx.cmd files",
    "node node_modules/x/index.js",
  ];
  const own = [
    "npx tsx server.ts",
    "node_modules/.bin/tsx server.ts",
    "npx .",
    "uvx --from . shop",
    "python -m shop",
    "cargo run",
  ];
  assert.deepEqual([...packages, ...own].filter(isPackage), packages);
});

Deno.test("a variable in a command does not give the server its label", () => {
  assert.equal(commandLabel(["env", "FILE=/data/graph.jsonl", "node", "memory.js"]), "memory");
});

Deno.test("a page that stops reading the state leaves no listener behind", async () => {
  const { getEventListeners } = await import("node:events");
  const { signal } = new AbortController();
  const changes = new Store().follow(signal);
  await changes.next();
  assert.equal(getEventListeners(signal, "abort").length, 1);
  await changes.return(undefined);
  assert.equal(getEventListeners(signal, "abort").length, 0);
});

test("an argument that equals a given secret is shown redacted, and edited as it was typed", async () => {
  await using ui = openParts();
  const message = "sk-the-key-of-this-test-1234";
  ui.context.workspace.trace.secrets.add(message);
  const server = ui.servers.open({ name: "everything" });
  await ui.until(() => server.catalog);
  const calls = new Calls(ui.context, ui.servers);
  const entry = calls.entryOf(server.view.id, "tools", "echo");
  const { view } = calls.start(server, entry, { message }, false);
  await ui.until(() => view.state !== "running");
  const { actions } = new History(ui.context, ui.servers, calls);
  const app = webApp(ui.context, { files: Promise.resolve({}), actions, secret: "s", ticket: "t" });
  const headers = { authorization: "Bearer s", host: "127.0.0.1" };
  const valueOf = async (name: string) => {
    const body = JSON.stringify({ id: view.id });
    return (await (await app.request(`/api/${name}`, { method: "POST", headers, body })).json())
      .value;
  };
  assert.deepEqual(await valueOf("callArguments"), { message: "[redacted]" });
  assert.deepEqual(await valueOf("typedArguments"), { message });
});
