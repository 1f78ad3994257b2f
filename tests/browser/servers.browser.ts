import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { Page, Request } from "playwright-core";
import { COUNTER, COUNTER_SERVER } from "../support/counter-server.ts";
import { oauthStandIn } from "../support/oauth-stand-in.ts";
import { stdioServer } from "../support/scripted-server.ts";
import { mcplab, scratch } from "../support/process.ts";
import {
  assertAccessible,
  browserTest,
  closeBrowser,
  newPage,
  openWorkbench,
} from "./workbench.ts";

Deno.test.afterAll(closeBrowser);

/** Gives what ends the watch, with the text of every response until then. */
function watchBodies(page: Page) {
  const bodies: Promise<string>[] = [];
  const add = (request: Request) => bodies.push(request.response().then((one) => one!.text()));
  page.on("requestfinished", add);
  return async () => {
    page.off("requestfinished", add);
    return (await Promise.all(bodies)).join();
  };
}

browserTest(
  "a server is mended by saving, and a reload or a second tab loses nothing",
  async () => {
    const cwd = scratch({ "counter.js": `throw new Error("<b>half written</b>");` });
    await using ui = await openWorkbench(["--", ...COUNTER], { cwd });
    const { page, result } = ui;
    await page.getByRole("alert").getByText("<b>half written</b>").waitFor();
    await assertAccessible(page);
    Deno.writeTextFileSync(`${cwd}/counter.js`, COUNTER_SERVER);
    await ui.choose("count");
    await ui.run();
    await result.getByText("1", { exact: true }).waitFor();

    await page.reload();
    await result.getByText("1", { exact: true }).waitFor();
    assert.doesNotMatch(page.url(), /secret/);
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await tab.getByRole("button", { name: "Run", exact: true }).click();
    await result.getByText("2", { exact: true }).waitFor();
    await tab.close();

    Deno.writeTextFileSync(`${cwd}/counter.js`, COUNTER_SERVER.replace("pid:", "process_id:"));
    const changes = page.getByRole("status").filter({ hasText: "A source file changed" });
    await changes.getByText("tool process_id", { exact: true }).waitFor();
    assert.match(await changes.innerText(), /breaking\s+tool pid/);

    // By keyboard alone, through the palette and then through the search.
    await page.keyboard.press("Control+k");
    await page.keyboard.type("fail");
    await assertAccessible(page);
    await page.keyboard.press("Enter");
    await page.locator("form.item :focus").waitFor();
    await page.keyboard.press("Control+Enter");
    await result.getByText("KeyError: x").waitFor();
    await page.getByLabel("Search the catalog").fill("die");
    await page.keyboard.press("Enter");
    await page.locator("form.item :focus").waitFor();
    await page.keyboard.press("Control+Enter");
    await page.getByRole("button", { name: "Connect again" }).waitFor();
    assert.match(await page.getByRole("alert").first().innerText(), /status 7[^]*out of cheese/);
    await assertAccessible(page);

    const stranger = await newPage(new URL(ui.url).origin);
    await stranger.page.getByText("does not have the secret").waitFor();
    await stranger.context.close();
    ui.process.kill();
    await page.getByText("mcplab is no longer running.").first().waitFor();
    await page.getByRole("tab", { name: "Tests" }).click();
    await page.getByText("This part of the page could not be loaded.").waitFor();
    await page.getByRole("button", { name: "Add a server" }).click();
    await page.getByRole("dialog").getByText("could not be loaded").waitFor();
  },
);

