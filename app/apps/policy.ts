/** The Content Security Policy of an MCP App, made only of the domains that its resource declares. */
import { DOMAIN_LISTS, isAppDomain } from "../../protocol/apps.ts";
import { asText, isObject } from "../../protocol/json.ts";
import { oneLine } from "../../report/text.ts";
import { isLoopback } from "../../system/urls.ts";
import type { AppProblem } from "../../trace/event.ts";

const MAX_APP_DOMAINS = 100;

export type AppDomains = Record<typeof DOMAIN_LISTS[number], string[]>;

function coversPort(domain: string, ports: number[]): boolean {
  const [, scheme, host, port] = /^(\w+):\/\/(\[.*?\]|[^/:]+)(?::(\d+|\*))?/.exec(domain)!;
  // A name may be resolved to this machine too, so the host of a named port does not matter.
  if (port !== undefined && port !== "*") return ports.includes(Number(port));
  if (!isLoopback(host!.replace("*.", "")) && !/[\d\]]$/.test(host!)) return false;
  return port === "*" || ports.includes(/^(?:https|wss)$/i.test(scheme!) ? 443 : 80);
}

/** What of `csp` is allowed, and why the rest is not. No domain may cover one of `ownPorts`. */
export function allowedDomains(
  csp: unknown,
  ownPorts: number[],
): { domains: AppDomains; problems: AppProblem[] } {
  const problems: AppProblem[] = [];
  function allowedOf(list: string): string[] {
    const declared = [(isObject(csp) ? csp[list] : undefined) ?? []].flat();
    if (declared.length > MAX_APP_DOMAINS) {
      problems.push({ text: `Only the first ${MAX_APP_DOMAINS} of ${list} are allowed.` });
    }
    return declared.slice(0, MAX_APP_DOMAINS).filter((domain): domain is string => {
      if (isAppDomain(domain) && !coversPort(domain, ownPorts)) return true;
      const start = `"${oneLine(asText(domain), 200)}" in ${list} is left out, since it`;
      problems.push(
        isAppDomain(domain)
          ? { text: `${start} could be the workbench's own address.`, hint: "Name another port." }
          : { text: `${start} is not an origin.`, hint: "Write it like https://api.example.com." },
      );
      return false;
    });
  }
  const domains = Object.fromEntries(DOMAIN_LISTS.map((list) => [list, allowedOf(list)]));
  return { domains: domains as AppDomains, problems };
}

/** The specification's default policy, with the domains added. */
export function appPolicy(domains: AppDomains): string {
  const { connectDomains, resourceDomains, frameDomains, baseUriDomains } = domains;
  return Object.entries({
    "default-src": [],
    "script-src": ["'unsafe-inline'", "'report-sample'", ...resourceDomains],
    "style-src": ["'unsafe-inline'", ...resourceDomains],
    "img-src": ["data:", ...resourceDomains],
    "media-src": ["data:", ...resourceDomains],
    "font-src": resourceDomains,
    "connect-src": connectDomains,
    "frame-src": frameDomains,
    "base-uri": ["'self'", ...baseUriDomains],
    "object-src": [],
    "form-action": [],
  }).map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`).join("; ");
}
