/** The filters, the diagram and the details of one step, in whatever room they are given. */
import { untracked, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FailureView } from "../base/failure-view.tsx";
import { useAsync } from "../base/use-async.ts";
import { Diagram } from "./diagram.tsx";
import { Filters } from "./filters.tsx";
import { focusSteps, handleKey } from "./keys.ts";
import type { TimelineState } from "./state.ts";

interface TimelineProps {
  state: TimelineState;
  /** It is all that the page has, so it takes the focus and every key. */
  isAlone?: boolean;
  /** The steps of this call or turn are marked. */
  markedOwner?: string;
  /** Buttons beside the filters. */
  tools?: ComponentChildren;
  /** What stands in place of the steps while there are none. */
  empty: ComponentChildren;
  ownerLink?(owner: string): ComponentChildren;
}

export function Timeline(
  { state, isAlone, markedOwner, tools, empty, ownerLink }: TimelineProps,
): VNode {
  const root = useRef<HTMLDivElement>(null);
  const toSteps = (): void => focusSteps(root.current!);
  function closeDetails(): void {
    state.deselect();
    toSteps();
  }
  useLayoutEffect(() => {
    const scope = isAlone ? document.documentElement : root.current!;
    const onKey = (event: KeyboardEvent): void => handleKey(event, root.current!, state);
    scope.addEventListener("keydown", onKey);
    if (isAlone) toSteps();
    return () => scope.removeEventListener("keydown", onKey);
  }, [isAlone]);
  useSignalEffect(() => {
    if (state.source.live?.value) untracked(() => state.refresh());
  });
  const [survey, selected, failure] = [
    state.survey.value,
    state.selected.value,
    state.failure.value,
  ];
  // A live timeline has no step selected at first, so its page can start without this code.
  const Details = useAsync(() => selected && import("./details.tsx"), [selected !== undefined])
    .value?.Details;
  return (
    <div
      ref={root}
      class="timeline"
      tabIndex={-1}
      onClick={({ target }) => (target as Element).closest("[data-leaves]") && toSteps()}
    >
      <Filters state={state}>{tools}</Filters>
      {failure && failure.code !== "unreachable" && <FailureView failure={failure} />}
      <div class="split">
        <Diagram state={state} markedOwner={markedOwner}>
          {survey && (
            <div class="empty">
              {survey.steps === 0 ? empty : (
                <>
                  <strong>Nothing matches.</strong>
                  <button type="button" data-leaves onClick={() => state.resetFilter()}>
                    Clear the filters
                  </button>
                </>
              )}
            </div>
          )}
        </Diagram>
        {selected && Details && (
          <Details
            state={state}
            step={selected}
            ownerLink={ownerLink}
            onClose={state.source.live && closeDetails}
          />
        )}
      </div>
    </div>
  );
}
