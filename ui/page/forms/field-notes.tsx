/** The words around a control. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { asText } from "../../../protocol/json.ts";
import { escapeControls, oneLine, withCommas } from "../../../report/text.ts";
import type { Shape } from "../../../schema/shape.ts";
import { valueLabel } from "./choice-controls.tsx";
import type { Planner } from "./plan.ts";

const SHORT_DESCRIPTION = 200;
const SHOWN_EXAMPLES = 3;
const SHOWN_PROBLEMS = 8;

export function typeLabel(shape: Shape, planner: Planner): string {
  const { types, nullable, format, minimum, maximum, items, prefixItems } = shape;
  const names = types.map((type) => {
    const inner = type === "array" && !prefixItems ? planner.shapeOf(items).types : [];
    return inner.length === 1 ? `${inner[0]}[]` : type;
  });
  const range = minimum !== undefined && maximum !== undefined
    ? `${asText(minimum)} to ${asText(maximum)}`
    : minimum !== undefined
    ? `≥ ${asText(minimum)}`
    : maximum !== undefined && `≤ ${asText(maximum)}`;
  // zod gives every integer the limits of a double, which say nothing.
  const said = range && range.replace(/^-9007199254740991 to 9007199254740991$/, "")
    .replace(/^(.*) to 9007199254740991$/, "≥ $1");
  const type = [...names, ...nullable ? ["null"] : []].join(" | ") || "any";
  return oneLine([type, format, said].filter(Boolean).join(" · "), 80);
}

/** A title that only respells the name, as Pydantic's do, is left out. */
export function titleBeside(name: string, { title = "" }: Shape): string {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  return letters(title) === letters(name) ? "" : oneLine(title, 80);
}

/** Pydantic gives every optional field the default null, which says nothing. */
export function defaultLabel({ default: value, titles }: Shape): string {
  if (value === undefined || value === null) return "";
  return `Default: ${oneLine(titles?.get(value) ?? valueLabel(value), 120)}`;
}

/** `branch` is the chosen one of a union. */
export function Notes(
  { id, shape, branch }: { id: string; shape: Shape; branch?: Shape },
): VNode | null {
  const [isWhole, setWhole] = useState(false);
  const description = [...new Set([shape, branch].map((one) => one?.description?.trim()))].filter(
    Boolean,
  ).join("\n");
  const isLong = description.length > 1.3 * SHORT_DESCRIPTION || description.split("\n").length > 3;
  const examples = shape.examples?.slice(0, SHOWN_EXAMPLES).map(valueLabel).join(", ");
  if (!description && !examples) return null;
  return (
    <div id={id} class="notes soft prose">
      {isLong && !isWhole ? oneLine(description, SHORT_DESCRIPTION) : escapeControls(description)}
      {isLong && " "}
      {isLong && (
        <button
          type="button"
          class="link"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? "Less" : "More"}
        </button>
      )}
      {examples && <div>For example: {examples}</div>}
    </div>
  );
}

export function Problems({ id, problems }: { id: string; problems: string[] }): VNode | null {
  if (problems.length === 0) return null;
  const more = problems.length - SHOWN_PROBLEMS;
  return (
    <div id={id} class="problems error toned prose" role="alert">
      {problems.slice(0, SHOWN_PROBLEMS).map((text) => <p key={text}>{oneLine(text, 400)}</p>)}
      {more > 0 && <p>There are {withCommas(more)} more.</p>}
    </div>
  );
}
