import assert from "node:assert/strict";
import { callTool, followResource } from "../../app/calls/calls.ts";
import { ManagedServer } from "../../app/targets/managed-server.ts";
import { closeSession, listSessions, restartSession } from "../../app/sessions/control.ts";
import { readRecord, sessionNames } from "../../app/sessions/store.ts";
import { LineSocket } from "../../system/line-socket.ts";
import { sleep } from "../../system/timers.ts";
import { COUNTER, COUNTER_SERVER } from "../support/counter-server.ts";
import { browse, oauthStandIn } from "../support/oauth-stand-in.ts";
import { mcplab, ROOT, scratch, SENDS_SIGNALS, start } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

/** A user with a home and a project. Most callers run in this process, which is quicker. */
function user() {
  const [cwd, env] = [scratch({ "counter.js": COUNTER_SERVER }), { HOME: scratch() }];
  const workspace = workspaceWith({}, { env });
  const { settings, said } = workspace;
  const run = (...args: string[]) => mcplab(args, { cwd, env });
  return {
    cwd,
    env,
    settings,
    said,
    run,
    async open(...args: string[]) {
      const { code, stderr, ...opened } = await run("session", "open", "s", "--json", ...args);
      assert.equal(code, 0, stderr);
      return JSON.parse(opened.stdout);
    },
    async call(tool: string) {
      await using caller = workspace.child();
      const { result } = await callTool(await caller.connect({ session: "s" }), tool);
      return (result.content as { text: string }[])[0]!.text;
    },
    files: () => [...Deno.readDirSync(`${settings.configFolder}/sessions`)].map(({ name }) => name),
    async [Symbol.asyncDispose]() {
      await Promise.all(sessionNames(settings).map((name) => closeSession(settings, name)));
    },
  };
}

function isRunning(pid: number | string) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", `${pid}`] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

async function until(condition: () => unknown) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 1000, `It never came true: ${condition}`);
    await sleep(20);
  }
}

