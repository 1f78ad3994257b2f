/** Adding, removing and showing the rows of a list or an object. */
import { withCommas } from "../../../report/text.ts";
import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Shape } from "../../../schema/shape.ts";
import { Icon } from "../base/icon.tsx";
import { Cell } from "./cell.ts";
import { type ControlProps, FormContext } from "./control.ts";
import { keysOf, type Planner } from "./plan.ts";

export function AddButton(
  { text, to, onClick }: { text: string; to: string; onClick(): void },
): VNode {
  return (
    <button type="button" class="small add" aria-label={`${text} to ${to}`} onClick={onClick}>
      <Icon name="add" />
      {text}
    </button>
  );
}

/** Draws the first rows, and any that was just added. */
export function Rows(
  { cells, atOnce, row }: { cells: Cell[]; atOnce: number; row(cell: Cell, index: number): VNode },
): VNode {
  const [count, setCount] = useState(atOnce);
  const rows = cells.flatMap((cell, index) =>
    index < count || cell.wantsFocus || cell.isDrawn ? [row(cell, index)] : []
  );
  const hidden = cells.length - rows.length;
  return (
    <>
      {rows}
      {hidden > 0 && (
        <button
          type="button"
          class="link add"
          onClick={() => setCount(count + atOnce)}
        >
          Show more ({withCommas(hidden)} are hidden)
        </button>
      )}
    </>
  );
}

export function newRow(parent: Cell, schema: unknown, planner: Planner): Cell {
  const [first, second] = planner.planOf(schema).variants;
  const empty = { string: "", array: [] }[first!.control as string];
  const row = new Cell(parent, "", second ? undefined : empty ?? planner.startOf(first!));
  row.wantsFocus = true;
  return row;
}

/** The focus moves to the button that adds one, since the one that was pressed is gone. */
export function removeRow(
  parent: Cell,
  type: "array" | "object",
  row: Cell,
  canUnset: boolean,
): void {
  const cells = parent.cells.filter((cell) => cell !== row);
  const group = document.getElementById(parent.id);
  [...group?.querySelectorAll<HTMLElement>(":scope > button.add") ?? []].at(-1)?.focus();
  if (cells.length === 0 && canUnset) parent.setValue(undefined);
  else parent.set({ type, cells });
}

export function addEntry(cell: Cell, shape: Shape, planner: Planner): void {
  const entry = newRow(cell, shape.extra, planner);
  entry.hasOwnKey = true;
  cell.set({ type: "object", cells: [...cell.cells, entry] });
}

/** An object is drawn only once it is set, so a schema that refers to itself has an end. */
export function ClosedObject({ cell, shape, naming }: ControlProps): VNode {
  const { planner } = useContext(FormContext);
  const [first] = keysOf(shape);
  function open(): void {
    if (first === undefined) return addEntry(cell, shape, planner);
    cell.setValue(planner.startOf({ control: "object", shape, label: "" }));
    cell.members([first]).listed[0]!.wantsFocus = true;
  }
  const text = first === undefined ? "Add a key" : "Add fields";
  return <AddButton text={text} to={naming["aria-label"]} onClick={open} />;
}
