/**
 * Asks a real local model the example questions, and prints what it did.
 *
 *   deno task eval:local MODEL.gguf [LLAMA-SERVER FLAGS...]
 *
 * `llama-server` must be on PATH. A wrong choice by the model is a finding; only a run that fails
 * for a technical reason makes the exit status 1.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { AskResult } from "../agent/events.ts";

const QUESTIONS: [server: string, question: string, calls: string[], answer: RegExp][] = [
  [
    "assets",
    "Which laptop is assigned to Anna Keller?",
    ["find_user", "find_devices_for_user"],
    /ThinkPad T14/,
  ],
  ["assets", "What can you tell me about device NB-1042?", ["get_device"], /ThinkPad T14/],
  ["assets", "Which laptop is assigned to Laura Miller?", ["find_user"], /\bno|n't/i],
  ["kb", "How do I connect to the VPN?", ["search_kb", "read_kb_article"], /VPN/],
];

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

async function untilReady(url: string, server: Deno.ChildProcess): Promise<void> {
  let hasEnded = false;
  server.status.then(() => hasEnded = true);
  while (!hasEnded) {
    const health = await fetch(`${url}/health`).then((reply) => reply.json(), () => ({}));
    if (health.status === "ok") return;
    await sleep(250);
  }
  throw new Error("llama-server ended before it was ready.");
}

async function ask(args: string[]): Promise<AskResult | { error: { message: string } }> {
  const main = fileURLToPath(new URL("../main.ts", import.meta.url));
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--quiet", main, "ask", ...args, "--json", "--max-steps", "5"],
  }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

async function evaluate(model: string, flags: string[]): Promise<void> {
  const port = String(freePort());
  const url = `http://127.0.0.1:${port}/v1`;
  await using llama = new Deno.Command("llama-server", {
    args: [
      ...["--model", model, "--host", "127.0.0.1", "--port", port, "--ctx-size", "4096"],
      ...["--jinja", "--temp", "0", "--log-verbosity", "1", ...flags],
    ],
  }).spawn();
  await untilReady(url, llama);
  for (const [server, question, wanted, answer] of QUESTIONS) {
    console.log(`\n${question}`);
    const outcome = await ask([
      question,
      "--server",
      server,
      "--base-url",
      url,
      "--model",
      "local",
    ]);
    if ("error" in outcome) {
      console.log(`  error: ${outcome.error.message}`);
      Deno.exitCode = 1;
      continue;
    }
    const calls = outcome.calls.map((call) => `${call.tool}(${JSON.stringify(call.arguments)})`);
    const hasWantedCalls = outcome.calls.map(({ tool }) => tool).join() === wanted.join();
    console.log(
      `  calls, ${hasWantedCalls ? "" : "NOT "}as expected: ${calls.join(", ") || "none"}`,
    );
    const said = JSON.stringify(outcome.answer ?? `(stopped: ${outcome.stop})`);
    console.log(
      `  answer, ${answer.test(outcome.answer ?? "") ? "with" : "WITHOUT"} ${answer}: ${said}`,
    );
  }
}

const [model, ...flags] = Deno.args;
if (model) await evaluate(model, flags);
else {
  console.error("Usage: deno task eval:local MODEL.gguf [LLAMA-SERVER FLAGS...]");
  Deno.exitCode = 2;
}