Deno.test(
  "a session keeps its state, and each caller has its own trace, answers and Ctrl-C",
  SENDS_SIGNALS,
  async () => {
    await using me = user();
    const { pid } = await me.open("--record", "all.jsonl", "--", ...COUNTER);
    assert.equal(Deno.statSync(`${me.settings.configFolder}/sessions`).mode! & 0o777, 0o700);
    await using waiting = start(["call", "hang", "--session", "s", "--trace"], me);
    await waiting.waitFor("stderr", /progress 1 begun/);
    assert.deepEqual([await me.call("count"), await me.call("count")], ["1", "2"]);

    const [greeted, failed] = await Promise.all([
      me.run("call", "greet", "--session", "s", "--answer", "name=Ada"),
      mcplab(["call", "fail"], { env: { ...me.env, MCPLAB_SESSION: "s" } }),
    ]);
    assert.deepEqual([greeted.code, greeted.stdout], [0, "Hello Ada\n"]);
    assert.equal(failed.code, 1);
    assert.match(failed.stderr, /stderr:\n {2}Traceback:\n {4}line 3\n {2}KeyError: x\n/);
    waiting.kill("SIGINT");
    const { code, stderr } = await waiting.done;
    assert.equal(code, 130);
    assert.match(stderr, /tools\/call.*hang/);
    assert.doesNotMatch(stderr, /tools\/call.*(?:count|greet)|Hello Ada/);
    assert.equal(await me.call("count"), "3");

    const { sessions } = (await me.run("session", "list", "--json")).json;
    const listed = {
      name: "s",
      pid,
      state: "open",
      server: "counter",
      protocolVersion: "2025-11-25",
    };
    assert.deepEqual(sessions, [{ ...listed, idleSeconds: sessions[0].idleSeconds }]);
    const server = await me.call("pid");
    assert.equal((await me.run("session", "close", "--all")).code, 0);
    assert.deepEqual([isRunning(pid), isRunning(server), me.files()], [false, false, []]);
    const recording = Deno.readTextFileSync(`${me.cwd}/all.jsonl`);
    assert.equal(recording.match(/"tools\/call","params":\{"name":"count"/g)?.length, 3);
    assert.match(recording, /"type":"stderr".*"cancelled"/);
    await assert.rejects(me.call("count"), { code: "usage", message: /no session called s/ });
  },
);

Deno.test("a session of 2026-07-28 passes input requests to the caller", async () => {
  await using me = user();
  assert.equal(
    (await me.open("--server", `${ROOT}examples/notes.ts`)).protocolVersion,
    "2026-07-28",
  );
  await using caller = workspaceWith({}, { env: me.env });
  await assert.rejects(caller.connect({ session: "s" }, { protocol: "legacy" }), {
    message: /session keeps the protocol version/,
  });
  const save = ["call", "save_note", "title=Welcome", "text=new", "--answer", "replace=true"];
  assert.match((await me.run(...save, "--session", "s")).stdout, /"saved": true/);
  assert.match(
    (await me.run("call", "get_note", "title=Welcome", "--session", "s")).stdout,
    /"new"/,
  );
});

Deno.test("a crashed server is reported, and starts again only when told to or saved", async () => {
  await using me = user();
  await me.open("--watch", "--", ...COUNTER);
  await me.call("count");
  const crash = { code: "unreachable", message: /status 7/, details: ["fatal: out of cheese"] };
  await assert.rejects(me.call("die"), crash);
  await assert.rejects(me.call("count"), { ...crash, hint: /session restart s/ });
  assert.equal((await listSessions(me.settings))[0]!.state, "dead");
  assert.equal((await me.run("session", "restart", "s")).code, 0);
  assert.equal(await me.call("count"), "1");

  const before = readRecord(me.settings, "s")!.child!.pid;
  Deno.writeTextFileSync(
    `${me.cwd}/counter.js`,
    COUNTER_SERVER.replace("// MORE TOOLS", "added: () => text(count),"),
  );
  await until(() => readRecord(me.settings, "s")!.child!.pid !== before);
  assert.equal(await me.call("added"), "0");
  assert.equal(me.said.filter((text) => /changed.*restarted/.test(text)).length, 1);
  assert.ok(!isRunning(before));
});

Deno.test(
  "of two starts in a race one wins, and a killed holder leaves no server for long",
  SENDS_SIGNALS,
  async () => {
    await using me = user();
    const open = () => me.run("session", "open", "s", "--", ...COUNTER, "stubborn");
    const [won, lost] = (await Promise.all([open(), open()])).sort((a, b) => a.code - b.code);
    assert.deepEqual([won!.code, lost!.code], [0, 2]);
    assert.match(lost!.stderr, /open already/);

    const { pid, address, child } = readRecord(me.settings, "s")!;
    let reply = "";
    const other = LineSocket.connect(address, (line) => reply = line);
    other.write('{"mcplab":"attach","version":"9.9.9"}');
    await other.closed;
    assert.match(reply, /this is 9\.9\.9.*session close s/);

    Deno.kill(pid, "SIGKILL");
    await until(() => !isRunning(pid));
    assert.equal((await listSessions(me.settings))[0]!.state, "dead");
    await assert.rejects(me.call("count"), { code: "unreachable", message: /has ended/ });
    await until(() => !isRunning(child!.pid));
    await me.open("--", ...COUNTER);
    assert.equal(await me.call("count"), "1");
  },
);

Deno.test("an idle session ends, and one that cannot start leaves nothing", async () => {
  await using me = user();
  const { pid } = await me.open("--idle", "0.005", "--", ...COUNTER);
  await until(() => !isRunning(pid));
  const { code, stderr } = await me.run(
    "session",
    "open",
    "s",
    "--",
    "sh",
    "-c",
    "echo no >&2; exit 3",
  );
  assert.equal(code, 4);
  assert.match(stderr, /status 3.*\n {2}no\n/);
  assert.deepEqual(me.files(), []);
});

Deno.test("a mistyped target leaves no recording in the way of the next try", async () => {
  await using me = user();
  const open = (server: string) =>
    me.run("session", "open", "s", "--record", "run.jsonl", "--server", server);
  assert.match((await open("absent.ts")).stderr, /Cannot read absent\.ts/);
  assert.equal((await open("assets")).code, 0);
  await closeSession(me.settings, "s");
  assert.match((await open("assets")).stderr, /run\.jsonl exists already/);
  assert.deepEqual(me.files(), []);
});

Deno.test("a token that expires during a session is refreshed, or else a new login is asked for", async () => {
  await using server = oauthStandIn();
  await using me = user();
  const login = async () => {
    const env = { ...me.env, BROWSER: `${me.cwd}/no-browser` };
    await using run = start(["login", "--url", server.url, "--scope", "read write"], { env });
    await browse((await run.waitFor("stderr", /http:\S+\/authorize\?\S+(?=\s)/))[0]);
    assert.equal((await run.done).code, 0);
  };
  await login();
  await me.open("--url", server.url);
  assert.equal(await me.call("echo"), "{}");
  server.dropAccessTokens();
  assert.deepEqual(await Promise.all([me.call("echo"), me.call("echo")]), ["{}", "{}"]);
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);

  server.dropAccessTokens();
  server.dropRefreshTokens();
  await assert.rejects(me.call("echo"), { code: "unauthorized", hint: /mcplab login --url/ });
  await login();
  assert.equal(await me.call("echo"), "{}");
});

