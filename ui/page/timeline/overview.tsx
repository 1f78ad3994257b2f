/** The strip above the diagram: the whole run, with its problems and the part that is in sight. */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ShownStep, Survey } from "../../../report/view/steps.ts";
import { OVERVIEW_COLUMNS, THINNEST_MARK } from "../../../report/view/survey.ts";

const HEIGHT = 30;

interface OverviewProps {
  tracks: Survey["tracks"];
  inSight: ShownStep[];
  onPick(share: number): void;
}

function outline(left: number, width: number, top: number, height: number): string {
  return `M${left} ${top}h${width}v${height}h${-width}z`;
}

export function Overview({ tracks, inSight, onPick }: OverviewProps): VNode {
  const shapes = useMemo(() => {
    const mcpTop = tracks.model.length > 0 ? 19 : 13;
    return ([["error", 1, 8], ["model", 11, 6], ["mcp", mcpTop, 6]] as const).map((
      [name, top, height],
    ) => (
      <path
        key={name}
        class={name}
        d={tracks[name].map(([left, width]) => outline(left, width, top, height)).join("")}
      />
    ));
  }, [tracks]);
  const columns = inSight.map(({ share }) => share * OVERVIEW_COLUMNS);
  const left = Math.min(OVERVIEW_COLUMNS - THINNEST_MARK, ...columns);
  const width = Math.max(left + THINNEST_MARK, ...columns) - left;
  function pick({ buttons, clientX, currentTarget }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    if (buttons === 1) onPick((clientX - left) / width);
  }
  return (
    <svg
      class="overview"
      viewBox={`0 0 ${OVERVIEW_COLUMNS} ${HEIGHT}`}
      preserveAspectRatio="none"
      aria-hidden="true"
      onPointerDown={pick}
      onPointerMove={pick}
    >
      {columns.length > 0 && <path class="frame" d={outline(left, width, 0, HEIGHT)} />}
      {shapes}
    </svg>
  );
}
