/** The right way to name a server that was given in a wrong form. */
import { shellWord } from "../../report/text.ts";
import { looksLikeUrl } from "../../system/urls.ts";
import { Secrets } from "../../trace/secrets.ts";
import { isModule, isRecording } from "./server-names.ts";

const RUNNER =
  /^(?:.*[/\\])?(?:python[\d.]*|py|uvx?|pipx|fastmcp|node|npx|pnpm|tsx|deno|bunx?|docker|podman|go|cargo|java|dotnet|ruby|php|bash|sh)(?:\.exe)?$/;
const RUNNERS_BY_ENDING = new Map([
  ["py", ["python"]],
  ["rb", ["ruby"]],
  ["php", ["php"]],
  ["sh", ["sh"]],
  ["go", ["go", "run"]],
  ["jar", ["java", "-jar"]],
  ["dll", ["dotnet"]],
]);

function commandAdvice(command: string[]): string {
  const words = new Secrets().redactCommand(command).map(shellWord);
  return `A server's command goes last, after --: -- ${words.join(" ")}`;
}

/** For words that stand where a name or an argument should. Gives nothing if they name no server. */
export function targetAdvice([first = "", ...rest]: string[]): string | undefined {
  if (looksLikeUrl(first)) {
    return "A server's address is given with --url.";
  }
  if (/^[\w.[\]-]+:?=|:\/\//.test(first)) return undefined;
  if (RUNNER.test(first)) return commandAdvice([first, ...rest]);
  const words = first.trim().split(/\s+/);
  if (words.length > 1 && RUNNER.test(words[0]!)) return commandAdvice([...words, ...rest]);
  const ending = /\.(\w+)$/.exec(first)?.[1] ?? "";
  const runner = RUNNERS_BY_ENDING.get(ending);
  if (runner) return commandAdvice([...runner, first, ...rest]);
  const file = shellWord(first);
  if (isRecording(first)) return `A recording is given with --server ${file}.`;
  if (isModule(first)) {
    return `A module is given with --server ${file}. ${commandAdvice(["node", first, ...rest])}`;
  }
  if (/^(?:jsonc?|toml)$/.test(ending)) {
    return `A config file is given with --config ${file} --server NAME.`;
  }
  return /^\.{0,2}[/\\]/.test(first) ? commandAdvice([first, ...rest]) : undefined;
}
