import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { sleep } from "../../system/timers.ts";
import { scratch, start } from "../support/process.ts";

Deno.test("only the workbench's own page, with the secret, can use it", async () => {
  const cwd = scratch({ browser: '#!/bin/sh\nprintf %s "$1" > opening && mv opening opened' });
  Deno.chmodSync(`${cwd}/browser`, 0o755);
  await using ui = start(["ui", "--json", "--port", "0"], {
    cwd,
    env: { BROWSER: `${cwd}/browser` },
  });
  const { url } = JSON.parse((await ui.waitFor("stdout", /\{[^]*\}/))[0]);
  const { origin, hostname, port, hash } = new URL(url);
  const authorization = `Bearer ${hash.replace("#secret=", "")}`;
  assert.equal(hostname, "127.0.0.1");

  // Unlike fetch, this can send any Host.
  const send = (path: string, headers: Record<string, string>, method = "POST") =>
    new Promise<number>((resolve) =>
      request(
        origin + path,
        { method, headers, agent: false },
        (response) => resolve(response.resume().statusCode!),
      )
        .end(method === "POST" ? '{"line": "touch ran"}' : undefined)
    );
  const refused: [Record<string, string>, number][] = [
    [{}, 401],
    [{ authorization: `${authorization}0` }, 401],
    [{ cookie: `secret=${hash.slice(8)}` }, 401],
    [{ authorization, host: `rebound.example:${port}` }, 403],
    [{ authorization, origin: "https://site.example" }, 403],
    [{ authorization, origin: `http://127.0.0.1:${Number(port) + 1}` }, 403],
    [{ authorization, origin: "null" }, 403],
  ];
  for (const [headers, status] of refused) {
    assert.equal(await send("/api/connectTyped", headers), status, JSON.stringify(headers));
    assert.equal(await send("/api/state", headers, "GET"), status);
  }
  assert.equal(await send(`/api/connectTyped?secret=${hash.slice(8)}`, {}), 401);
  assert.equal(await send("/api/constructor", { authorization }), 404);
  assert.equal(await send("/api/run", { authorization }), 400);
  assert.equal(await send("/deno.json", {}, "GET"), 404);
  assert.ok(!existsSync(`${cwd}/ran`));
  assert.equal(await send("/api/connectTyped", { authorization, origin }), 200);
  while (!existsSync(`${cwd}/ran`) || !existsSync(`${cwd}/opened`)) await sleep(10);

  const page = await fetch(origin);
  assert.match(
    page.headers.get("content-security-policy")!,
    /^default-src 'none'; script-src 'self';/,
  );
  assert.equal(page.headers.get("set-cookie"), null);
  assert.ok(!(await page.text()).includes(hash.slice(8)));

  // Other users can read the browser's command line.
  const ticket = Deno.readTextFileSync(`${cwd}/opened`).replace(`${origin}/#ticket=`, "");
  const asTicket = { authorization: `Bearer ${ticket}` };
  assert.equal(await send("/api/listOffers", asTicket), 401);
  const exchanged = await fetch(`${origin}/ticket`, { method: "POST", headers: asTicket });
  assert.equal(`Bearer ${(await exchanged.json()).value}`, authorization);
  assert.equal(await send("/ticket", asTicket), 401);
});
