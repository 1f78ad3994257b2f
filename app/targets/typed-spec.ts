/** A server, its headers and its variables, as a person types them. */
import { usage } from "../../failure.ts";
import { HEADER_NAME } from "../../protocol/headers.ts";
import { looksLikeUrl } from "../../system/urls.ts";
import { isServerSource } from "./server-names.ts";
import type { ServerOptions, ServerSpec, Variables } from "./server-spec.ts";
import { splitWords } from "../shell/words.ts";

/** The later of two values for one name would replace the earlier in silence. */
export function refuseTwice(flag: string, names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw usage(`${flag} gives ${name} twice.`, "Keep one of them.");
    seen.add(name);
  }
}

export function parseHeaders(lines: string[] = []): Variables | undefined {
  if (lines.length === 0) return undefined;
  const headers = lines.map((line) => {
    const [, name = "", value = ""] = /^\s*([^:]*?)\s*:\s*(.*?)\s*$/s.exec(line) ?? [];
    // The line itself is not shown, because it is likely to hold a secret.
    if (!HEADER_NAME.test(name)) {
      throw usage("A header has no name.", "Write it as -H 'Name: value'.");
    }
    return [name, value] as const;
  });
  refuseTwice("-H", headers.map(([name]) => name.toLowerCase()));
  return Object.fromEntries(headers);
}

function parseVariable(word: string): [string, string | null] {
  const [, name, value = null] = /^([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (name === undefined) throw usage("A variable has no name.", "Write it as -e KEY=VALUE.");
  return [name, value];
}

export function parseVariables(words: string[]): ServerOptions["env"] {
  const variables = words.map(parseVariable);
  refuseTwice("-e", variables.map(([name]) => name));
  return Object.fromEntries(variables);
}

/** A URL, a name that `--server` takes without a config file, or a command with its variables in front. */
export function specOfLine(line: string, options: ServerOptions = {}): ServerSpec {
  if (looksLikeUrl(line.trim())) return { ...options, url: line.trim() };
  const { words, isOpen } = splitWords(line);
  if (isOpen) throw usage("A quote in the command is not closed.", "Close it.");
  const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  if (start < 0) {
    throw usage("No server is named.", "Give a URL, or a command such as: python server.py");
  }
  const operator = words.find((word) => /^(?:&&|\|\|?|;)$/.test(word));
  if (operator) {
    throw usage(
      `No shell runs the command, so ${operator} would be an argument.`,
      "Set the working folder separately, or write: sh -c 'COMMAND'",
    );
  }
  if (words.length === 1 && isServerSource(words[0]!)) return { ...options, name: words[0] };
  return {
    ...options,
    command: words.slice(start),
    env: { ...parseVariables(words.slice(0, start)), ...options.env },
  };
}
