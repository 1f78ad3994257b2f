/** What the controls of a form share. */
import { type Context, createContext } from "preact";
import type { Shape } from "../../../schema/shape.ts";
import type { Cell } from "./cell.ts";
import type { FormState } from "./form-state.ts";
import type { Planner } from "./plan.ts";

/** Asks the server what an argument may be, given the other arguments. */
export type Completer = (
  argument: { name: string; value: string },
  others: Record<string, string>,
  signal: AbortSignal,
) => Promise<string[]>;

export interface Form {
  state: FormState;
  planner: Planner;
  complete?: Completer;
}

export const FormContext: Context<Form> = createContext(undefined as unknown as Form);

/** What ties a control to its name, its description and its problems. */
export interface Naming {
  id: string;
  "aria-label": string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "aria-required"?: boolean;
}

export interface ControlProps {
  cell: Cell;
  shape: Shape;
  naming: Naming;
  placeholder: string;
  /** Whether emptying the control leaves the value out. A list's item cannot be left out. */
  canUnset: boolean;
}

export function focusWithin(element: Element | null | undefined): void {
  const stops = "input, textarea, select, button:enabled";
  const target = element?.querySelector<HTMLElement>(`:scope > .body :is(${stops})`) ??
    element?.querySelector<HTMLElement>(stops);
  target?.focus();
}
