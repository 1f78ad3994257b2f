import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { UntimedEvent } from "../../trace/event.ts";
import { cutBetweenWords, Secrets } from "../../trace/secrets.ts";

const message = (value: unknown): UntimedEvent => ({
  type: "message",
  server: "s",
  from: "server",
  message: value,
});
const request = (fields: object): UntimedEvent => ({
  type: "http-request",
  server: "s",
  exchange: 1,
  method: "POST",
  url: "http://a/",
  headers: {},
  ...fields,
});

Deno.test("a known secret appears nowhere, however it is embedded", async () => {
  const secret = fc.string({ unit: "grapheme-ascii", minLength: 6 }).map((text) => `Zq${text}7X`);
  await fc.assert(
    fc.property(secret, fc.string(), (value, around) => {
      const secrets = new Secrets();
      secrets.addNamed("API_KEY", value);
      const events: UntimedEvent[] = [
        message({
          a: [{ text: around + value + around }],
          json: JSON.stringify({ value }),
          [value]: 1,
        }),
        request({
          url: `http://a/?q=${encodeURIComponent(value)}`,
          headers: { "x-other": value },
          body: value,
        }),
        { type: "stderr", server: "s", text: `${around}${value}` },
        { type: "spawn", server: "s", command: ["run", `--k=${value}`], pid: 1 },
      ];
      for (const event of events) {
        assert.doesNotMatch(JSON.stringify(secrets.redactEvent(event)), /Zq.{6,}7X/);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});

Deno.test("a secret that nobody announced is known by its place", () => {
  for (
    const event of [
      request({ headers: { authorization: "Bearer hunter22" } }),
      request({ headers: { "x-api-key": "hunter22" } }),
      request({ headers: { cookie: "sid=hunter22" } }),
      request({ url: "https://me:hunter22@a/mcp" }),
      request({ url: "https://a/mcp?x=1&api_key=hunter22" }),
      request({ body: "grant_type=authorization_code&code=hunter22&code_verifier=hunter22" }),
      request({ body: '{"access_token": "hunter22", "refresh_token":"hunter22"}' }),
      message({ text: "it is hunter22", structured: { db: { password: "hunter22" } } }),
      message({ arguments: '{"api_key":"hunter22"}' }),
      {
        type: "http-error",
        server: "s",
        exchange: 1,
        error: "error for url (https://a/?token=hunter22)",
      } as const,
    ]
  ) assert.doesNotMatch(JSON.stringify(new Secrets().redactEvent(event)), /hunter22/);
});

Deno.test("ordinary values are left alone", () => {
  const secrets = new Secrets();
  secrets.addNamed("MODE", "production");
  secrets.addNamed("USE_AUTH", "true");
  secrets.addNamed("MAX_TOKENS", "4096");
  secrets.addCommand(["server", "--key-file", "--root", "/srv/data"]);
  const event = message({
    text: "production /srv/data true 4096 https://a/?page=2",
    progressToken: "p-1234",
    key: "colour",
    schema: { properties: { password: { type: "string" } } },
  });
  assert.deepEqual(secrets.redactEvent(event), event);
});

Deno.test("a password that is a word of the protocol does not break the message", () => {
  const secrets = new Secrets();
  secrets.redactValue({ password: "text" });
  secrets.redactValue({ password: "call" });
  secrets.add("server");
  const event = message({
    jsonrpc: "2.0",
    method: "tools/call",
    params: { content: [{ type: "text", text: "hi" }] },
  });
  assert.deepEqual(secrets.redactEvent(event), event);
});

Deno.test("shortening never leaves the first half of a secret", () => {
  const text = 'The key "sk-abcdefghijklmnop" is wrong';
  for (let length = 1; length < text.length; length++) {
    assert.doesNotMatch(cutBetweenWords(text, length).replace("sk-abcdefghijklmnop", ""), /sk-/);
  }
});

Deno.test("a header of any name stays hidden where a server echoes it", () => {
  const secrets = new Secrets();
  secrets.addHeader("x-gate", "open-sesame-now");
  secrets.addHeader("x-region", "eu-west-1");
  secrets.addHeader("accept", "application/json");
  assert.equal(
    secrets.redactText("open-sesame-now eu-west-1 application/json"),
    "[redacted] eu-west-1 application/json",
  );
});

Deno.test("a credential in a header is hidden though its name begins as the protocol's do", () => {
  const headers = { "mcp-api-key": "green-door", "mcp-name": "find_user" };
  const event = {
    type: "http-request",
    server: "s",
    exchange: 1,
    method: "POST",
    url: "/",
    headers,
  } as const;
  assert.deepEqual(new Secrets().redactEvent(event), {
    ...event,
    headers: { ...headers, "mcp-api-key": "[redacted]" },
  });
});