browserTest(
  "servers come from a command, a config, pasted text and a session, and only at a click",
  async () => {
    const TOKEN = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    const [program, ...args] = COUNTER;
    const entry = { command: program, args };
    const mcpServers = {
      project: { ...entry, env: { TOKEN: "${GITHUB_TOKEN}" } },
      unwanted: { command: "touch", args: ["ran"] },
    };
    const counter = COUNTER_SERVER.replace(
      "// MORE TOOLS",
      'token: () => text("It is " + Deno.env.get("TOKEN")),',
    );
    args.splice(1, 0, "--allow-env");
    const cwd = scratch({ "counter.js": counter, ".mcp.json": JSON.stringify({ mcpServers }) });
    const user = { cwd, env: { HOME: scratch(), GITHUB_TOKEN: TOKEN } };
    await mcplab(["session", "open", "held", "--", ...COUNTER], user);
    await using _held = {
      [Symbol.asyncDispose]: async () => void await mcplab(["session", "close", "held"], user),
    };
    await using ui = await openWorkbench(["assets"], user);
    const { page } = ui;
    const bodies = watchBodies(page);
    const dialog = page.getByRole("dialog");
    const line = dialog.getByLabel("A URL, a command or a pasted config");
    const add = () => page.getByRole("button", { name: "Add a server" }).click();
    const connected = (name: string) =>
      page.getByRole("navigation", { name: "Servers" }).getByRole("button", {
        name: `connected ${name}`,
        exact: true,
      }).waitFor();

    await add();
    await line.fill("no-such-program counter.js");
    await line.press("Enter");
    await dialog.getByText("Cannot start no-such-program: command not found.").waitFor();
    assert.equal(await line.inputValue(), "no-such-program counter.js");
    await assertAccessible(page);
    await line.fill(COUNTER.join(" "));
    await line.press("Enter");
    await connected("counter");

    await add();
    await dialog.getByRole("button", { name: /^held/ }).click();
    await connected("held");

    await add();
    await line.fill(`"pasted": ${JSON.stringify(entry)}`);
    await line.press("Enter");
    await dialog.getByRole("button", { name: /^pasted/ }).click();
    await connected("pasted");

    await add();
    await dialog.getByRole("button", { name: /^project/ }).click();
    await dialog.getByRole("form", { name: /needs your consent/ }).getByRole("button", {
      name: /Allow/,
    }).click();
    await connected("project");
    await ui.choose("token");
    await ui.run();
    await ui.result.getByText("It is [redacted]").waitFor();
    assert.ok(!(await bodies()).includes(TOKEN));
    assert.ok(!existsSync(`${cwd}/ran`));
    assert.equal(
      await page.getByRole("navigation", { name: "Servers" }).getByRole("button").count(),
      5,
    );
  },
);

browserTest(
  "the keys are listed, and a slow call's result comes into sight below a long form",
  async () => {
    const properties = Object.fromEntries(
      Array.from({ length: 20 }, (_, at) => [`f${at}`, { type: "string" }]),
    );
    await using ui = await openWorkbench([
      "--",
      ...stdioServer({
        "tools/list": { tools: [{ name: "long", inputSchema: { type: "object", properties } }] },
        "tools/call":
          `(_, io) => io.sleep(1100).then(() => ({ content: [{ type: "text", text: "At last" }] }))`,
      }),
    ], { cwd: scratch() });
    const { page } = ui;
    await page.getByRole("option").first().waitFor();
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keys" }).getByText("Go to anything").waitFor();
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await ui.call("long");
    const text = await ui.result.getByText("At last").elementHandle();
    await page.waitForFunction((one) => one!.getBoundingClientRect().bottom <= innerHeight, text);
  },
);

browserTest("a sign-in shows its steps, and its tokens stay in the process", async () => {
  await using server = oauthStandIn();
  await using ui = await openWorkbench([server.url]);
  const { page } = ui;
  const bodies = watchBodies(page);
  const steps = page.getByRole("list", { name: "Steps of the sign-in" });
  await steps.getByText("registration", { exact: true }).waitFor();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Open the sign-in page" }).click();
  await page.getByRole("option").first().waitFor();
  await page.getByText("Steps of the last sign-in").click();
  await steps.getByText("token", { exact: true }).click();
  const seen = [await page.content(), await bodies()].join();
  assert.ok(server.secrets.length > 2);
  assert.deepEqual(server.secrets.filter((secret) => seen.includes(secret)), []);
});
