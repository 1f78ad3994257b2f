import type { VNode } from "preact";
import { escapeControls, oneLine } from "../../../../report/text.ts";
import type { Offer } from "../../../server/server-choices.ts";

/** A command is shown whole, since a click runs it. */
export function Offers(
  { offers, onChoose }: { offers: Offer[]; onChoose(key: string): void },
): VNode {
  return (
    <>
      {[...Map.groupBy(offers, ({ group }) => group)].map(([group, members]) => (
        <section key={group} class="stack tight">
          <h3 class="prose">{escapeControls(group)}</h3>
          <div
            class={members.some(({ lines, problem }) =>
                lines.length > 0 || problem
              )
              ? "offers"
              : "row wrap"}
          >
            {members.map(({ key, name, lines, problem }) => (
              <button
                key={name}
                type="button"
                disabled={!key}
                onClick={() => onChoose(key!)}
              >
                <strong class="prose">{oneLine(name, 200)}</strong>
                {lines.length > 0 && (
                  <span class="mono soft prose">
                    {lines.map((line) => oneLine(line)).join("\n")}
                  </span>
                )}
                {problem && <span class="prose">It cannot be used: {escapeControls(problem)}</span>}
              </button>
            ))}
          </div>
        </section>
      ))}
    </>
  );
}
