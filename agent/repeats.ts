import { canonicalJson, tryParseJson } from "../protocol/json.ts";
import type { ToolCall } from "../trace/conversation.ts";

export const MAX_SAME_RESULTS = 3;

function keyOf(call: ToolCall): string {
  return canonicalJson([call.name, tryParseJson(call.arguments.trim() || "{}") ?? call.arguments]);
}

/** Remembers the calls of one question, to tell when the model repeats itself. */
export class Repeats {
  readonly #results = new Map<string, { text: string; times: number }>();
  readonly #writes = new Map<string, { isInDoubt: boolean }>();
  #lastWrite: string | undefined;

  noteResult(call: ToolCall, text: string): void {
    const key = keyOf(call);
    const earlier = this.#results.get(key);
    this.#results.set(key, { text, times: earlier?.text === text ? earlier.times + 1 : 1 });
  }

  /** `isInDoubt` says that no result came, so that nobody knows what the call did. */
  noteWrite(call: ToolCall, isInDoubt: boolean): void {
    this.#lastWrite = keyOf(call);
    // After a new change, it is sensible to look again.
    if (!this.#writes.has(this.#lastWrite)) this.#results.clear();
    this.#writes.set(this.#lastWrite, { isInDoubt });
  }

  /** A write after another, as in "build, edit, build", is a new step and no repeat. */
  isRepeatedWrite(call: ToolCall): boolean {
    const key = keyOf(call);
    return key === this.#lastWrite || this.#writes.get(key)?.isInDoubt === true;
  }

  /** The call has had the same result again and again. */
  isStuckOn(call: ToolCall): boolean {
    return (this.#results.get(keyOf(call))?.times ?? 0) >= MAX_SAME_RESULTS;
  }
}
