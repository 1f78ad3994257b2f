/** Lets the mock talk to tools held in memory, with the messages that the agent would send. */
import { type JsonObject, parseJson } from "../../protocol/json.ts";
import { nextReply } from "../../providers/mock/provider.ts";
import type { ServerModule } from "../../server/definition.ts";
import { toolkit } from "../../server/toolkit.ts";
import type { Message, ToolSpec } from "../../trace/conversation.ts";

export interface LocalTool extends ToolSpec {
  run(input: JsonObject): unknown;
}

export async function toolsOf(...modules: ServerModule[]): Promise<LocalTool[]> {
  const { z } = toolkit;
  const servers = await Promise.all(modules.map((module) => module(toolkit)));
  return servers.flatMap(({ tools = [] }) => tools).map(({ input = z.object({}), ...tool }) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: z.toJSONSchema(input, { io: "input" }),
    outputSchema: tool.output && z.toJSONSchema(tool.output),
    readOnly: tool.readOnly ?? false,
    async run(sent) {
      const result = await tool.run(input.parse(sent), undefined!) as JsonObject;
      return Array.isArray(result.content) ? result.content[0].text : result;
    },
  }));
}

/** Each call of the function that this gives is one more question of the same conversation. */
export function converse(tools: LocalTool[], messages: Message[] = []) {
  return async (question: string) => {
    messages.push({ role: "user", text: question });
    const calls: [string, JsonObject][] = [];
    const reasons = [];
    while (calls.length < 10) {
      const reply = nextReply(messages, tools);
      messages.push({ role: "assistant", text: reply.text, calls: reply.calls });
      reasons.push(reply.reason);
      const [call] = reply.calls;
      if (!call) return { answer: reply.text, calls, names: calls.map(([name]) => name), reasons };
      const sent = parseJson(call.arguments) as JsonObject;
      calls.push([call.name, sent]);
      const message = { role: "tool", callId: call.id, name: call.name } as const;
      try {
        const result = await tools.find(({ name }) => name === call.name)!.run(sent);
        const text = typeof result === "string" ? result : JSON.stringify(result);
        messages.push({ ...message, text, isError: false });
      } catch (error) {
        messages.push({ ...message, text: String(error), isError: true });
      }
    }
    throw new Error(`No answer after ${JSON.stringify(calls)}`);
  };
}
