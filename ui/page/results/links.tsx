import type { ComponentChildren, VNode } from "preact";

/** The only addresses that outside text may link to. */
export function isWebLink(address: string): boolean {
  return /^(?:https?:\/\/|mailto:)/i.test(address) && URL.canParse(address);
}

export function WebLink({ href, children }: { href: string; children: ComponentChildren }): VNode {
  return <a href={href} title={href} target="_blank" rel="noopener noreferrer">{children}</a>;
}
