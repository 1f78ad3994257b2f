/** A field, and the lists and objects that are made of fields. */
import type { ComponentChildren, VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { oneLine } from "../../../report/text.ts";
import type { Shape } from "../../../schema/shape.ts";
import { IconButton } from "../base/icon.tsx";
import { type Cell, numberIn } from "./cell.ts";
import { BooleanControl, Checkboxes, EnumControl, fitsCheckboxes } from "./choice-controls.tsx";
import { type ControlProps, focusWithin, FormContext, type Naming } from "./control.ts";
import { defaultLabel, Notes, Problems, titleBeside, typeLabel } from "./field-notes.tsx";
import { keysOf } from "./plan.ts";
import { Presence } from "./presence.tsx";
import { AddButton, addEntry, ClosedObject, newRow, removeRow, Rows } from "./rows.tsx";
import { JsonControl, NumberControl, StringControl } from "./text-controls.tsx";
import { useVariant } from "./variants.tsx";

/** How many are drawn at first, and then at each "Show more". */
const ROWS_AT_ONCE = 50;
const PROPERTIES_AT_ONCE = 500;

const CONTROLS = {
  string: StringControl,
  number: NumberControl,
  boolean: BooleanControl,
  enum: EnumControl,
  json: JsonControl,
};

interface FieldProps {
  cell: Cell;
  schema: unknown;
  /** A property is named by the schema, an entry by the user, and an item by its place. */
  kind: "property" | "entry" | "item";
  label: string;
  /** What stands before an item. */
  index?: number;
  isRequired?: boolean;
  /** The schema does not allow its key. */
  isUnlisted?: boolean;
  /** Buttons that move or remove it. */
  children?: ComponentChildren;
}

/** A number is faulted while it is typed only if no further digit can make it one. */
function problemsOf(cell: Cell): string[] {
  const [content, problems] = [cell.content.value, cell.problems.value];
  const isNoNumber = content.type === "number" &&
    (numberIn(content.text) ?? numberIn(`${content.text}0`)) === undefined;
  return problems.length === 0 && isNoNumber ? ["This is not a number."] : problems;
}

function Field(props: FieldProps): VNode {
  const { cell, schema, kind, label, index, isRequired, isUnlisted, children } = props;
  const { planner } = useContext(FormContext);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    cell.fields++;
    if (cell.wantsFocus) {
      const key = element.current!.querySelector<HTMLElement>(":scope > .head > input");
      if (key) key.focus();
      else focusWithin(element.current);
    }
    cell.wantsFocus = false;
    return () => {
      cell.fields--;
    };
  }, [cell]);

  const plan = planner.planOf(schema);
  const { variant, chooser, branch } = useVariant(cell, plan, label);
  const { control = "json", shape = plan.shape } = variant ?? {};
  const content = cell.content.value;
  // An entry keeps its row while it has no value.
  if (kind === "entry" && content.type === "unset") cell.hasOwnKey = true;
  const problems = problemsOf(cell);
  const isGroup = control === "array" || control === "object";
  const canUnset = kind === "property";
  const naming: Naming = {
    id: cell.id,
    "aria-label": label,
    "aria-describedby": `${cell.id}-problems ${cell.id}-type ${cell.id}-notes`,
    ...!isGroup && { "aria-invalid": problems.length > 0, "aria-required": isRequired },
  };
  const placeholder = content.type === "null"
    ? "null"
    : content.type === "string"
    ? canUnset ? "Empty string" : ""
    : defaultLabel(plan.shape);
  const facts = [
    titleBeside(label, plan.shape),
    typeLabel(plan.shape, planner),
    // These have no placeholder to show it.
    (isGroup || control === "boolean") && defaultLabel(plan.shape),
  ];
  const shared = { cell, shape, naming, placeholder, canUnset };
  const Control = isGroup ? undefined : CONTROLS[control];
  const isInline = kind !== "property" && !isGroup;
  return (
    <div
      ref={element}
      class={`field ${isInline ? "inline" : ""} ${problems.length > 0 ? "faulty" : ""}`}
    >
      <div class="head">
        {kind === "entry"
          ? (
            <input
              type="text"
              class="mono"
              aria-label={`Key of ${label}`}
              placeholder="Key"
              autoComplete="off"
              spellcheck={false}
              value={cell.key.value}
              onInput={({ currentTarget }) => cell.rename(currentTarget.value)}
            />
          )
          : (
            <label class={index === undefined ? "name" : "name soft"} for={cell.id}>
              {index ?? label}
            </label>
          )}
        {isRequired && <span class="error toned" title="Required" aria-hidden="true">*</span>}
        {kind === "property" && (
          <span id={`${cell.id}-type`} class="type soft">
            {facts.filter(Boolean).join(" · ")}
          </span>
        )}
      </div>
      {kind === "property" && <Notes id={`${cell.id}-notes`} shape={plan.shape} branch={branch} />}
      {Control
        ? (
          <div class="body row">
            {chooser}
            <Control {...shared} />
          </div>
        )
        : (
          <div
            {...naming}
            role="group"
            class={`body stack ${
              cell.cells.length > 0 || content.type === "object" ? "nested" : ""
            }`}
          >
            {chooser}
            {control === "array"
              ? <Items {...shared} />
              : content.type === "object"
              ? <Members cell={cell} shape={shape} label={label} tag={plan.tag} />
              : !chooser && <ClosedObject {...shared} />}
          </div>
        )}
      <div class="tools row">
        <Presence {...{ cell, plan, variant, label, canUnset }} />
        {children}
      </div>
      {isUnlisted && problems.length === 0 && (
        <p class="problems warning toned">This is not in the schema.</p>
      )}
      <Problems id={`${cell.id}-problems`} problems={problems} />
    </div>
  );
}

