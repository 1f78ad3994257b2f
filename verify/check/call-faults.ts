/** Reads the reply to a probe: did the call succeed, and which rule does it trip? */
import type { ToolInfo } from "../../client/catalog.ts";
import { textOf } from "../../client/content.ts";
import { outputProblem } from "../../client/output-problem.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import type { OnSkipped } from "../../schema/violation.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { quote } from "../../transport/failures.ts";
import type { Reply } from "./checked-server.ts";
import type { Rule } from "./rules.ts";

const SEARCHED_CHARACTERS = 20_000;

/** One frame as JavaScript, Python, the JVM, .NET, Go, Rust, Ruby and PHP print it. */
const STACK_FRAME = new RegExp(
  [
    /(?:^|\\n)\s{1,16}at [^\n]{1,300}?:(?:\d+:\d+|\d+\)|line \d+)/,
    /Traceback \(most recent call last\)|File \\?"[^"\n]{1,300}", line \d+, in /,
    /goroutine \d+ \[|panicked at [^\n]{1,200}\.rs:\d+|\.rb:\d+:in |#\d+ \S{1,300}\.php\(\d+\)/,
  ].map(({ source }) => source).join("|"),
  "m",
);
/** What a runtime says of a bug, and what mcplab's own host says of a tool that threw. */
const BUG =
  /Cannot read propert|is not (?:a function|iterable|defined)|'NoneType' object|object has no attribute|index out of range|division by zero|nil pointer dereference|Null(?:Pointer|Reference)Exception|\b(?:Type|Key|Index|Attribute|Reference)Error\b|log has the detail, under reference/;
/** Python's SDK says only this of an exception that the tool did not expect. */
const HIDDEN_BUG = /^Error (?:executing|calling) tool '?[\w.-]+'?$/;
/** What the SDKs say when they catch a result that breaks its schema. */
const BAD_OUTPUT = /Output validation error|validating tool output|Invalid structured content/i;
const NOT_FOUND =
  /not[ _]?found|\bHTTP 404\b|\bno (?:\w+ ){1,2}(?:with|for|named|called|exists)\b|\bno such\b|\b(?:does not|doesn't) exist|\b(?:could not|couldn't|cannot|unable to) (?:be )?f(?:i|ou)nd|\bno [^.\n]{0,60}\b(?:found|match(?:es|ed|ing)?)\b|\bno results\b|\bENOENT\b/i;
/** A bad argument, or a refusal, is a true error. */
const TRUE_ERROR =
  /\b(?:invalid|validation|spawn|getaddrinfo|no (?:access|permissions?|value|support))\b/i;
/** So is the absence of something that the tool itself needs, unless it is what was asked for. */
const OWN_NEED =
  /\b(?:command|module|executable|browser|config\w*|credentials?|token|api.?key|environment|host|address|connection|server)\b/i;
/** A good result may well hold a trace, as a log reader's does, but it does not begin by failing. */
const DISGUISED_FAILURE = /^.{0,40}(?:(?:Error|Exception|failed|went wrong)\b|Traceback|panic:)/i;
const UNMARKED_FAILURE = /^\W*(?:\w*(?:Error|Exception):|Error executing |Failed to |Traceback )/;

function excerpt(text: string, pattern: RegExp): string {
  return quote(text.slice(Math.max(0, text.search(pattern) - 80)).trim());
}

/** The rule that the text of a failed call trips, with the evidence. */
function faultIn(
  text: string,
  tool: ToolInfo,
  madeUp: string,
  code?: number,
): [Rule, string] | undefined {
  const words = text.replaceAll(/["'`]/g, "").toLowerCase();
  const name = tool.name.toLowerCase();
  const isUnknown = code === ErrorCode.methodNotFound ||
    [`unknown tool: ${name}`, `tool ${name} not found`].some((phrase) => words.includes(phrase));
  if (isUnknown) {
    return ["broken-capability", `the server does not know this listed tool: ${quote(text)}`];
  }
  if (STACK_FRAME.test(text)) {
    return ["stack-trace", `it leaks a stack trace: ${excerpt(text, STACK_FRAME)}`];
  }
  if (BAD_OUTPUT.test(text)) {
    return ["output-mismatch", `the server refuses its own result: ${quote(text)}`];
  }
  if (BUG.test(text)) return ["unhandled-error", `it fails: ${excerpt(text, BUG)}`];
  if (HIDDEN_BUG.test(text.trim())) return ["unhandled-error", `it fails: ${quote(text)}`];
  const rest = words.replaceAll(name, "");
  const isTrueError = TRUE_ERROR.test(rest) || OWN_NEED.test(rest) && !text.includes(madeUp);
  if (NOT_FOUND.test(text) && !isTrueError) {
    return ["not-found-as-error", `finding nothing is an error: ${excerpt(text, NOT_FOUND)}`];
  }
  if (code === ErrorCode.internalError) {
    return ["unhandled-error", `it fails with error ${code}: ${quote(text)}`];
  }
}

export async function faultOf(
  reply: Reply,
  tool: ToolInfo,
  madeUp: string,
  secrets: Secrets,
  onSkipped: OnSkipped,
): Promise<[Rule, string] | undefined> {
  const searchable = (text: string): string =>
    secrets.redactText(text).slice(0, SEARCHED_CHARACTERS);
  if (reply.kind === "silent") return ["no-answer", `there is ${reply.text}`];
  if (reply.kind === "broken") {
    const text = searchable(reply.text);
    if (STACK_FRAME.test(text)) return faultIn(text, tool, madeUp);
    return ["unhandled-error", `the call fails. ${text}`];
  }
  if (reply.kind === "refused") {
    const { code, message, data } = reply.error;
    return faultIn(
      searchable(`${message} ${JSON.stringify(data) ?? ""}`.trim()),
      tool,
      madeUp,
      code,
    );
  }
  if (reply.kind !== "result") return undefined;
  const text = searchable(textOf(reply.result));
  if (reply.result.isError === true) return faultIn(text, tool, madeUp);
  const problem = await outputProblem(tool, reply.result, onSkipped);
  if (problem) return ["output-mismatch", `the result breaks the output schema: ${problem}`];
  return DISGUISED_FAILURE.test(text.trim()) && STACK_FRAME.test(text)
    ? faultIn(text, tool, madeUp)
    : undefined;
}

/** What a call that did not succeed got. */
export function failureOf(reply: Reply, secrets: Secrets): string | undefined {
  if (reply.kind !== "result") return secrets.redactText(reply.text);
  const text = secrets.redactText(textOf(reply.result)).trim();
  if (reply.result.isError === true || UNMARKED_FAILURE.test(text)) return text;
}
