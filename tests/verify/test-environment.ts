/** Runs a test file's text in this process, against a real connection. */
import assert from "node:assert/strict";
import type { ConnectOptions } from "../../app/workspace.ts";
import mock from "../../providers/mock/provider.ts";
import type { Provider } from "../../providers/provider.ts";
import { Trace } from "../../trace/trace.ts";
import type { Target } from "../../transport/target.ts";
import { type Plan, runSuite } from "../../verify/test/run.ts";
import { parseSuite } from "../../verify/test/suite.ts";
import { scratch } from "../support/process.ts";
import { workspaceWith } from "../support/workspace.ts";

export interface Setup extends Partial<Plan> {
  protocol?: "modern" | "legacy";
  provider?: Provider;
  variables?: Record<string, string>;
  trace?: Trace;
}

/** A module whose tools are given as source. `tool` and `z` are in scope. */
export function moduleOf(tools: string, top = "") {
  const source =
    `export default ({ tool, z }) => { ${top}; return { name: "m", tools: [${tools}] } };`;
  return `${scratch({ "m.js": source })}/m.js`;
}

export async function connect(
  server: string | Target,
  { trace, ...options }: ConnectOptions & { trace: Trace },
) {
  const workspace = workspaceWith({}, { trace });
  const target = typeof server === "string"
    ? { ...await workspace.resolve({ name: server }), label: "m" }
    : server;
  return {
    sessions: [await workspace.open(target, options)],
    connectAgain: async () => [await workspace.open(target, options)],
    close: () => workspace.resources.disposeAsync(),
  };
}

export async function run(server: string | Target, text: string, setup: Setup = {}) {
  const suite = parseSuite("a.mcp.yaml", text);
  assert.ok(!Array.isArray(suite), `${JSON.stringify(suite)}\n${text}`);
  const { trace = new Trace(), protocol = "auto", variables = {} } = setup;
  return await Array.fromAsync(runSuite(suite, {
    trace,
    protocol,
    signal: new AbortController().signal,
    usesOwnServer: false,
    start: (hooks) => connect(server, { trace, protocol, ...hooks }),
    models: () => [{
      label: "m",
      provider: async () => setup.provider ?? await mock({ timeoutMs: 1000, onNotice() {} }),
    }],
    warn() {},
    variable: (name) => variables[name],
    allow: [],
    answers: { fields: [] },
  }, { isChosen: () => true, repeat: 1, passRate: 1, ...setup }));
}

/** Each case is a test's steps, and the failure that it must have, if any. */
export async function verdicts(server: string | Target, cases: [string, RegExp?][], setup?: Setup) {
  const tests = cases.map(([steps]) => `  - { name: t, steps: [${steps}] }\n`);
  const results = await run(server, `tests:\n${tests.join("")}`, setup);
  cases.forEach(([steps, failure], index) => {
    const { message = "passed" } = results[index]!.failure ?? {};
    assert.match(message, failure ?? /^passed$/, `${steps}\n${message}`);
  });
  return results;
}
