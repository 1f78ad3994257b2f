/** The lanes and the list of steps. Only the steps in sight are elements. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { duration } from "../../../report/text.ts";
import type { NumberedRow, Survey } from "../../../report/view/steps.ts";
import { PAUSE_MS, TimeScale } from "../../../report/view/time-scale.ts";
import { Icon } from "../base/icon.tsx";
import { laneHeads, type Layout, layoutOf, percent, px } from "./layout.ts";
import { Overview } from "./overview.tsx";
import { timeOf } from "./source.ts";
import { ROW_HEIGHT, type TimelineState } from "./state.ts";
import { StepRow } from "./step-row.tsx";

const SPARE_ROWS = 6;
/** Browsers cap an element's height. Beyond this, one pixel of scrolling passes several of rows. */
const TALLEST = 12_000_000;
/** The waterfall has room for the time at which it starts from this width on. */
const DATED_AXIS = 170;
const NO_TRACKS: Survey["tracks"] = { error: [], model: [], mcp: [] };

interface DiagramProps {
  state: TimelineState;
  markedOwner: string | undefined;
  /** What stands in place of the steps when there are none. */
  children: ComponentChildren;
}

function pairOf(index: number, selected?: NumberedRow): "opens" | "spans" | "closes" | undefined {
  if (selected?.partner === undefined) return undefined;
  const [opening, closing] = [Math.min, Math.max].map((end) =>
    end(selected.index, selected.partner!)
  );
  if (index < opening! || index > closing!) return undefined;
  return index === opening ? "opens" : index === closing ? "closes" : "spans";
}

function Lanes({ layout }: { layout: Layout }): VNode {
  const { lanes, places, isClose, unit } = layout;
  return (
    <div class="track lanes">
      {laneHeads(layout).map(({ role, name, title, lane }) => (
        <span
          key={lane}
          class={`lane ${role}`}
          title={title}
          style={isClose ? undefined : {
            left: px(places.get(lane)!),
            maxWidth: px(lanes.length > 2 ? unit - 2 : 1.6 * unit),
          }}
        >
          <b>{name}</b>
          {name !== role && <small>{role}</small>}
        </span>
      ))}
    </div>
  );
}

export function Diagram({ state, markedOwner, children }: DiagramProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  /** Where the list was last put, which tells the user's scrolling from our own. */
  const scrollTop = useRef(0);
  const isPicking = useRef(false);
  const [width, setWidth] = useState(0);
  const { survey, steps = [], place = 0, total = 0 } = state.loaded.value ?? {};
  const [offset, height, selected] = [state.offset.value, state.height.value, state.selected.value];
  const whole = total * ROW_HEIGHT;
  const stretch = whole > TALLEST ? (whole - height) / (TALLEST - height) : 1;
  const lanes = survey?.lanes ?? [];
  const layout = useMemo(() => layoutOf(lanes, width), [JSON.stringify(lanes), width]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => {
      setWidth(element.clientWidth);
      state.onResize(element.clientHeight);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    scroller.current!.scrollTop = offset / stretch;
    scrollTop.current = scroller.current!.scrollTop;
  }, [state.moves.value]);
  function onScroll(): void {
    const { scrollTop: now, clientHeight } = scroller.current!;
    if (now === scrollTop.current || clientHeight !== height) return;
    state.onScroll((scrollTop.current = now) * stretch);
  }
  function pickShare(share: number): void {
    if (isPicking.current) return;
    isPicking.current = true;
    state.go(() => ({ to: "share", share })).then(() => isPicking.current = false);
  }

  const first = Math.floor(offset / ROW_HEIGHT) - place;
  const end = Math.ceil((offset + height) / ROW_HEIGHT) - place;
  const inSight = steps.slice(Math.max(0, first), Math.max(0, end));
  const start = Math.max(0, first - SPARE_ROWS);
  const drawn = steps.slice(start, Math.max(0, end + SPARE_ROWS));
  // On the scale of the whole run, each bar would be a dot.
  const scale = new TimeScale(inSight);
  const isSelectedDrawn = drawn.some(({ index }) => index === selected?.index);
  return (
    <div
      class={`diagram ${layout.isClose ? "close" : ""} ${survey?.steps ? "" : "blank"}`}
      style={{ "--columns": `${px(layout.time)} ${px(layout.track)} ${px(layout.fall)}` }}
    >
      <Overview tracks={survey?.tracks ?? NO_TRACKS} inSight={inSight} onPick={pickShare} />
      <div class="heads" aria-hidden="true">
        <span class="time">{layout.time > 0 && "time"}</span>
        <Lanes layout={layout} />
        <div class="axis" title="The time that the steps in sight took, without pauses">
          <span>
            {inSight[0] && layout.fall >= DATED_AXIS && timeOf(state.source, inSight[0].at)}
          </span>
          <span>{inSight[0] && `+ ${duration(scale.ms)}`}</span>
        </div>
      </div>
      <div class="body">
        <div class="backdrop" aria-hidden="true">
          <div />
          <div class="track">
            {lanes.map(({ lane, role }) => (
              <i
                key={lane}
                class={`lifeline ${role}`}
                style={{ left: px(layout.places.get(lane)!) }}
              />
            ))}
          </div>
          <div class="fall">
            <div class="scale">
              {scale.pauses.map((share, at) => (
                <i key={at} class="pause" style={{ left: percent(share) }} />
              ))}
            </div>
          </div>
        </div>
        <div
          ref={scroller}
          class="steps"
          role="listbox"
          tabIndex={0}
          aria-label="Steps"
          aria-description="Enter goes to the whole message. A question mark lists the other keys."
          aria-activedescendant={isSelectedDrawn ? `step-${selected!.index}` : undefined}
          onScroll={onScroll}
        >
          <div role="presentation" style={{ height: px(Math.min(TALLEST, whole)) }}>
            {drawn.map((step, at) => {
              const previous = steps[start + at - 1];
              return (
                <StepRow
                  key={step.index}
                  step={step}
                  layout={layout}
                  pattern={state.pattern.value}
                  time={timeOf(state.source, step.at)}
                  top={(place + start + at) * ROW_HEIGHT - offset + offset / stretch}
                  place={place + start + at}
                  total={total}
                  scale={scale}
                  pair={pairOf(step.index, selected)}
                  isSelected={step.index === selected?.index}
                  isMarked={markedOwner !== undefined && step.owner === markedOwner}
                  isAfterPause={previous !== undefined && step.kind !== "reply" &&
                    step.at - previous.at > PAUSE_MS && step.busy[0].length === 0}
                  onPick={() => state.pick(step)}
                />
              );
            })}
          </div>
        </div>
        {total === 0 && <div class="instead">{children}</div>}
        {state.source.live && !state.isFollowing.value && !state.isAtEnd && (
          <button
            type="button"
            class="small newest"
            onClick={() => state.follow()}
          >
            <Icon name="down" />Newest
          </button>
        )}
      </div>
    </div>
  );
}
