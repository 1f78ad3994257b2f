/** The controls that choose among listed values. */
import type { VNode } from "preact";
import { asText } from "../../../protocol/json.ts";
import { oneLine, withCommas } from "../../../report/text.ts";
import type { Shape } from "../../../schema/shape.ts";
import { type Cell, UNSET, valueOf } from "./cell.ts";
import { Combobox, type Suggestion } from "./combobox.tsx";
import type { ControlProps } from "./control.ts";
import { indexAmong } from "./plan.ts";

/** With more values, one is found by typing. */
const MAX_OPTIONS = 100;
const MAX_CHECKBOXES = 24;

/** A string has quotes only where it could be taken for another value. */
export function valueLabel(value: unknown): string {
  const isPlain = typeof value === "string" && value === oneLine(value) &&
    !/^(?:-?[\d.]*|true|false|null)$/.test(value);
  return oneLine(isPlain ? value : JSON.stringify(value), 120);
}

function labelOf({ titles }: Shape, value: unknown): string {
  const title = titles?.get(value);
  return title ? oneLine(title, 120) : valueLabel(value);
}

export function BooleanControl({ cell, naming }: ControlProps): VNode {
  const current = valueOf(cell);
  return (
    <div {...naming} class="row" role="radiogroup">
      {[true, false].map((value) => (
        <label key={value} class="chip mcp">
          <input
            type="radio"
            name={cell.id}
            checked={current === value}
            onChange={() => cell.setValue(value)}
          />
          {String(value)}
        </label>
      ))}
    </div>
  );
}

function LongEnum({ cell, shape, naming, placeholder, canUnset }: ControlProps): VNode {
  const values = shape.values!;
  function suggest(text: string): Suggestion[] {
    const wanted = text.toLowerCase();
    const found = values.filter((value) =>
      `${asText(value)} ${shape.titles?.get(value) ?? ""}`.toLowerCase().includes(wanted)
    );
    const { first = [], rest = [] } = Object.groupBy(
      found,
      (value) => asText(value).toLowerCase().startsWith(wanted) ? "first" : "rest",
    );
    return [...first, ...rest].map((value) => ({
      value,
      get label(): string {
        return [...new Set([valueLabel(value), labelOf(shape, value)])].join(" · ");
      },
    }));
  }
  function onType(text: string): void {
    if (text === "" && canUnset) return cell.set(UNSET);
    cell.setValue(
      values.includes(text) ? text : values.find((one) => asText(one) === text) ?? text,
    );
  }
  return (
    <Combobox
      {...{ naming, suggest, onType }}
      text={asText(valueOf(cell) ?? "")}
      placeholder={placeholder || `One of ${withCommas(values.length)} values`}
      onPick={(value) => cell.setValue(value)}
    />
  );
}

export function EnumControl(props: ControlProps): VNode {
  const { cell, shape, naming, placeholder } = props;
  if (shape.values!.length > MAX_OPTIONS) return <LongEnum {...props} />;
  const current = valueOf(cell) ?? undefined;
  const isUnlisted = current !== undefined && indexAmong(shape.values!, current) < 0;
  const values = isUnlisted ? [...shape.values!, current] : shape.values!;
  const at = indexAmong(values, current);
  return (
    <select
      {...naming}
      class={at < 0 ? "soft" : undefined}
      onChange={({ currentTarget }) => cell.setValue(values[currentTarget.selectedIndex - 1])}
    >
      <option value="" selected={at < 0}>{placeholder || "Choose…"}</option>
      {values.map((value, index) => (
        <option key={index} value={asText(value)} selected={index === at}>
          {labelOf(shape, value)}
          {isUnlisted && index === at && " (not in the schema)"}
        </option>
      ))}
    </select>
  );
}

/** Checkboxes cannot show a value twice, or one that is not listed. */
export function fitsCheckboxes(cell: Cell, { values, nullable }: Shape): boolean {
  if (!values?.length || nullable || values.length > MAX_CHECKBOXES) return false;
  const places = cell.cells.map((item) => indexAmong(values, valueOf(item)));
  return !places.includes(-1) && new Set(places).size === places.length;
}

/** `shape` is that of the items. They are sent in the order in which they were ticked. */
export function Checkboxes({ cell, shape, canUnset }: ControlProps): VNode {
  const chosen = cell.cells.map((item) => valueOf(item));
  function toggle(value: unknown): void {
    const at = indexAmong(chosen, value);
    const next = at < 0 ? [...chosen, value] : chosen.toSpliced(at, 1);
    cell.setValue(next.length === 0 && canUnset ? undefined : next);
  }
  return (
    <div class="row wrap">
      {shape.values!.map((value, index) => (
        <label key={index} class="chip mcp">
          <input
            type="checkbox"
            checked={indexAmong(chosen, value) >= 0}
            onChange={() => toggle(value)}
          />
          <span class="clip">{labelOf(shape, value)}</span>
        </label>
      ))}
    </div>
  );
}
