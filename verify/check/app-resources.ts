/** Reads each tool's app, as a host would before it shows one. */
import { Parser } from "htmlparser2";
import { appUriOf, uiMetaOf } from "../../client/apps.ts";
import type { Listings } from "../../client/catalog.ts";
import { APP_MIME_TYPE, APP_SCHEME } from "../../protocol/apps.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { shown } from "../../schema/keywords.ts";
import { resourceAppFindings } from "./app-rules.ts";
import type { CheckedServer } from "./checked-server.ts";
import { MILD } from "./rules.ts";

const LOADING_TAGS = /^(?:script|img|audio|video|source|iframe)$/;

/** Whether a source of a Content Security Policy allows a URL. */
function allows(source: unknown, { protocol, hostname, port, pathname }: URL): boolean {
  const [, scheme = protocol, host = "*", allowedPort = "", path = "/"] =
    /^([a-z]+:(?=\/\/|$))?(?:\/\/)?([^/:]+)?(?::(\d+|\*))?(\/.*)?$/i.exec(String(source)) ?? [, ""];
  const pattern = host.toLowerCase();
  return (scheme.toLowerCase() === protocol || scheme === "http:") &&
    (pattern.startsWith("*") ? hostname.endsWith(pattern.slice(1)) : hostname === pattern) &&
    [port, "*", ...port ? [] : ["80", "443"]].includes(allowedPort) &&
    (path.endsWith("/") ? pathname.startsWith(path) : pathname === path);
}

/** What the page's tags load from an origin that is not declared. What its scripts load cannot be seen. */
function undeclared(html: string, csp: JsonObject): Set<string> {
  const found = new Set<string>();
  new Parser({
    onopentag(tag, { src, href, rel = "" }): void {
      const address = LOADING_TAGS.test(tag)
        ? src
        : tag === "link" && /\bstylesheet\b/i.test(rel)
        ? href
        : undefined;
      const url = URL.parse(address?.replace(/^\/\//, "https://") ?? "");
      if (!url || !/^https?:$/.test(url.protocol)) return;
      const list = tag === "iframe" ? "frameDomains" : "resourceDomains";
      if ([csp[list] ?? []].flat().some((source) => allows(source, url))) return;
      found.add(`It loads from ${url.origin}, which its ${list} does not allow.`);
    },
  }).end(html);
  return found;
}

function htmlOf({ text, blob }: JsonObject): string {
  if (typeof text === "string") return text;
  try {
    return atob(String(blob ?? ""));
  } catch {
    return "";
  }
}

function checkContent(
  server: CheckedServer,
  subject: string,
  content: JsonObject,
  listed: JsonObject,
): void {
  const broken = (message: string, unusual = {}): void =>
    server.report("broken-app", subject, message, unusual);
  if (content.mimeType !== APP_MIME_TYPE) {
    broken(
      `Its content has the MIME type ${shown(content.mimeType ?? null)}, not "${APP_MIME_TYPE}".`,
    );
  } else if (listed.mimeType !== undefined && listed.mimeType !== APP_MIME_TYPE) {
    broken(
      `It is listed with the MIME type ${shown(listed.mimeType)}, not "${APP_MIME_TYPE}".`,
      MILD,
    );
  }
  const html = htmlOf(content);
  if (!/<[a-z!]/i.test(html)) broken("Its content is no HTML document.");
  for (const item of [content, listed]) server.findings.push(...resourceAppFindings(item, subject));
  const csp = uiMetaOf(content).csp ?? uiMetaOf(listed).csp;
  for (const message of undeclared(html, isObject(csp) ? csp : {})) {
    server.report("undeclared-app-domain", subject, message);
  }
}

export async function checkApps(
  server: CheckedServer,
  { tools = [], resources = [] }: Partial<Listings>,
): Promise<void> {
  const listed = new Map(resources.map((resource) => [resource.uri, resource]));
  for (const [uri, [tool]] of Map.groupBy(tools, appUriOf)) {
    if (!uri?.startsWith(APP_SCHEME)) continue;
    const subject = `resource ${uri}`;
    // An app need not be listed, so only a read shows whether it exists.
    const reply = await server.request("resources/read", { uri }, server.promisedMs, subject);
    if (reply.kind === "result") {
      const [content] = [reply.result.contents].flat();
      checkContent(server, subject, isObject(content) ? content : {}, listed.get(uri) ?? {});
    } else if (reply.kind !== "inconclusive") {
      server.report(
        "broken-app",
        subject,
        `It is the app of the tool ${tool!.name}, but reading it got ${reply.text}`,
      );
      if (reply.kind === "silent") return;
    } else if (reply.failure) {
      server.report("not-checked", subject, `It could not be read. ${reply.text}`);
    }
  }
}
