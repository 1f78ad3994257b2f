/** Calls the read-only tools with made-up arguments. */
import { inputSchemaOf, isReadOnly, type ToolInfo } from "../../client/catalog.ts";
import { contentProblems, outputProblem, textOf } from "../../client/content.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { shown } from "../../schema/keywords.ts";
import { MISSING, sampleArguments, STYLES } from "../../schema/sample.ts";
import { validate } from "../../schema/validate.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { quote } from "../../transport/failures.ts";
import type { CheckedServer, Reply } from "./checked-server.ts";
import { checkResult } from "./results.ts";
import type { Rule } from "./rules.ts";

const INTERNAL_ERROR = -32603;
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

async function argumentSets(tool: ToolInfo): Promise<JsonObject[]> {
  const schema = inputSchemaOf(tool);
  const sets = new Map<string, JsonObject>();
  for (const style of STYLES) {
    const args = sampleArguments(schema, style);
    if (args && (await validate(schema, args)).length === 0) sets.set(JSON.stringify(args), args);
  }
  return [...sets.values()];
}

function excerpt(text: string, pattern: RegExp): string {
  return quote(text.slice(Math.max(0, text.search(pattern) - 80)).trim());
}

/** The rule that the text of a failed call trips, with the evidence. */
function faultIn(text: string, tool: ToolInfo, code?: number): [Rule, string] | undefined {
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
  const rest = words.replaceAll(name, "");
  const isTrueError = TRUE_ERROR.test(rest) || OWN_NEED.test(rest) && !text.includes(MISSING);
  if (NOT_FOUND.test(text) && !isTrueError) {
    return ["not-found-as-error", `finding nothing is an error: ${excerpt(text, NOT_FOUND)}`];
  }
  if (code === INTERNAL_ERROR) {
    return ["unhandled-error", `it fails with error ${code}: ${quote(text)}`];
  }
}

async function faultOf(
  reply: Reply,
  tool: ToolInfo,
  secrets: Secrets,
): Promise<[Rule, string] | undefined> {
  const searchable = (text: string): string =>
    secrets.redactText(text).slice(0, SEARCHED_CHARACTERS);
  if (reply.kind === "silent") return ["no-answer", `there is ${reply.text}`];
  if (reply.kind === "broken") {
    const text = searchable(reply.text);
    if (STACK_FRAME.test(text)) return faultIn(text, tool);
    return ["unhandled-error", `the call fails. ${text}`];
  }
  if (reply.kind === "refused") {
    const { code, message, data } = reply.error;
    return faultIn(searchable(`${message} ${JSON.stringify(data) ?? ""}`.trim()), tool, code);
  }
  if (reply.kind !== "result") return undefined;
  const text = searchable(textOf(reply.result));
  if (reply.result.isError === true) return faultIn(text, tool);
  const problem = await outputProblem(tool, reply.result);
  if (problem) return ["output-mismatch", `the result breaks the output schema: ${problem}`];
  return DISGUISED_FAILURE.test(text.trim()) && STACK_FRAME.test(text)
    ? faultIn(text, tool)
    : undefined;
}

/** Whether the tool was called. Each rule is reported once for it, with the first arguments that trip it. */
async function probeTool(
  server: CheckedServer,
  tool: ToolInfo,
  secrets: Secrets,
): Promise<boolean> {
  const subject = `tool ${tool.name}`;
  const sets = await argumentSets(tool);
  if (sets.length === 0) {
    server.report("not-probed", subject, "No arguments that fit its schema could be made up.");
  }
  const tripped = new Set<Rule>();
  for (const args of sets) {
    const began = performance.now();
    const call = `the arguments ${shown(args, 200)}`;
    const reply = await server.ask(
      subject,
      `the call of ${tool.name} with ${call}`,
      server.workMs,
      (session, options) => session.callTool(tool, args, options),
    );
    // The client has reported the plainer problems already.
    if (reply.kind === "result" && contentProblems(reply.result).length === 0) {
      checkResult(server, subject, "tools/call", "CallToolResult", reply.result);
    }
    const [rule, evidence] = await faultOf(reply, tool, secrets) ?? [];
    if (rule && !tripped.has(rule)) server.report(rule, subject, `With ${call}, ${evidence}`);
    if (rule) tripped.add(rule);
    if (reply.kind === "moot" && reply.failure) {
      server.report("not-probed", subject, reply.text, {
        fix: reply.failure.hint ?? "Try again later.",
      });
    }
    const isSlow = performance.now() - began > server.workMs / 2;
    if (isSlow || reply.kind === "moot") break;
  }
  return sets.length > 0;
}

/** Gives the number of tools that were called. */
export async function probeTools(
  server: CheckedServer,
  tools: ToolInfo[],
  secrets: Secrets,
): Promise<number> {
  let count = 0;
  for (const twins of Map.groupBy(tools, ({ name }) => name).values()) {
    const tool = twins[0]!;
    // Of two tools with one name, either may be the one that runs.
    if (!twins.every(isReadOnly) || !server.session.isCallable(tool)) continue;
    if (isObject(tool.execution) && tool.execution.taskSupport === "required") continue;
    if (twins.some(({ annotations }) => (annotations as JsonObject).destructiveHint === true)) {
      server.report(
        "not-probed",
        `tool ${tool.name}`,
        "It is marked as both read-only and destructive.",
        {
          fix: "Set destructiveHint to false, or leave it out.",
        },
      );
    } else if (await probeTool(server, tool, secrets)) count++;
  }
  return count;
}
