/** Writes a call as a command to paste. It uses no Deno or Node API, so a web page can import it. */
import { inputSchemaOf, type ToolInfo } from "../client/catalog.ts";
import { Failure } from "../failure.ts";
import { canonicalJson, isObject, type JsonObject } from "../protocol/json.ts";
import { escapeControls, quoteFor, type Shell, usualShell } from "../report/text.ts";
import { assign } from "../schema/coerce.ts";
import { REDACTED, Secrets } from "../trace/secrets.ts";
import type { ServerSpec } from "./server-spec.ts";

/** A value with more parts is easier to read as JSON. */
const MOST_PARTS = 6;

export interface CommandOptions {
  shell?: Shell;
  /** The secrets that are known already. Those of the spec are added to them. */
  secrets?: Secrets;
}

function jsonText(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}

/** Line breaks and control characters do not survive being pasted. */
function isPrintable(text: string): boolean {
  return !/[\t\n]/.test(text) && text.isWellFormed() && escapeControls(text) === text;
}

function isPlainKey(key: string): boolean {
  return isPrintable(key) && !/^$|^-|=|:$/.test(key);
}

function partsOf(key: string, value: unknown): { key: string; text: string }[] {
  const children = Array.isArray(value)
    ? value.map((item, index) => partsOf(`${key}[${index}]`, item))
    : Object.entries(isObject(value) ? value : {}).map(([name, item]) =>
      partsOf(`${key}.${name}`, item)
    );
  if (children.length > 0) return children.flat();
  return [{ key, text: typeof value === "string" ? value : jsonText(value) }];
}

/** The plainest words that are read back as this very argument, if there are any. */
function wordsOfArgument(schema: JsonObject, key: string, value: unknown): string[] | undefined {
  const gives = (assignments: Parameters<typeof assign>[1]): boolean => {
    try {
      return canonicalJson(assign(schema, assignments)) === canonicalJson({ [key]: value });
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
  };
  const parts = partsOf(key, value);
  // Within JSON, a secret that has a quote would need escaping.
  const isWorthParts = parts.length <= MOST_PARTS || parts.some(({ text }) => text === REDACTED);
  const arePlain = parts.every(({ key, text }) =>
    isPlainKey(key) && isPrintable(text) && !text.startsWith("\\@")
  );
  if (isWorthParts && arePlain && gives(parts)) {
    return parts.map(({ key, text }) => `${key}=${text.replace(/^@/, "\\@")}`);
  }
  return isPlainKey(key) && gives([{ key, value }]) ? [`${key}:=${jsonText(value)}`] : undefined;
}

function callWords(tool: ToolInfo, values: JsonObject): string[] {
  const { name } = tool;
  // The server chose the name, which must not become a flag.
  if (!isPrintable(name) || name.startsWith("-")) {
    return ["request", "tools/call", "--args", jsonText({ name, arguments: values })];
  }
  const words: string[] = [];
  const rest = Object.entries(values).filter(([key, value]) => {
    const written = value === undefined ? [] : wordsOfArgument(inputSchemaOf(tool), key, value);
    words.push(...written ?? []);
    return !written;
  });
  if (rest.length > 0) words.push("--args", jsonText(Object.fromEntries(rest)));
  return ["call", name, ...words];
}

/** The flags that name the server of `spec`, with its secrets redacted. */
function targetWords(spec: ServerSpec, secrets: Secrets): string[] {
  const { headers = {}, env = {}, cwd, config, tls, oauth = {} } = spec;
  if ("url" in spec) secrets.addUrl(spec.url);
  if ("command" in spec) secrets.addCommand(spec.command);
  if (oauth.clientSecret) secrets.add(oauth.clientSecret);
  for (const [name, value] of Object.entries(headers)) secrets.addHeader(name, value);
  for (const [name, value] of Object.entries(env)) secrets.addNamed(name, value ?? "");
  const { clientSecret, ...client } = oauth;
  const flags = {
    url: "url" in spec ? secrets.redactUrl(spec.url) : undefined,
    server: "name" in spec ? spec.name : undefined,
    session: "session" in spec ? spec.session : undefined,
    config,
    cwd,
    ...tls,
    ...client,
    clientSecret: clientSecret && REDACTED,
  };
  return [
    ...Object.entries(flags).flatMap(([name, value]: [string, unknown]) => {
      const flag = `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
      return value === true ? [flag] : value ? [flag, String(value)] : [];
    }),
    ...Object.entries(headers).flatMap((
      [name, value],
    ) => ["-H", `${name}: ${secrets.redactHeader(name, value)}`]),
    ...Object.entries(env).flatMap(([name, value]) => [
      "-e",
      // A bare name passes the shell's own variable on.
      value === null || secrets.redactNamed(name, value) !== value ? name : `${name}=${value}`,
    ]),
    ..."command" in spec ? ["--", ...secrets.redactCommand(spec.command)] : [],
  ];
}

/**
 * Each secret becomes a variable. They are numbered, since a name that a server chose could be
 * that of a variable which the user has set for another purpose.
 */
function commandOf(words: string[], shell: Shell): string {
  let count = 0;
  return ["mcplab", ...words].map((word) => {
    if (!word.includes(REDACTED)) return quoteFor(shell, word);
    const pieces = word.split(REDACTED);
    if (shell === "powershell") {
      const texts = pieces.map((piece) => piece.replace(/[`$"\u201c-\u201e]/g, "`$&"));
      return `"${texts.reduce((all, text) => `${all}\${env:MCP_SECRET_${++count}}${text}`)}"`;
    }
    return pieces.map((piece) => piece && quoteFor(shell, piece))
      .reduce((all, text) => `${all}"\${MCP_SECRET_${++count}:?}"${text}`);
  }).join(" ");
}

/** The command that calls `tool` with exactly `values`. It holds no secret. */
export function callCommand(
  tool: ToolInfo,
  values: JsonObject,
  spec: ServerSpec,
  { shell = usualShell(), secrets = new Secrets() }: CommandOptions = {},
): string {
  // The target comes first, since an argument may repeat one of its secrets.
  const target = targetWords(spec, secrets);
  return commandOf([...callWords(tool, secrets.redactValue(values)), ...target], shell);
}
