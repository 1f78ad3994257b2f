import type { SamplingAnswer, SamplingQuestion } from "../app/interaction.ts";
import { samplingText } from "../client/sampling.ts";
import { escapeControls, indent, oneLine } from "../report/text.ts";
import { INTERRUPTED, readLine } from "./line-reader.ts";
import { stderr } from "./output.ts";

const CHOICES = "  Reply? [y] the model, [a] always the model, [t] type it, [N] decline: ";
const REPLIES: [RegExp, SamplingAnswer & string | "type"][] = [
  [/^(?:y|yes)$/i, "once"],
  [/^(?:a|always)$/i, "always"],
  [/^(?:t|type)$/i, "type"],
  [/^(?:n|no|)$/i, "no"],
];

/** Shows all that the model would be sent, and asks who is to reply. */
export async function askForSample(
  { server, request, model }: SamplingQuestion,
  signal: AbortSignal,
  onInterrupt: () => void,
): Promise<SamplingAnswer> {
  const { paint } = stderr.style;
  const { systemPrompt, messages, tools, maxTokens } = request;
  const show = (label: string, text: string): void =>
    stderr.line(`  ${paint.dim(label)}\n${indent(escapeControls(text), "    ")}`);
  const most = maxTokens === undefined ? "" : `, of at most ${maxTokens} tokens`;
  stderr.line(
    `${paint.yellow("?")} ${paint.bold(oneLine(server, 60))} asks for a model's reply${most}. ` +
      `The model is ${oneLine(model, 200)}.`,
  );
  if (systemPrompt) show("system", systemPrompt);
  for (const { role, content } of messages) show(role, content.map(samplingText).join("\n"));
  if (tools.length > 0) {
    show(
      "tools, which the server would run",
      tools.map(({ name }) => name).join(", "),
    );
  }
  const read = async (prompt: string): Promise<string | undefined> => {
    const line = await readLine(prompt, { signal });
    if (line === INTERRUPTED && !signal.aborted) onInterrupt();
    return typeof line === "string" ? line : undefined;
  };
  while (true) {
    const line = await read(CHOICES) ?? "no";
    const [, choice] = REPLIES.find(([reply]) => reply.test(line)) ?? [];
    if (choice === undefined) continue;
    if (choice !== "type") return choice;
    const text = await read("  Your reply: ");
    return text === undefined ? "no" : { text };
  }
}
