import type { VNode } from "preact";
import { isExactNumber } from "../../../protocol/json.ts";
import { escapeControls, pluralWithCommas } from "../../../report/text.ts";
import { type JsonNode, memberCount, type Row } from "./json-nodes.ts";
import { preview } from "./json-text.ts";
import { Marked, PlainText } from "./plain-text.tsx";

const PREVIEW_LENGTH = 120;
const LONGEST_TOKEN = 3000;

/** The class that gives a value its colour. */
export function typeOf(value: unknown): string {
  return `json-${isExactNumber(value) ? "number" : value === null ? "null" : typeof value}`;
}

function sizeOf({ value }: JsonNode): string {
  if (typeof value === "string") return pluralWithCommas(value.length, "character");
  return pluralWithCommas(memberCount(value), Array.isArray(value) ? "item" : "key");
}

function Value({ row: { node, kind }, pattern }: { row: Row; pattern?: RegExp }): VNode {
  const { value, range } = node;
  const comma = node.hasComma && ",";
  if (range) return <span class="soft">{range[0]} … {range[1] - 1}</span>;
  if (kind === "end") return <>{Array.isArray(value) ? "]" : "}"}{comma}</>;
  if (kind === "leaf") {
    return (
      <>
        <span class={typeOf(value)}>
          <Marked text={preview(value, LONGEST_TOKEN)} pattern={pattern} />
        </span>
        {comma}
      </>
    );
  }
  if (kind === "closed") {
    return (
      <>
        <span class={`clip ${typeof value === "string" ? typeOf(value) : "soft"}`}>
          {preview(value, PREVIEW_LENGTH)}
        </span>
        <span class="size">{sizeOf(node)}</span>
      </>
    );
  }
  if (typeof value !== "string") return <>{Array.isArray(value) ? "[" : "{"}</>;
  return (
    <>
      <span class="size">{sizeOf(node)}</span>
      <PlainText text={value} pattern={pattern} />
    </>
  );
}

interface RowProps {
  row: Row;
  /** Only the selected row has one. */
  id?: string;
  index: number;
  pattern?: RegExp;
}

export function JsonRow({ row, id, index, pattern }: RowProps): VNode {
  const { node: { step, depth }, kind } = row;
  const style = { "--depth": depth };
  if (kind === "end") {
    return (
      <div class="line" style={style} aria-hidden="true">
        <Value row={row} />
      </div>
    );
  }
  return (
    <div
      id={id}
      class="line"
      role="treeitem"
      style={style}
      data-index={index}
      aria-level={depth + 1}
      aria-selected={id !== undefined}
      aria-expanded={kind === "leaf" ? undefined : kind === "open"}
    >
      {typeof step === "string" && (
        <span class="key">
          <Marked
            text={escapeControls(JSON.stringify(step.slice(0, LONGEST_TOKEN)))}
            pattern={pattern}
          />
          {": "}
        </span>
      )}
      <Value row={row} pattern={pattern} />
    </div>
  );
}