Deno.test("in 2025-11-25 a log level is one caller's own, and a restart ends a subscription", async () => {
  await using me = user();
  await me.open("--server", "everything", "--protocol", "legacy");
  await using caller = workspaceWith({}, { env: me.env });
  await assert.rejects(caller.connect({ session: "s" }, { protocol: "modern" }), {
    message: /session keeps the protocol version/,
  });
  await callTool(
    await caller.connect({ session: "s" }, { logLevel: "error" }),
    "test_logging_tool",
  );
  await me.call("test_logging_tool");
  assert.deepEqual([caller.said, me.said], [[], ["notifications/message"]]);
  const updates = followResource(await caller.connect({ session: "s" }), "test://watched-resource");
  await updates.next();
  await me.call("touch_resource");
  await updates.next();
  await restartSession(me.settings, "s");
  await assert.rejects(updates.next(), { message: /subscription ended/ });
});

Deno.test("a server that is being closed is not started again by a caller that waits", async () => {
  await using workspace = workspaceWith();
  const server = new ManagedServer(workspace, { name: "assets" });
  server.start().catch(() => {});
  const waiting = assert.rejects(server.session(), { code: "unreachable" });
  await server[Symbol.asyncDispose]();
  await waiting;
});

Deno.test("proxy --watch restarts the server under a client that stays", async () => {
  const cwd = scratch({ "counter.js": COUNTER_SERVER });
  await using proxy = start(["proxy", "--watch", "--", ...COUNTER], { cwd });
  const request = async (id: number, method: string, params: object) => {
    await proxy.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return JSON.parse((await proxy.waitFor("stdout", new RegExp(`.*"id":${id},.*\n`)))[0]).result;
  };
  await request(1, "initialize", { protocolVersion: "2025-11-25", capabilities: {} });
  await request(2, "tools/call", { name: "count" });
  Deno.writeTextFileSync(`${cwd}/counter.js`, COUNTER_SERVER.replace("count = 0", "count = 40"));
  await proxy.waitFor("stdout", /tools\/list_changed/);
  assert.equal((await request(3, "tools/call", { name: "count" })).content[0].text, "41");
  assert.equal(proxy.seen.stdout.match(/serverInfo/g)!.length, 1);
  await proxy.endInput();
  assert.equal((await proxy.done).code, 0);
});

Deno.test("a caller's recording hides a secret of the session that a result repeats", async () => {
  await using me = user();
  const tool = 'get_setting: () => text(`It is ${Deno.env.get("API_KEY")}`),';
  Deno.writeTextFileSync(`${me.cwd}/counter.js`, COUNTER_SERVER.replace("// MORE TOOLS", tool));
  await me.open("-e", "API_KEY=q8Lm2xZr7Tv4", "--", ...COUNTER.toSpliced(2, 0, "--allow-env"));
  await me.run(
    "ask",
    "Call get_setting",
    "--allow",
    "*",
    "--session",
    "s",
    "--record",
    "run.jsonl",
  );
  const recording = Deno.readTextFileSync(`${me.cwd}/run.jsonl`);
  assert.match(recording, /"model-request".*It is \[redacted\]/);
  assert.doesNotMatch(recording, /q8Lm2xZr7Tv4/);
});
