/** One row of the diagram: its time, its arrow between the lanes and its bar in the waterfall. */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { duration } from "../../../report/text.ts";
import { ending, isProblem, LISTEN, type Row } from "../../../report/view/row.ts";
import type { ShownStep } from "../../../report/view/steps.ts";
import type { TimeScale } from "../../../report/view/time-scale.ts";
import { type Layout, percent, px } from "./layout.ts";
import { Marked } from "./marked.tsx";

interface TrackProps {
  step: ShownStep;
  layout: Layout;
  pattern: RegExp | undefined;
}

interface StepRowProps extends TrackProps {
  time: string;
  top: number;
  place: number;
  total: number;
  scale: TimeScale;
  /** Its part in the bracket that joins the selected request to its reply. */
  pair: "opens" | "spans" | "closes" | undefined;
  isSelected: boolean;
  isMarked: boolean;
  isAfterPause: boolean;
  onPick(): void;
}

/** The class that gives a row its colour. */
export function toneOf(row: Row): string {
  return row.isError ? "error" : row.outcome === "unanswered" ? "lost" : row.layer;
}

export function isWaiting({ kind, partner, outcome, isRoutine }: Row): boolean {
  return kind === "request" && partner === undefined && !outcome && !isRoutine;
}

function laneOf({ lanes }: Layout, lane: number): Layout["lanes"][number] | undefined {
  return lanes.find((one) => one.lane === lane);
}

/** Which of several servers or models it concerns, where the lanes' names do not show that. */
function partyOf({ from, to, model }: Row, layout: Layout): string | undefined {
  if (model) return layout.lanes.some(({ name }) => name === model) ? undefined : model;
  const servers = layout.lanes.filter(({ role }) => role === "server");
  if (!layout.isClose || servers.length < 2) return undefined;
  return servers.find(({ lane }) => lane === from || lane === to)?.name;
}

function Track({ step, layout, pattern }: TrackProps): VNode {
  const { places, isClose, track, gutter } = layout;
  const [from, to] = [places.get(step.from)!, places.get(step.to)!];
  const [before, after] = step.busy;
  const tags = [
    step.id !== undefined && `#${step.id}`,
    step.lines && `${step.lines} lines`,
    partyOf(step, layout),
  ].filter(Boolean).join(" · ");
  const label = (
    <span class="label" style={isClose ? { left: px(gutter) } : undefined}>
      <b>
        <Marked text={step.title} pattern={pattern} />
        {tags && <small>{tags}</small>}
      </b>
      {step.detail && (
        <span>
          <Marked text={step.detail} pattern={pattern} />
        </span>
      )}
    </span>
  );
  const isNote = step.kind === "note";
  const isLeftward = isNote ? !isClose && from > track / 2 : to < from;
  const [left, right] = !isNote
    ? [from, to].sort((a, b) => a - b)
    : isLeftward
    ? [0, from]
    : [from, track];
  return (
    <div class="track">
      {[...new Set([...before, ...after])].map((lane) => (
        <i
          key={lane}
          class={`busy ${laneOf(layout, lane)?.role} ${
            !before.includes(lane) ? "begins" : !after.includes(lane) ? "ends" : ""
          }`}
          style={{ left: px(places.get(lane)!) }}
        />
      ))}
      <div
        class={`${isNote ? "lane-note" : `arrow ${step.kind}`} ${isLeftward ? "leftward" : ""}`}
        style={{ left: px(left!), width: px(right! - left!) }}
      >
        {!isClose && label}
      </div>
      {isClose && label}
    </div>
  );
}

function Bar({ step, scale }: { step: ShownStep; scale: TimeScale }): VNode {
  const left = scale.share(step.at);
  if (step.kind !== "request") return <i class="tick" style={{ left: percent(left) }} />;
  const isEndless = step.outcome !== undefined || isWaiting(step);
  const right = isEndless ? 1 : scale.share(step.at + (step.ms ?? 0));
  const waiting = step.method === LISTEN ? "open" : "waiting";
  return (
    <i
      class={`span ${step.hasFailed ? "error" : ""} ${isEndless ? "endless" : ""} ${
        left + right > 1 ? "late" : ""
      }`}
      style={{ left: percent(left), width: percent(right - left) }}
    >
      <span>
        {isWaiting(step) ? waiting : step.ms === undefined ? ending(step) : duration(step.ms)}
      </span>
    </i>
  );
}

export function StepRow(props: StepRowProps): VNode {
  const { step, layout, pattern, time, isMarked, isAfterPause } = props;
  // Scrolling changes only the place of a row and its bar.
  const track = useMemo(
    () => <Track step={step} layout={layout} pattern={pattern} />,
    [step, layout, pattern],
  );
  const route = [...new Set([step.from, step.to])].map((lane) => laneOf(layout, lane)?.name);
  return (
    <div
      id={`step-${step.index}`}
      class={`step ${toneOf(step)} ${isMarked ? "marked" : ""} ${isAfterPause ? "resumes" : ""}`}
      role="option"
      aria-selected={props.isSelected}
      aria-posinset={props.place + 1}
      aria-setsize={props.total}
      data-pair={props.pair}
      style={{ top: px(props.top) }}
      onClick={props.onPick}
    >
      <span class="unseen">{isProblem(step) && "Problem, "}{route.join(" to ")},</span>
      <span class="time">{layout.time > 0 && time}</span>
      {track}
      <div class="fall">
        <div class="scale">
          <Bar step={step} scale={props.scale} />
        </div>
      </div>
    </div>
  );
}
