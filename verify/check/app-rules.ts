/** The rules of MCP Apps that a catalog shows by itself. */
import { appUriOf, uiMetaOf, visibilityOf } from "../../client/apps.ts";
import type { ToolInfo } from "../../client/catalog.ts";
import {
  APP_PERMISSIONS,
  APP_SCHEME,
  APP_URI_KEY,
  AUDIENCES,
  DOMAIN_LISTS,
  isAppDomain,
} from "../../protocol/apps.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { shown } from "../../schema/keywords.ts";
import type { Finding } from "../finding.ts";
import { finding, MILD } from "./rules.ts";

const CSP_FIELDS: string[] = [...DOMAIN_LISTS, "wasmUnsafeEval"];

function* visibilityFindings(
  tool: ToolInfo,
  subject: string,
  hasApps: boolean,
): Generator<Finding> {
  const { visibility } = uiMetaOf(tool);
  if (visibility === undefined) return;
  if (!Array.isArray(visibility) || visibility.some((value) => !AUDIENCES.includes(value))) {
    const message = `Its visibility is ${shown(visibility)}, not a list of "model" and "app".`;
    yield finding("invalid-app-meta", subject, message);
  } else if (visibility.length === 0) {
    yield finding("unreachable-tool", subject, "Its visibility is empty, so nothing may call it.");
  } else if (!hasApps && !visibilityOf(tool).includes("model")) {
    yield finding("unreachable-tool", subject, "Only an app may call it, and no tool has an app.");
  }
}

/** `hasApps` says whether any tool of the server has one. */
export function* toolAppFindings(tool: ToolInfo, hasApps: boolean): Generator<Finding> {
  const subject = `tool ${tool.name}`;
  const { ui, [APP_URI_KEY]: flat } = isObject(tool._meta) ? tool._meta : {} as JsonObject;
  const invalid = (message: string, unusual = {}): Finding =>
    finding("invalid-app-meta", subject, message, unusual);
  if (ui !== undefined && !isObject(ui)) {
    yield invalid(`Its _meta.ui is ${shown(ui)}, not an object.`);
  }
  const meta = uiMetaOf(tool);
  const uri = meta.resourceUri ?? flat;
  if (uri !== undefined && !appUriOf(tool)?.startsWith(APP_SCHEME)) {
    yield invalid(`Its app is ${shown(uri)}, not a URI that starts with ${APP_SCHEME}.`);
  }
  // The official helper writes both keys, for older hosts.
  if (flat !== undefined && flat !== meta.resourceUri) {
    const message = meta.resourceUri === undefined
      ? `It names its app only under the deprecated key "${APP_URI_KEY}".`
      : `Its deprecated key "${APP_URI_KEY}" names another app than _meta.ui.resourceUri.`;
    yield finding("deprecated-app-key", subject, message);
  }
  for (const field of ["csp", "permissions"].filter((field) => field in meta)) {
    yield invalid(`It has _meta.ui.${field}, which hosts read only from the app's resource.`, MILD);
  }
  yield* visibilityFindings(tool, subject, hasApps);
}

/** For a listed resource, or the content that was read. */
export function* resourceAppFindings(item: JsonObject, subject: string): Generator<Finding> {
  const invalid = (message: string, unusual = {}): Finding =>
    finding("invalid-app-meta", subject, message, unusual);
  const { csp = {}, permissions = {}, domain = "", prefersBorder = false } = uiMetaOf(item);
  const forms = [
    ["csp", csp, isObject(csp), "an object"],
    [
      "permissions",
      permissions,
      isObject(permissions) && Object.values(permissions).every(isObject),
      'an object such as {"camera": {}}',
    ],
    ["domain", domain, typeof domain === "string", "a string"],
    ["prefersBorder", prefersBorder, typeof prefersBorder === "boolean", "true or false"],
  ] as const;
  for (const [field, value, holds, form] of forms) {
    if (!holds) yield invalid(`Its _meta.ui.${field} is ${shown(value)}, not ${form}.`);
  }
  for (
    const [field, value, known] of [["csp", csp, CSP_FIELDS], [
      "permissions",
      permissions,
      APP_PERMISSIONS,
    ]] as const
  ) {
    for (const key of Object.keys(isObject(value) ? value : {})) {
      if (known.some((name) => name === key)) continue;
      yield invalid(
        `Hosts ignore ${shown(key)} in its ${field}. They know ${known.join(", ")}.`,
        MILD,
      );
    }
  }
  for (const list of DOMAIN_LISTS) {
    const domains = isObject(csp) ? csp[list] ?? [] : [];
    if (!Array.isArray(domains)) yield invalid(`Its ${list} is ${shown(domains)}, not a list.`);
    else {
      for (const domain of domains.filter((domain) => !isAppDomain(domain))) {
        // A bare host or scheme is still a source that a browser understands.
        const isSource = typeof domain === "string" && /^[^\s;,'"]+$/.test(domain);
        const message = `Its ${list} has ${
          shown(domain)
        }, not an origin such as "https://example.com".`;
        yield invalid(message, isSource ? MILD : {});
      }
    }
  }
}
