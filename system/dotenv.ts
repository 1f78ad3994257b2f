/** A `.env` file. A value that `parseEnv` would misread is refused when it is asked for. */
import { parseEnv } from "node:util";
import { usage } from "../failure.ts";
import { readTextFile } from "./text-file.ts";

/** Also takes the spellings of other shells and of YAML, so that they can be named. */
const ASSIGNMENT =
  /^[^\S\n]*(?:(?:export|set|SET|setx)[^\S\n]+|\$[eE]nv:)?([\w.-]+)[^\S\n]*(?:=|(?<=[A-Z\d][^\S\n]*):)((?:[ \t]*(?:"[^"]*"|'[^']*')(?=[ \t]*(?:#|$)))?.*)/gm;
const QUOTED = /^(["'])((?:(?!\1)[^])*)\1[ \t]*(?:#.*)?$/;
const IN_SINGLE_QUOTES = "Write the value itself, in single quotes if it holds such characters.";

/** Why the text after `=` does not mean what the parser makes of it. */
function faultOf(written: string): string | undefined {
  const text = written.trim();
  const [, quote, value = text.replace(/(?:^|\s)#.*/, "")] = QUOTED.exec(text) ?? [];
  if (quote === "'") return undefined;
  if (!quote) {
    if (/^["']/.test(text)) return "has a quote that is not closed at the end of the value";
    if (/^[“”„‘’‚]/.test(text)) return "is in typographic quotes, which would be part of it";
    if (written.startsWith("#") || value.includes("#")) return "would be cut off at its #";
    if (value.endsWith("\\")) return "ends in a backslash, and is not continued on the next line";
  } else if (/^[a-z]:(?:\\.*)?\\n/i.test(value)) return "has \\n, which would be a line break";
  if (/\$\(|^`/.test(value)) return "holds a command, which is not run";
  if (/\$\{|(?<![\w$])\$[A-Z_][A-Z\d_]+\b|^%\w+%/.test(value)) {
    return "refers to another variable, which is not filled in";
  }
}

export class Dotenv {
  /** As the parser gives them, right or wrong. */
  readonly unchecked: Readonly<NodeJS.Dict<string>>;
  readonly #path: string;
  readonly #text: string;
  readonly #assignments = new Map<string, RegExpExecArray>();

  constructor(path: string, text: string = readTextFile(path)) {
    this.#path = path;
    this.#text = text.replace(/\r\n?/g, "\n");
    this.unchecked = Object.assign(Object.create(null), text === "" ? {} : parseEnv(this.#text));
    for (const match of this.#text.matchAll(ASSIGNMENT)) this.#assignments.set(match[1]!, match);
  }

  get names(): string[] {
    return [...this.#assignments.keys()];
  }

  /** The value itself is never quoted in a failure, because it may be a secret. */
  get(name: string): string | undefined {
    const [value, assignment] = [this.unchecked[name], this.#assignments.get(name)];
    if (!assignment) return value;
    const fault = faultOf(assignment[2]!);
    if (!fault && value !== undefined) return value;
    const place = `${this.#path}:${this.#text.slice(0, assignment.index).split("\n").length}`;
    throw fault ? usage(`${place}: ${name} ${fault}.`, IN_SINGLE_QUOTES) : usage(
      `${place}: the line that sets ${name} cannot be read.`,
      `Write it as ${name}=VALUE, and close any quote on the lines above.`,
    );
  }
}
