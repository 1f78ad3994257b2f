/** The TLS files and the HTTP proxy that connections use. Neither is ever taken from `.env`. */
import { usage } from "../../failure.ts";
import { isFile } from "../../system/file-info.ts";
import { readTextFile } from "../../system/text-file.ts";
import { isLoopback } from "../../system/urls.ts";
import type { NetworkOptions } from "../../transport/network.ts";
import type { TlsFiles } from "./server-spec.ts";
import type { Settings } from "../settings.ts";

function isInRange(address: string, range: string): boolean {
  const [base = "", bits] = range.split("/");
  const { BlockList, isIP } = process.getBuiltinModule("node:net");
  if (!isIP(address) || isIP(address) !== isIP(base)) return false;
  const [list, family] = [new BlockList(), isIP(base) === 6 ? "ipv6" : "ipv4"] as const;
  list.addSubnet(base, Math.min(Number(bits) || 0, family === "ipv6" ? 128 : 32), family);
  return list.check(address, family);
}

/** The host and port of the proxy that Deno takes for `address`, by the usual variables. */
function proxyFor(address: string, { shell }: Settings): string | undefined {
  const variable = (name: string): string | undefined => shell[name.toUpperCase()] || shell[name];
  const url = new URL(address);
  const proxy = variable(`${url.protocol.slice(0, -1)}_proxy`) || variable("all_proxy");
  const host = url.hostname.replace(/^\[(.*)\]$/, "$1");
  const isExempt = (entry: string): boolean =>
    entry === "*" || `.${host}`.endsWith(entry.toLowerCase().replace(/^\.?/, ".")) ||
    entry.includes("/") && isInRange(host, entry);
  if (!proxy || isLoopback(host) || variable("no_proxy")?.split(/[\s,]+/).some(isExempt)) return;
  return URL.parse(proxy.includes("://") ? proxy : `http://${proxy}`)?.host;
}

function readPem(path: string, kind: string): string {
  const text = readTextFile(path);
  if (new RegExp(`-----BEGIN (?:RSA |EC )?${kind}-----`).test(text)) return text;
  throw usage(
    `${path} holds no PEM ${kind.toLowerCase()}.`,
    "Give a PEM file without a passphrase.",
  );
}

export function networkOptions(
  settings: Settings,
  { cacert, cert, key }: TlsFiles = {},
): NetworkOptions {
  if (key && !cert) {
    throw usage("--key is given without --cert.", "Name the key's certificate too.");
  }
  const { SSL_CERT_FILE: bundle = "" } = settings.shell;
  const caCerts = [
    ...cacert ? [readPem(cacert, "CERTIFICATE")] : [],
    ...bundle && isFile(bundle) ? [Deno.readTextFileSync(bundle)] : [],
  ];
  // One file may hold both the certificate and its key.
  const identity = cert &&
    { cert: readPem(cert, "CERTIFICATE"), key: readPem(key ?? cert, "PRIVATE KEY") };
  return { tls: { caCerts, ...identity }, proxyFor: (url) => proxyFor(url, settings) };
}