function Items(props: ControlProps): VNode {
  const { cell, shape, naming: { "aria-label": label }, canUnset } = props;
  const { planner } = useContext(FormContext);
  const { cells } = cell;
  const { prefixItems = [], items } = shape;
  const itemShape = planner.planOf(items).shape;
  // Rows stay rows while they are edited.
  const hasRows = cells.some(({ isDrawn }) => isDrawn);
  if (prefixItems.length === 0 && !hasRows && fitsCheckboxes(cell, itemShape)) {
    return <Checkboxes {...props} shape={itemShape} />;
  }
  const setCells = (cells: Cell[]): void => cell.set({ type: "array", cells });
  const schemaAt = (index: number): unknown => prefixItems[index] ?? items;

  function add(): void {
    const count = Math.max(1, prefixItems.length - cells.length);
    const added = Array.from(
      { length: count },
      (_, index) => newRow(cell, schemaAt(cells.length + index), planner),
    );
    for (const later of added.slice(1)) later.wantsFocus = false;
    setCells([...cells, ...added]);
  }

  function move(index: number, step: number): void {
    const pressed = document.activeElement as HTMLElement;
    if (index + step < prefixItems.length || index + step >= cells.length) return;
    setCells(cells.with(index, cells[index + step]!).with(index + step, cells[index]!));
    requestAnimationFrame(() => document.activeElement === document.body && pressed.focus());
  }

  function row(item: Cell, index: number): VNode {
    const name = `${label}.${index}`;
    const isFixed = index < prefixItems.length;
    return (
      <Field
        key={item.id}
        cell={item}
        schema={schemaAt(index)}
        kind="item"
        label={name}
        index={index}
      >
        {!isFixed && cells.length > prefixItems.length + 1 && (
          <>
            <IconButton
              isSmall
              icon="up"
              label={`Move ${name} up`}
              onClick={() => move(index, -1)}
            />
            <IconButton
              isSmall
              icon="down"
              label={`Move ${name} down`}
              onClick={() => move(index, 1)}
            />
          </>
        )}
        {(!isFixed || index === cells.length - 1) && (
          <IconButton
            isSmall
            icon="close"
            label={`Remove ${name}`}
            onClick={() => removeRow(cell, "array", item, canUnset)}
          />
        )}
      </Field>
    );
  }

  const isFull = prefixItems.length > 0 && cells.length >= prefixItems.length && !items;
  const text = prefixItems.length - cells.length > 1 ? "Add items" : "Add an item";
  return (
    <>
      <Rows cells={cells} atOnce={ROWS_AT_ONCE} row={row} />
      {!isFull && <AddButton text={text} to={label} onClick={add} />}
    </>
  );
}

/** The union's chooser stands for `tag`. */
export function Members(
  { cell, shape, label, tag }: { cell: Cell; shape: Shape; label: string; tag?: string },
): VNode {
  const { planner } = useContext(FormContext);
  const { listed, others } = cell.members(keysOf(shape));
  const required = new Set(shape.required);

  function property(member: Cell): VNode {
    const key = member.key.peek();
    return (
      <Field
        key={member.id}
        cell={member}
        schema={shape.properties.get(key) ?? shape.extra}
        kind="property"
        label={oneLine(key, 200) || JSON.stringify(key)}
        isRequired={required.has(key)}
      />
    );
  }

  function entry(member: Cell, index: number): VNode {
    const name = `${label} entry ${index + 1}`;
    return (
      <Field
        key={member.id}
        cell={member}
        schema={shape.extra}
        kind="entry"
        label={name}
        isUnlisted={shape.extra === undefined}
      >
        <IconButton
          isSmall
          icon="close"
          label={`Remove ${name}`}
          onClick={() => removeRow(cell, "object", member, false)}
        />
      </Field>
    );
  }

  return (
    <>
      <Rows
        cells={listed.filter(({ key }) => key.peek() !== tag)}
        atOnce={PROPERTIES_AT_ONCE}
        row={property}
      />
      <Rows cells={others} atOnce={ROWS_AT_ONCE} row={entry} />
      {shape.extra !== undefined && (
        <AddButton
          text="Add a key"
          to={label}
          onClick={() => addEntry(cell, shape, planner)}
        />
      )}
    </>
  );
}
