/** Finds the secrets that people write into a command line or a URL. */
import type { Secrets } from "./secrets.ts";

const FILE_PATH = /^(?:[.~]*[/\\]|[a-z]:[/\\])\S*$/i;
const KEY_PREFIX = /^(?:[sprx]k[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|sbp_|hf_|ntn_)/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Unlike a package's name, a key has a long stretch of digits and letters, or of both cases. */
function looksLikeKey(word: string): boolean {
  return KEY_PREFIX.test(word) || UUID.test(word) ||
    word.split(/[^a-z\d]/i).some((run) =>
      run.length >= 12 && ((run.match(/\d/g)?.length ?? 0) >= 2 || /(?:[A-Z].*?){6}/.test(run))
    );
}

/** Looks inside each word too: it may be a URL, a header, JSON or a shell's command line. */
export function learnSecrets(words: string[], secrets: Secrets): void {
  secrets.addCommand(words);
  words.forEach((word, index) => {
    if (FILE_PATH.test(word)) return;
    secrets.addCommand(word.split(/[\s;&"']+/));
    const isHeader = /^(?:-H|--headers?)$/.test(words[index - 1] ?? "");
    if (isHeader) secrets.add(word.replace(/^[\w-]+[:=]\s*/, ""));
    for (
      const [, credential] of word.matchAll(
        /(?:\b(?:Bearer|Basic) |:\/\/(?=[^\s/:]+@))([^\s"'@]+)/g,
      )
    ) {
      secrets.add(credential!);
    }
    for (const [, name, value] of word.matchAll(/"([\w-]+)"\s*:\s*"([^"]+)"/g)) {
      secrets.addNamed(name!, value!);
    }
    for (const piece of word.replace(/:\/\/[^/]*/g, " ").split(/[^\w.+~-]+/)) {
      if (looksLikeKey(piece)) secrets.add(piece);
    }
  });
}
