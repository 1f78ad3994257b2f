/** The controls that are typed in. */
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import { type Cell, jsonTextOf, UNSET, valueOf } from "./cell.ts";
import { Combobox, type Suggestion } from "./combobox.tsx";
import { type ControlProps, FormContext } from "./control.ts";

const LONG_TEXT = /(?:^|[^a-z])(?:body|content|markdown|html|sql|script|code|source|description)$/i;
const LONG_LENGTH = 1000;
const MAX_ROWS = 14;
const COMPLETION_DELAY_MS = 120;
const AS_TYPED = { autoComplete: "off", autocapitalize: "off", spellcheck: false } as const;

function textIn(cell: Cell): string {
  const content = cell.content.value;
  return "text" in content ? content.text : "";
}

function rowsFor(text: string, least: number): number {
  return Math.max(least, text.split("\n", MAX_ROWS).length);
}

export function StringControl({ cell, shape, naming, placeholder, canUnset }: ControlProps): VNode {
  const { state, complete } = useContext(FormContext);
  const [text, name] = [textIn(cell), cell.key.value];
  const enter = (text: string): void =>
    cell.set(text === "" && canUnset ? UNSET : { type: "string", text });
  const onInput = (event: Event): void => enter((event.currentTarget as HTMLInputElement).value);
  const common = { ...naming, ...AS_TYPED, placeholder, value: text, onInput };
  const hasLines = text.includes("\n");
  const isLong = LONG_TEXT.test(name) && !/.code$/i.test(name) && !shape.format ||
    Number(shape.maxLength) >= LONG_LENGTH;

  async function suggest(value: string, signal: AbortSignal): Promise<Suggestion[]> {
    const others = state.root.cells.filter((other) => other !== cell)
      .map((other) => [other.key.value, valueOf(other)])
      .filter(([, given]) => typeof given === "string");
    const values = await complete!({ name, value }, Object.fromEntries(others), signal);
    return values.map((value) => ({ value, label: oneLine(value, 200) }));
  }

  /** As in a field of one line, Enter sends the form. Shift+Enter begins a second line. */
  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, isComposing, currentTarget } = event;
    if (key !== "Enter" || shiftKey || ctrlKey || metaKey || isComposing) return;
    event.preventDefault();
    (currentTarget as HTMLTextAreaElement).form?.requestSubmit();
  }

  if (shape.format === "password" && !hasLines) return <input {...common} type="password" />;
  if (complete && cell.parent === state.root && !hasLines && !isLong) {
    return (
      <Combobox
        {...{ naming, text, placeholder, suggest }}
        delayMs={COMPLETION_DELAY_MS}
        onType={enter}
        onPick={(value) => cell.setValue(value)}
      />
    );
  }
  return (
    <textarea
      {...common}
      class={isLong ? "long" : undefined}
      rows={rowsFor(text, isLong ? 3 : 1)}
      onKeyDown={isLong || hasLines ? undefined : onKeyDown}
    />
  );
}

/** Not `type="number"`, which rounds long numbers and hides text that is no number. */
export function NumberControl({ cell, naming, placeholder }: ControlProps): VNode {
  return (
    <input
      {...naming}
      {...AS_TYPED}
      type="text"
      class="number"
      placeholder={placeholder}
      value={textIn(cell)}
      onInput={({ currentTarget }) => cell.set({ type: "number", text: currentTarget.value })}
    />
  );
}

export function JsonControl({ cell, naming, placeholder }: ControlProps): VNode {
  const text = jsonTextOf(cell);
  return (
    <textarea
      {...naming}
      {...AS_TYPED}
      class="mono"
      rows={rowsFor(text, 1)}
      placeholder={placeholder || "JSON"}
      value={text}
      onInput={({ currentTarget }) => cell.set({ type: "json", text: currentTarget.value })}
    />
  );
}
