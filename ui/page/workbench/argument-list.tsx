import type { VNode } from "preact";
import type { JsonObject } from "../../../protocol/json.ts";
import { escapeControls } from "../../../report/text.ts";

/** A model's arguments, whole and with nothing folded away, since an approval rests on them. */
export function ArgumentList(
  { values, ungrounded }: { values: JsonObject; ungrounded: string[] },
): VNode {
  const entries = Object.entries(values);
  if (entries.length === 0) return <p class="soft">There are no arguments.</p>;
  return (
    <dl class="facts box mono argument-list">
      {entries.flatMap(([name, value]) => [
        <dt key={name}>{escapeControls(name)}</dt>,
        <dd key={`${name}=`} class="prose">
          {escapeControls(
            typeof value === "string" && value.includes("\n")
              ? value
              : JSON.stringify(value, null, 2),
          )}
          {ungrounded.includes(name) && <span class="badge warning">made up</span>}
        </dd>,
      ])}
    </dl>
  );
}
