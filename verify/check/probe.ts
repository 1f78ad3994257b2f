/** Calls the read-only tools with made-up arguments. */
import { isReadOnly, type ToolInfo } from "../../client/catalog.ts";
import { contentProblems } from "../../client/content.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode } from "../../protocol/jsonrpc.ts";
import { shown } from "../../schema/keywords.ts";
import { sleep } from "../../system/timers.ts";
import { stderrCause } from "../../trace/stderr-excerpt.ts";
import type { Trace } from "../../trace/trace.ts";
import { quote } from "../../transport/failures.ts";
import type { Finding } from "../finding.ts";
import { failureOf, faultOf } from "./call-faults.ts";
import type { CheckedServer, Reply } from "./checked-server.ts";
import { madeUpName } from "./made-up-name.ts";
import { type Arguments, type Plan, planProbe } from "./probe-arguments.ts";
import { checkResult } from "./results.ts";
import { finding, NOTE, type Rule } from "./rules.ts";

const MAX_STDERR_LINES = 2000;
/** stderr is a pipe of its own, so its lines may come just after the reply. */
const STDERR_LAG_MS = 30;
const MISSING_FILE =
  /\bENOENT\b|no such file|\b(?:file|directory|folder) (?:does not exist|not found)/i;

interface Probing {
  server: CheckedServer;
  trace: Trace;
  ignore: Rule[];
  madeUp: string;
}

interface Call {
  /** The arguments, for a sentence. */
  given: string;
  reply: Reply;
  /** Absent if it succeeded. */
  failure?: string;
  /** What the server logged during a call that failed, as the end of a message. */
  log: string;
}

async function callTool(
  { server, trace }: Probing,
  tool: ToolInfo,
  args: JsonObject,
): Promise<Call> {
  const stderr: string[] = [];
  const unsubscribe = trace.subscribe((event) => {
    if (event.type !== "stderr") return;
    if (stderr.push(event.text) > MAX_STDERR_LINES) stderr.shift();
  });
  try {
    const given = `the arguments ${shown(args, 200)}`;
    const reply = await server.ask(
      `tool ${tool.name}`,
      `the call of ${tool.name} with ${given}`,
      server.workMs,
      (session, options) => session.callTool(tool, args, options),
    );
    const failure = failureOf(reply, trace.secrets);
    if (failure !== undefined && server.hasStderr) await sleep(STDERR_LAG_MS);
    const cause = failure === undefined ? [] : stderrCause(stderr);
    const log = cause.length > 0
      ? ["\nIt wrote on stderr:", ...cause.map((line) => line.trim().slice(0, 200))].join("\n  ")
      : "";
    return { given, reply, failure, log };
  } finally {
    unsubscribe();
  }
}

/** Why a call says nothing about the tool. */
function barrierOf(reply: Reply): { reason: string; fix: string } | undefined {
  if (reply.kind === "inconclusive" && reply.failure) {
    return { reason: reply.text, fix: reply.failure.hint ?? "Try again later." };
  }
  if (reply.kind === "refused" && reply.error.code === ErrorCode.missingClientCapability) {
    const fix = "Try it with a client that has the capability.";
    return { reason: `It needs a capability that check does not offer: ${reply.text}`, fix };
  }
}

function neverSucceeded({ name }: ToolInfo, call: Call, madeUp: string): Finding {
  const { given, failure = "", log } = call;
  const subject = `tool ${name}`;
  if (!failure.includes(madeUp)) {
    const message = `No call succeeded. With ${given}, it got ${quote(failure)}${log}`;
    return finding("never-succeeded", subject, message);
  }
  // To refuse a name that we made up is right. Without its own name, each tool's refusal reads the same.
  const evidence = `${quote(failure)}${log}`
    .replace(new RegExp(`(?<=[Tt]ool '?)${RegExp.escape(name)}\\b`, "g"), "<tool>");
  return finding(
    "never-succeeded",
    subject,
    `No call succeeded: it refused a made-up name. ${evidence}`,
    {
      ...NOTE,
      fix: "Call it with real values in a test file.",
    },
  );
}

