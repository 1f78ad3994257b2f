/** Writes a call as a command to paste. */
import type { ElicitResult } from "@modelcontextprotocol/client";
import { formOf, preparedAnswer } from "../../client/answers.ts";
import {
  argumentSchemaOf,
  type Entry,
  inputSchemaOf,
  type ToolInfo,
} from "../../client/catalog.ts";
import { parseElicitation, SAMPLING } from "../../client/handlers.ts";
import { Failure } from "../../failure.ts";
import { canonicalJson, isObject, type JsonObject } from "../../protocol/json.ts";
import { escapeControls, quoteFor, type Shell, usualShell } from "../../report/text.ts";
import { assign } from "../../schema/coerce.ts";
import { validateTyped } from "../../schema/validate.ts";
import type { InputRequest } from "../../trace/requests.ts";
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import type { ConnectOptions } from "../workspace.ts";

/** A value with more parts is easier to read as JSON. */
const MOST_PARTS = 6;

export interface CommandOptions {
  shell?: Shell;
  /** The secrets that are known already. Those of the spec are added to them. */
  secrets?: Secrets;
  connect?: ConnectOptions;
}

/** One use of a tool, a prompt or a resource. */
export interface MadeCall {
  entry: Entry;
  arguments: JsonObject;
  /** The resource that was read. */
  uri?: string;
  /** It was read again at each update. */
  isFollowing?: boolean;
  questions?: InputRequest[];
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

/** The server chose the name, which must not become a flag. */
function isPlainName(name: string): boolean {
  return isPrintable(name) && !name.startsWith("-");
}

function namedWords(
  command: "call" | "prompt",
  name: string,
  schema: JsonObject,
  values: JsonObject,
  isRefused: boolean = false,
): string[] {
  if (!isPlainName(name)) {
    const method = command === "call" ? "tools/call" : "prompts/get";
    return ["request", method, "--args", jsonText({ name, arguments: values })];
  }
  const words: string[] = [];
  const rest = Object.entries(values).filter(([key, value]) => {
    const written = value === undefined ? [] : wordsOfArgument(schema, key, value);
    words.push(...written ?? []);
    return !written;
  });
  if (rest.length > 0) words.push("--args", jsonText(Object.fromEntries(rest)));
  return [command, name, ...words, ...isRefused ? ["--no-validate"] : []];
}

/** A template keeps its variables, since a secret would not be known again within the URI. */
function readWords(
  { entry, arguments: given, uri, isFollowing }: MadeCall,
  secrets: Secrets,
): string[] {
  const values = Object.entries(secrets.redactValue(given))
    .map(([key, value]) => wordsOfArgument(argumentSchemaOf(entry), key, value));
  const [name, ...words] = values.length > 0 && values.every(Boolean)
    ? [entry.name, ...values.flat() as string[]]
    : [secrets.redactUrl(uri ?? entry.name)];
  if (isPlainName(name!)) return ["read", name!, ...words, ...isFollowing ? ["--watch"] : []];
  return [
    "request",
    "resources/read",
    "--args",
    jsonText({ uri: secrets.redactUrl(uri ?? name!) }),
  ];
}

/** Fields by their names if each question then gets its very answer, and otherwise whole answers. */
async function answerWords(questions: InputRequest[], secrets: Secrets): Promise<string[]> {
  const asked = questions.filter(({ method, answer }) => method === "elicitation/create" && answer);
  if (asked.length === 0) return [];
  const answers = asked.map(({ answer }) => answer as ElicitResult);
  const forms = asked.map(({ params }) => parseElicitation(params));
  const values = Object.assign({}, ...answers.map(({ content }) => content)) as JsonObject;
  const fields = Object.entries(values).map(([key, value]) => ({ key, value }));
  const action = fields.length > 0 ? undefined : answers[0]!.action;
  const words = Object.entries(secrets.redactValue(values)).map(([key, value]) => {
    const form = forms[answers.findLastIndex(({ content = {} }) => Object.hasOwn(content, key))]!;
    if (typeof value === "object") {
      return isPlainKey(key) ? `${key}:=${jsonText(value)}` : undefined;
    }
    return wordsOfArgument(formOf(form), key, value)?.[0];
  });
  const given = await Promise.all(
    forms.map((form) => preparedAnswer(form, { action, fields }).catch(() => undefined)),
  );
  const isSame = words.every((word) => word && !word.startsWith("{")) &&
    canonicalJson(given.map((answer) => answer ?? null)) === canonicalJson(answers);
  return (isSame
    ? action ? [action] : words as string[]
    : secrets.redactValue(answers).map(jsonText))
    .flatMap((word) => ["--answer", word]);
}

/** One text can be given. Other replies are asked for again. */
function sampleWords(questions: InputRequest[], secrets: Secrets): string[] {
  const replies = questions.filter(({ method }) => method === SAMPLING)
    .map(({ answer }) => isObject(answer?.content) && answer.content.text);
  const [text] = replies;
  if (replies.length === 0) return [];
  return typeof text === "string" && replies.every((one) => one === text)
    ? ["--sample", secrets.redactText(text)]
    : ["--sampling"];
}

function connectWords({ protocol, timeoutMs, logLevel, roots = [] }: ConnectOptions): string[] {
  const seconds = timeoutMs === Infinity ? 0 : timeoutMs && timeoutMs / 1000;
  return [
    ...protocol && protocol !== "auto" ? ["--protocol", protocol] : [],
    ...seconds === undefined ? [] : ["--timeout", String(seconds)],
    ...logLevel ? ["--log-level", logLevel] : [],
    ...roots.flatMap((root) => ["--root", root]),
  ];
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
  const words = namedWords("call", tool.name, inputSchemaOf(tool), secrets.redactValue(values));
  return commandOf([...words, ...target], shell);
}

/** The command that repeats a call, a read or a prompt, with its answers. It holds no secret. */
export async function repeatCommand(
  call: MadeCall,
  spec: ServerSpec,
  { shell = usualShell(), secrets = new Secrets(), connect = {} }: CommandOptions = {},
): Promise<string> {
  const { entry, arguments: values, questions = [] } = call;
  const target = targetWords(spec, secrets);
  const answers = [...await answerWords(questions, secrets), ...sampleWords(questions, secrets)];
  const schema = argumentSchemaOf(entry);
  const words = entry.kind !== "tools" && entry.kind !== "prompts"
    ? readWords(call, secrets)
    : namedWords(
      entry.kind === "tools" ? "call" : "prompt",
      entry.name,
      schema,
      secrets.redactValue(values),
      (await validateTyped(schema, values)).length > 0,
    );
  return commandOf([...words, ...answers, ...connectWords(connect), ...target], shell);
}
