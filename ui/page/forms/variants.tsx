/** The choice between the branches of a union. */
import type { VNode } from "preact";
import { useContext, useReducer, useRef } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import type { Shape } from "../../../schema/shape.ts";
import { type Cell, type Content, contentOf, isBlank } from "./cell.ts";
import { FormContext } from "./control.ts";
import type { Plan, Variant } from "./plan.ts";

export interface Choice {
  /** None if only JSON can show what the cell holds. */
  variant?: Variant;
  chooser?: VNode;
  /** The branch that the chooser shows. */
  branch?: Shape;
}

export function useVariant(cell: Cell, plan: Plan, label: string): Choice {
  const { planner } = useContext(FormContext);
  const [, render] = useReducer((renders: number, _: void) => renders + 1, 0);
  const chosen = useRef<Variant>(undefined);
  /** What each branch held when another was chosen. */
  const left = useRef<Map<Variant | undefined, Content>>(undefined);
  const content = cell.content.value;
  const variant = chosen.current = planner.variantFor(plan, cell, chosen.current);
  const { variants, tag } = plan;
  if (variants.length === 1) return { variant };

  /** Keys that both branches describe in the same way keep their values. */
  function begun(next: Variant): Content {
    const start = contentOf(planner.startOf(next, tag), cell);
    if (start.type !== "object" || content.type !== "object") return start;
    const schemaIn = (one: Variant | undefined, key: string): string | undefined =>
      JSON.stringify(one?.shape.properties.get(key));
    const shared = content.cells.filter((one) => {
      const schema = schemaIn(next, one.key.value);
      return !isBlank(one) && schema !== undefined && schema === schemaIn(variant, one.key.value);
    });
    const keys = new Set(shared.map(({ key }) => key.value));
    return {
      ...start,
      cells: [...start.cells.filter(({ key }) => !keys.has(key.value)), ...shared],
    };
  }

  function choose(next: Variant): void {
    left.current ??= new Map();
    if (!isBlank(cell) && content.type !== "null") left.current.set(variant, content);
    chosen.current = next;
    cell.set(left.current.get(next) ?? begun(next));
    render();
  }

  const isOpen = variant && (variant.control !== "object" || content.type === "object");
  const chooser = (
    <label class="row chooser">
      {tag !== undefined && <span class="name" aria-hidden="true">{oneLine(tag, 60)}</span>}
      <select
        aria-label={tag === undefined ? `Type of ${label}` : oneLine(tag)}
        class={isOpen ? undefined : "soft"}
        onChange={({ currentTarget }) => choose(variants[currentTarget.selectedIndex - 1]!)}
      >
        <option value="" disabled selected={!isOpen}>Choose…</option>
        {variants.map((one, index) => (
          <option key={index} value={one.label} selected={isOpen && one === variant}>
            {one.label}
          </option>
        ))}
      </select>
    </label>
  );
  return { variant, chooser, branch: isOpen ? variant.shape : undefined };
}
