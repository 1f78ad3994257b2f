import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { escapeControls, oneLine, pluralWithCommas } from "../../../report/text.ts";
import { FailureView } from "../base/failure-view.tsx";
import { useAsync } from "../base/use-async.ts";
import type { Difference, Run } from "./differences.ts";
import { preview } from "./json-text.ts";
import { JsonTree } from "./json-tree.tsx";
import { Paged } from "./paged.tsx";
import { PlainText } from "./plain-text.tsx";

const FIRST_DIFFERENCES = 50;
/** A longer value is shown as a tree, and two longer texts as one text with its changes. */
const SHORT_VALUE = 200;
const SHORT_TEXT = 60;
const CONTEXT = /^(?:[^\n]{0,160}\n){0,2}[^\n]{0,160}/;
const LONGEST_INLINE_RUN = 4000;

type TextRuns = (before: string, after: string) => Run[];

/** Of text that stayed, only what is near a change is shown. */
function Unchanged(
  { text, isFirst, isLast }: { text: string; isFirst: boolean; isLast: boolean },
): VNode {
  const head = isFirst ? "" : CONTEXT.exec(text)![0];
  const tail = isLast ? "" : text.slice(-300).split("\n").slice(-3).join("\n");
  const hidden = text.slice(head.length, text.length - tail.length);
  if (hidden.length < SHORT_TEXT) return <>{escapeControls(text)}</>;
  const lines = hidden.replace(/^\n|\n$/g, "").split("\n").length;
  return (
    <>
      {escapeControls(head)}
      <span class="gap">
        {lines > 1
          ? pluralWithCommas(lines, "unchanged line")
          : pluralWithCommas(hidden.length, "unchanged character")}
      </span>
      {escapeControls(tail)}
    </>
  );
}

function TextChange(
  { before, after, textRuns }: { before: string; after: string; textRuns: TextRuns },
): VNode {
  const runs = useMemo(() => textRuns(before, after), [before, after]);
  return (
    <div class="box scrolled mono prose" tabIndex={0}>
      {runs.map(({ value, added, removed }, at) => {
        if (!added && !removed) {
          return (
            <Unchanged key={at} text={value} isFirst={at === 0} isLast={at === runs.length - 1} />
          );
        }
        const Tag = added ? "ins" : "del";
        // A change in the line endings alone would otherwise not be seen.
        const text = value.trim() ? value : value.replaceAll("\r", "\\r").replaceAll("\n", "↵\n");
        return (
          <Tag key={at} class={added ? "fine" : "error"}>
            {text.length > LONGEST_INLINE_RUN ? <PlainText text={text} /> : escapeControls(text)}
          </Tag>
        );
      })}
    </div>
  );
}

function Side({ value, isAfter }: { value: unknown; isAfter?: boolean }): VNode | null {
  if (value === undefined) return null;
  const short = preview(value, SHORT_VALUE);
  return (
    <div class={`side mono ${isAfter ? "fine" : "error"}`}>
      <span class="toned" role="img" aria-label={isAfter ? "After" : "Before"}>
        {isAfter ? "+" : "−"}
      </span>
      {short.length > SHORT_VALUE ? <JsonTree value={value} /> : <span class="prose">{short}</span>}
    </div>
  );
}

function Change(
  { difference: { path, before, after }, textRuns }: { difference: Difference; textRuns: TextRuns },
): VNode {
  const isText = typeof before === "string" && typeof after === "string" &&
    Math.max(before.length, after.length) > SHORT_TEXT;
  const [tone, word] = before === undefined
    ? ["fine", "added"]
    : after === undefined
    ? ["error", "removed"]
    : ["warning", "changed"];
  return (
    <div class="stack tight difference">
      <div class="row">
        <span class={`badge ${tone}`}>{word}</span>
        <code class="prose">{oneLine(path, 400)}</code>
      </div>
      {isText ? <TextChange before={before} after={after} textRuns={textRuns} /> : (
        <div>
          <Side value={before} />
          <Side value={after} isAfter />
        </div>
      )}
    </div>
  );
}

/** The differences between two JSON values, such as two results, by their paths. */
export function Comparison({ before, after }: { before: unknown; after: unknown }): VNode {
  const { value, failure, isLoading } = useAsync(async () => {
    const { differencesOf, textRuns, MOST_DIFFERENCES } = await import("./differences.ts");
    const differences = differencesOf(before, after);
    return { differences, textRuns, isCut: differences.length === MOST_DIFFERENCES };
  }, [before, after]);
  if (failure) return <FailureView failure={failure} />;
  const count = pluralWithCommas(value?.differences.length ?? 0, "difference");
  return (
    <div class="comparison stack" aria-busy={isLoading}>
      <p class="soft" role="status">
        {!value
          ? "Comparing…"
          : value.differences.length === 0
          ? "The two results are the same."
          : value.isCut
          ? `The first ${count}`
          : count}
      </p>
      {value && (
        <Paged items={value.differences} first={FIRST_DIFFERENCES} noun="difference">
          {(difference, at) => (
            <Change key={at} difference={difference} textRuns={value.textRuns} />
          )}
        </Paged>
      )}
    </div>
  );
}
