import type { VNode } from "preact";
import type { FormState } from "./form-state.ts";

/** Asks the server what an argument may be, given the other arguments. */
export type Completer = (
  argument: { name: string; value: string },
  others: Record<string, string>,
  signal: AbortSignal,
) => Promise<string[]>;

/** The fields alone. The `form` element and its buttons are the caller's. */
export function SchemaForm({ state }: { state: FormState; complete?: Completer }): VNode {
  return (
    <>
      <textarea
        class="mono"
        aria-label="Arguments as JSON"
        rows={5}
        value={state.text.value}
        onInput={({ currentTarget }) => state.text.value = currentTarget.value}
      />
      {state.violations.value.map(({ path, message }) => (
        <p key={path} class="error toned">{path} {message}</p>
      ))}
    </>
  );
}
