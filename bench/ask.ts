/** `ask` beside the same agent in Pydantic AI, with one server and one instant model for both. */
import { modelStandIn, type Step } from "../tests/support/model-stand-in.ts";
import { interleaved } from "./measure.ts";
import { python, sdkServer } from "./peers.ts";
import { listening, mcplab, timed } from "./programs.ts";
import { printTimes } from "./table.ts";

const ROUNDS = 3;
const QUESTION = "How far can you count?";

/** Adds 1 to the last result, `calls` times. Only an agent that made each call gets the answer. */
export const counting = (calls: number): Step => ({ results }) => {
  const sum = results.length > 0 ? JSON.parse(results.at(-1)!).sum : 0;
  if (results.length === calls) return { text: `Counted to ${sum}.` };
  return { calls: [{ name: "add", arguments: { a: sum, b: 1 } }] };
};

export const askWith = (modelUrl: string, ...args: string[]): string[] =>
  mcplab("ask", QUESTION, "--base-url", modelUrl, "--model", "stand-in", ...args);

export default async function ask(): Promise<void> {
  await using server = await listening(await sdkServer("http"));
  await using model = modelStandIn(counting(2));
  const answer = "Counted to 2.";
  const trials = {
    "mcplab": timed(askWith(model.url, "--url", server.url), answer),
    "Pydantic AI 2.85": timed(await python("agent.py", QUESTION, server.url, model.url), answer),
  };
  printTimes(
    "`ask` answers a question that takes two tool calls over HTTP, with a model that replies at once.",
    await interleaved(trials, { rounds: ROUNDS }),
  );
}
