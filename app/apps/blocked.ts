/** Says what an app's policy blocked, and what would allow it. */
import type { AppProblem } from "../../trace/event.ts";

const KINDS: Record<string, [noun: string, list?: string]> = {
  connect: ["a request to", "connectDomains"],
  script: ["a script from", "resourceDomains"],
  style: ["a style sheet from", "resourceDomains"],
  img: ["an image from", "resourceDomains"],
  font: ["a font from", "resourceDomains"],
  media: ["audio or video from", "resourceDomains"],
  frame: ["a frame from", "frameDomains"],
  base: ["a base URI at", "baseUriDomains"],
  form: ["a form that is sent to"],
  worker: ["a worker from"],
};
const NO_DECLARATION = "No declaration allows this.";

/** In the browser's words. `sample` is the start of the code that was to be evaluated. */
export interface Blocked {
  directive: string;
  blocked: string;
  sample?: string;
}

/** Gives nothing for an empty function, with which libraries such as zod ask whether eval works. */
export function blockedProblem(
  { directive, blocked, sample = "" }: Blocked,
  origins: { host: string; sandbox: string },
): AppProblem | undefined {
  if (blocked === "eval" && !/\w/.test(sample.replace("function anonymous", ""))) return undefined;
  if (blocked === "eval" || blocked === "wasm-eval") {
    const what = blocked === "eval" ? "eval() or new Function()" : "WebAssembly";
    return { text: `The policy blocked ${what}.`, hint: NO_DECLARATION };
  }
  const name = directive.split("-")[0]!;
  const [noun, list] = Object.hasOwn(KINDS, name) ? KINDS[name]! : ["content from"];
  const url = URL.parse(blocked);
  if (!url || !/^(?:http|ws)s?:$/.test(url.protocol)) {
    const place = blocked ? `a ${blocked.split(":")[0]}: URL` : "another address";
    return { text: `The policy blocked ${noun} ${place}.`, hint: NO_DECLARATION };
  }
  if (url.origin === origins.sandbox) {
    return {
      text: `The policy blocked ${noun} ${url.pathname}.`,
      hint:
        "An app has no files beside it. Put this into its HTML, or load it from a declared origin.",
    };
  }
  const text = `The policy blocked ${noun} ${url.origin}.`;
  if (!list || url.origin === origins.host) return { text, hint: NO_DECLARATION };
  return {
    text,
    hint: "To allow it, declare this in the resource's _meta.ui:",
    declaration: `"csp": { "${list}": [${JSON.stringify(url.origin)}] }`,
  };
}
