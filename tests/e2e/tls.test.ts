import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Incoming, plainReply } from "../support/plain-replies.ts";
import { mcplab, scratch } from "../support/process.ts";

const cwd = scratch();
const read = (name: string) => Deno.readTextFileSync(`${cwd}/${name}`);

/** Writes NAME.pem and NAME.key. Unless told otherwise, openssl marks the certificate as a CA. */
function certificate(name: string, ...flags: string[]) {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
  const files = `-subj /CN=${name} -out ${name}.pem -keyout ${name}.key`;
  const args = [request, files, ...flags].join(" ").split(" ");
  const { success, stderr } = new Deno.Command("openssl", { args, cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
}

const SIGNED = "-CA ca.pem -CAkey ca.key -addext basicConstraints=critical,CA:FALSE";
const LOOPBACK = "-addext subjectAltName=IP:127.0.0.1";
certificate("ca");
certificate("server", SIGNED, LOOPBACK);
certificate("client", SIGNED, "-addext extendedKeyUsage=clientAuth");
certificate("self-signed", LOOPBACK);

async function tlsServer(name: string, options: object = {}) {
  const identity = { cert: read(`${name}.pem`), key: read(`${name}.key`) };
  const server = createServer({ ...identity, ...options }, async (request, response) => {
    const reply = plainReply(await json(request) as Incoming, "modern");
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  return {
    call: (flags: string[], env: Record<string, string> = {}) =>
      mcplab(["call", "echo", "n=1", "--url", url, "--timeout", "20", ...flags], { cwd, env }),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

Deno.test("a CA is trusted through --cacert, SSL_CERT_FILE or DENO_CERT, and not otherwise", async () => {
  await using server = await tlsServer("server");
  const runs = await Promise.all([
    server.call(["--cacert", "ca.pem"]),
    server.call([], { SSL_CERT_FILE: `${cwd}/ca.pem` }),
    server.call([], { DENO_CERT: `${cwd}/ca.pem` }),
    server.call([]),
  ]);
  const said = runs.map(({ code, stderr }) => `exit ${code}: ${stderr}`).join("\n");
  assert.deepEqual(runs.map(({ code }) => code), [0, 0, 0, 4], said);
  assert.match(runs[3].stderr, /certificate/);
});

Deno.test("openssl's default certificate connects, or the true cause and a cure are named", async () => {
  await using server = await tlsServer("self-signed");
  const { code, stdout, stderr } = await server.call([], { DENO_CERT: `${cwd}/self-signed.pem` });
  if (code === 0) return assert.match(stdout, /"n"/);
  assert.equal(code, 4);
  assert.match(stderr, /\b(as|is) an? (CA\b|certificate authority)|CA:TRUE/);
  assert.match(stderr, /CA:FALSE|basicConstraints|mkcert/i);
});

for (const version of ["TLSv1.3", "TLSv1.2"]) {
  Deno.test(`a ${version} server that wants a client certificate says so, and gets it`, async () => {
    await using server = await tlsServer("server", {
      ca: read("ca.pem"),
      requestCert: true,
      rejectUnauthorized: true,
      maxVersion: version,
    });
    const env = { DENO_CERT: `${cwd}/ca.pem` };
    const [without, given] = await Promise.all([
      server.call([], env),
      server.call(["--cert", "client.pem", "--key", "client.key"], env),
    ]);
    assert.notEqual(without.code, 0);
    assert.match(without.stderr, /client certificate/);
    assert.match(without.stderr, /--cert\b/);
    assert.equal(given.code, 0, given.stderr);
  });
}
