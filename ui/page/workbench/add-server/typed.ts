import { signal } from "@preact/signals";
import { looksLikeUrl } from "../../../../system/urls.ts";

/** What was typed stays while the page is open. It is not stored, since it may hold secrets. */
export const typed = signal({
  line: "",
  headers: "",
  env: "",
  cwd: "",
  protocol: "",
  clientId: "",
  clientSecret: "",
  scope: "",
  oauthResource: "",
  oauthLenient: "",
});

export type Typed = typeof typed.value;

export function bound(name: keyof Typed): { value: string; onInput(event: Event): void } {
  return {
    value: typed.value[name],
    onInput: (event) =>
      typed.value = { ...typed.value, [name]: (event.currentTarget as HTMLInputElement).value },
  };
}

/** Which fields apply. The process reads the text itself. */
export function kindOf(line: string): "url" | "config" | "command" {
  if (/^\s*(?:[{[]|```|\/\/|"[^"\n]*"\s*:)/.test(line)) return "config";
  return looksLikeUrl(line.trimStart()) ? "url" : "command";
}
