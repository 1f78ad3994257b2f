import type { VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import { type Cell, type Content, isBlank, UNSET } from "./cell.ts";
import { FormContext } from "./control.ts";
import type { Plan, Variant } from "./plan.ts";

const EMPTY: Partial<Record<Variant["control"], unknown>> = { string: "", array: [], object: {} };

interface PresenceProps {
  cell: Cell;
  plan: Plan;
  /** None if the field is shown as JSON because no other control fits. */
  variant?: Variant;
  label: string;
  canUnset: boolean;
}

function presenceOf(cell: Cell, variant?: Variant): string {
  const content = cell.content.value;
  if (!variant) return "JSON";
  if (isBlank(cell)) return "not set";
  if (content.type === "null") return "null";
  const isEmpty = content.type === "string"
    ? content.text === ""
    : content.type === "array"
    ? content.cells.length === 0
    : content.type === "object" && content.cells.every((one) => isBlank(one) && !one.hasOwnKey);
  return isEmpty ? "empty" : "set";
}

/** Shows whether a field is set, not set, null or empty, and changes that. */
export function Presence({ cell, plan, variant, label, canUnset }: PresenceProps): VNode {
  const { state } = useContext(FormContext);
  // The arrow keys choose each option that they pass, so going back to "set" must lose nothing.
  const earlier = useRef<Content>(undefined);
  const now = presenceOf(cell, variant);
  const empty = variant && plan.tag === undefined ? EMPTY[variant.control] : undefined;

  const choices: Record<string, false | undefined | (() => void)> = {
    "set": now === "JSON"
      ? () => {
        const read = state.readCell(cell);
        if (read) cell.setValue(read.value);
      }
      : earlier.current && (() => cell.set(earlier.current!)),
    "not set": canUnset && (() => cell.set(UNSET)),
    "null": plan.shape.nullable && (() => cell.setValue(null)),
    "empty": empty !== undefined && (() => cell.setValue(empty)),
    "default": plan.shape.default !== undefined && plan.shape.default !== null &&
      (() => cell.setValue(plan.shape.default)),
    "JSON": variant?.control !== "json" && (() => {
      const read = state.readCell(cell);
      if (read) cell.set({ type: "json", text: JSON.stringify(read.value, null, 2) ?? "" });
    }),
  };

  function choose(select: HTMLSelectElement): void {
    const choice = choices[select.value];
    if (now === "set" || now === "JSON" && !isBlank(cell)) earlier.current = cell.content.peek();
    // If the choice cannot be made, nothing is drawn again.
    select.value = now;
    if (choice) choice();
  }

  return (
    <select
      class="presence"
      data-presence={now}
      aria-label={`Send ${label} as`}
      value={now}
      onChange={({ currentTarget }) => choose(currentTarget)}
    >
      {Object.keys(choices).filter((name) => name === now || choices[name]).map((name) => (
        <option key={name} value={name}>{name}</option>
      ))}
    </select>
  );
}
