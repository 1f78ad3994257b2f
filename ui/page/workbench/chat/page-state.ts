/** What the parts of the chat's page share. */
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { ModelLabel } from "../../../../app/models/model-choice.ts";
import { oneLine } from "../../../../report/text.ts";
import type { Usage } from "../../../../trace/conversation.ts";
import type { ChatView, TurnView } from "../../../chat-state.ts";
import { storedSignal } from "../../base/stored.ts";
import { request } from "../api.ts";
import { markedOwner } from "../frame-state.ts";
import { collection } from "../mirror.ts";
import { go } from "../route.ts";

export const chat: ReadonlySignal<ChatView> = computed(() => collection("chat").value.get("chat")!);
export const turns: ReadonlySignal<TurnView[]> = computed(
  () => [...collection("turns").value.values()],
);
export const isAnswering: ReadonlySignal<boolean> = computed(() =>
  turns.value.some(({ state }) => state === "running")
);
/** The question that is being typed. */
export const draft = storedSignal("chat-draft", "", "sessionStorage");
export const chatDialog = signal<
  "models" | "real-model" | "compare" | "tools" | "system" | undefined
>(undefined);

export async function ask(question: string): Promise<void> {
  const [id] = await request("ask", { question });
  markedOwner.value = { id: id! };
  go({ call: undefined }, "replace");
}

export function closeChatDialog(): void {
  chatDialog.value = undefined;
}

export function nameOf({ name, isMock }: ModelLabel): string {
  return isMock ? "Offline mock" : oneLine(name, 80);
}

export function describeUsage({ inputTokens, outputTokens }: Usage): string {
  return `${inputTokens.toLocaleString("en")} tokens in, ${outputTokens.toLocaleString("en")} out`;
}
