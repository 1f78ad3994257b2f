import type { HostedResource, ResourceRead } from "./hosted-resource.ts";

/** Two spellings of one URI come out the same, as they do in the SDK. */
export function normalUri(uri: string): string {
  return URL.parse(uri)?.href ?? uri;
}

/** The declared resources of a server. A fixed URI comes before any template. */
export class ResourceTable {
  /** By normal URI. */
  readonly fixed = new Map<string, HostedResource>();
  readonly templates: HostedResource[] = [];
  /** The normal URIs that a `setup` registers. */
  readonly reserved = new Set<string>();

  get size(): number {
    return this.fixed.size + this.templates.length;
  }

  add(resource: HostedResource): void {
    if (resource.isTemplate) this.templates.push(resource);
    else this.fixed.set(normalUri(resource.definition.uri), resource);
  }

  find(uri: string): ResourceRead | undefined {
    const href = this.fixed.has(uri) ? uri : URL.parse(uri)?.href;
    if (href === undefined || this.reserved.has(href)) return undefined;
    const fixed = this.fixed.get(href);
    if (fixed) return fixed.readingAt(fixed.definition.uri);
    for (const template of this.templates) {
      const variables = template.pattern.match(href);
      if (variables) return template.readingAt(href, variables);
    }
  }
}
