/** The OpenAI provider, pointed at a stand-in and never anywhere else. */
import openai from "../../providers/openai/provider.ts";
import type { ModelRequest, ProviderSettings } from "../../providers/provider.ts";

export async function modelClient(
  { url }: { url: string },
  settings: Partial<ProviderSettings> = {},
) {
  const notices: string[] = [];
  const deltas: string[] = [];
  const thoughts: string[] = [];
  const provider = await openai({
    timeoutMs: 30_000,
    onNotice: (text) => notices.push(text),
    ...settings,
    baseUrl: url,
  });
  const reply = (request: Partial<ModelRequest> = {}) =>
    provider.reply({
      system: "",
      messages: [{ role: "user", text: "Hello" }],
      tools: [],
      signal: new AbortController().signal,
      onText: (delta) => deltas.push(delta),
      onReasoning: (delta) => thoughts.push(delta),
      ...request,
    });
  return { provider, reply, notices, deltas, thoughts };
}
