/** A config file's text as plain values: JSON with comments and trailing commas, or TOML. */
import { printParseErrorCode, visit } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { Failure, usage } from "../../failure.ts";
import { isObject, type JsonObject, MAX_NESTING } from "../../protocol/json.ts";

const JSON_FAULTS: Record<string, string> = {
  InvalidEscapeCharacter: "a backslash must be doubled, as in C:\\\\Users",
  InvalidSymbol: 'this is not JSON; names and text go in straight "double quotes"',
  UnexpectedEndOfString: "a closing quote is missing",
  EndOfFileExpected: "there is more after the end; check the braces",
};

/** The line itself is never quoted, because it may hold a secret. */
function syntaxFailure(label: string, line: number, column: number, cause: string): Failure {
  return usage(
    `${label}:${line}:${column}: ${cause}.`,
    "Correct the file at that line and column.",
  );
}

/** Numbers stay as they are written, because `1.10` may be an argument. */
function fromJson(text: string, label: string): unknown {
  const top: unknown[] = [];
  const open: (unknown[] | JsonObject)[] = [top];
  let key = "";
  const add = (value: unknown): void => {
    const parent = open.at(-1)!;
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const begin = (value: unknown[] | JsonObject, line: number, column: number): void => {
    add(value);
    if (open.push(value) <= MAX_NESTING) return;
    throw syntaxFailure(label, line + 1, column + 1, `nested more than ${MAX_NESTING} levels deep`);
  };
  visit(text, {
    onObjectBegin: (_offset, _length, line, column) => begin(Object.create(null), line, column),
    onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty: (name) => void (key = name),
    onLiteralValue: (value, offset, length) =>
      add(typeof value === "number" ? text.slice(offset, offset + length) : value),
    onError(code, offset, _length, line, column): never {
      const name = printParseErrorCode(code);
      const cause = /[^\S \t\r\n]/.test(text.charAt(offset))
        ? "a special space, as pasted from a web page, must be a plain one"
        : text.startsWith("```", offset)
        ? "the ``` lines of Markdown are no part of the file"
        : JSON_FAULTS[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
      throw syntaxFailure(label, line + 1, column + 1, cause);
    },
  }, { allowTrailingComma: true, allowEmptyContent: true });
  return top.length > 0 ? top[0] : {};
}

function fromToml(text: string, label: string): unknown {
  try {
    return parseToml(text, { maxDepth: MAX_NESTING, integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
    throw syntaxFailure(label, error.line, error.column, cause);
  }
}

/** The value under a dotted path, which may also be one key, as in VS Code's settings. */
export function valueAt(document: JsonObject, path: string): unknown {
  return document[path] ??
    path.split(".").reduce<unknown>((at, key) => isObject(at) ? at[key] : undefined, document) ??
    undefined;
}

/** `label` names the file in a failure. */
export function parseDocument(text: string, format: "json" | "toml", label: string): JsonObject {
  const value = format === "toml" ? fromToml(text, label) : fromJson(text, label);
  if (isObject(value)) return value;
  throw usage(
    `${label} does not hold an object.`,
    'Write it as {"mcpServers": {"NAME": {"command": "…"}}}.',
  );
}
