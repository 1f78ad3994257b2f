/** The commands of earlier shells, in a file that only this user can read. */
import { messageOf } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { replaceFile } from "../../system/new-file.ts";
import { REDACTED, type Secrets } from "../../trace/secrets.ts";
import type { Scope } from "../scope.ts";

function holdsSecret(secrets: Secrets, words: string[]): boolean {
  const assigned = words.map((word) => {
    // The last name of a.b[0].password=… says what the value is.
    const [, name = "", value = word] = /^(?:[^=]*\.)?([^=.[:]+)[^=.]*=(.*)$/s.exec(word) ?? [];
    return { [name]: tryParseJson(value) ?? value };
  });
  const shown = [secrets.redactValue(assigned), secrets.redactCommand(words)];
  return JSON.stringify(shown).includes(REDACTED);
}

export class History {
  /** Newest first. */
  readonly lines: string[];
  readonly #scope: Scope;
  readonly #path: string;
  #hasFailed = false;

  constructor(scope: Scope, limit: number) {
    this.#scope = scope;
    this.#path = `${scope.settings.configFolder}/shell-history`;
    const saved = this.#read();
    this.lines = saved.slice(-limit).reverse();
    if (saved.length <= 2 * limit) return;
    const kept = `${saved.slice(-limit).join("\n")}\n`;
    this.#write(() => replaceFile(this.#path, kept, { overwrite: true, mode: 0o600 }));
  }

  /** A command with a secret is left out whole, since a redacted one could be sent as it stands. */
  save(text: string, words: string[]): void {
    if (holdsSecret(this.#scope.trace.secrets, words)) return;
    this.#write(() => {
      Deno.mkdirSync(this.#scope.settings.configFolder, { recursive: true, mode: 0o700 });
      // Appending lets several shells share the file.
      Deno.writeTextFileSync(this.#path, `${text}\n`, { append: true, mode: 0o600 });
    });
  }

  #read(): string[] {
    try {
      return Deno.readTextFileSync(this.#path).split("\n").filter(Boolean);
    } catch {
      return [];
    }
  }

  #write(write: () => void): void {
    try {
      if (!this.#hasFailed) write();
    } catch (error) {
      this.#hasFailed = true;
      this.#scope.warn(`The history is not kept: ${messageOf(error)}`);
    }
  }
}