/** Each rule is reported once for a tool, with the first arguments that trip it. */
async function probeTool(
  probing: Probing,
  tool: ToolInfo,
  { sets, spare }: Arguments,
): Promise<"succeeded" | "failed" | "untried"> {
  const { server, trace, ignore, madeUp } = probing;
  const subject = `tool ${tool.name}`;
  const findings = new Map<Rule, Finding>();
  const failed: Call[] = [];
  let hasSucceeded = false;
  let isStopped = false;
  const skipped = new Set<string>();
  const onSkipped = (what: string): unknown => skipped.add(what);
  for (const args of [...sets, ...spare]) {
    if ((hasSucceeded || findings.size > 0) && spare.includes(args)) break;
    const began = performance.now();
    const call = await callTool(probing, tool, args);
    const { reply, failure } = call;
    const barrier = barrierOf(reply);
    if (barrier && failed.length === 0 && !hasSucceeded) {
      server.report("not-probed", subject, barrier.reason, { fix: barrier.fix });
      return "untried";
    }
    // A crash and a malformed reply are reported where they are met.
    isStopped = reply.kind === "inconclusive" && !barrier;
    if (barrier || isStopped) break;
    // The client has reported the plainer problems already.
    if (reply.kind === "result" && contentProblems(reply.result).length === 0) {
      checkResult(server, subject, "tools/call", "CallToolResult", reply.result);
    }
    const [rule, evidence = ""] = await faultOf(reply, tool, madeUp, trace.secrets, onSkipped) ??
      [];
    if (rule === "not-found-as-error" && MISSING_FILE.test(failure!)) {
      const message = "A file that does not exist gives an error, as is usual for files.";
      findings.getOrInsert(rule, finding(rule, subject, message, NOTE));
    } else if (rule) {
      const message = `With ${call.given}, ${evidence}${call.log}`;
      findings.getOrInsert(rule, finding(rule, subject, message));
    }
    if (failure !== undefined) failed.push(call);
    else if (!rule) hasSucceeded = true;
    if (performance.now() - began > server.workMs / 2) break;
  }
  server.findings.push(...findings.values());
  skipped.forEach(server.session.onSkipped(tool.name, "output"));
  if (hasSucceeded) return "succeeded";
  const isExplained = isStopped || findings.keys().some((rule) => !ignore.includes(rule));
  if (!isExplained && failed[0]) server.findings.push(neverSucceeded(tool, failed[0], madeUp));
  return "failed";
}

function planFor(twins: ToolInfo[], madeUp: string): Plan | Promise<Plan> {
  const [tool] = twins as [ToolInfo];
  if (twins.some(({ annotations }) => (annotations as JsonObject).destructiveHint === true)) {
    const fix = "Set destructiveHint to false, or leave it out.";
    return { reason: "It is marked as both read-only and destructive.", fix };
  }
  if (isObject(tool.execution) && tool.execution.taskSupport === "required") {
    return { reason: "It runs only as a task.", fix: "Try it with mcplab call." };
  }
  return planProbe(tool, madeUp);
}

/** Gives how many tools were called, and how many of those had a call that succeeded. */
export async function probeTools(
  server: CheckedServer,
  tools: ToolInfo[],
  trace: Trace,
  ignore: Rule[],
): Promise<{ probed: number; succeeded: number }> {
  const probing = { server, trace, ignore, madeUp: madeUpName() };
  const counts = { probed: 0, succeeded: 0 };
  for (const twins of Map.groupBy(tools, ({ name }) => name).values()) {
    const tool = twins[0]!;
    // Of two tools with one name, either may be the one that runs.
    if (!twins.every(isReadOnly) || !server.session.isCallable(tool)) continue;
    const plan = await planFor(twins, probing.madeUp);
    if ("reason" in plan) {
      server.report(
        "not-probed",
        `tool ${tool.name}`,
        plan.reason,
        plan.fix ? { fix: plan.fix } : {},
      );
      continue;
    }
    if (!await server.isReady()) break;
    const outcome = await probeTool(probing, tool, plan);
    if (outcome !== "untried") counts.probed++;
    if (outcome === "succeeded") counts.succeeded++;
  }
  return counts;
}
