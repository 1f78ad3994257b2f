/** Where the lanes run, for the width that there is. */
import { plural } from "../../../report/text.ts";
import type { Survey } from "../../../report/view/steps.ts";

/** In units of a lane's name. The two gaps beside the client hold the words, so they are wider. */
const [TALK_GAP, CROWDED_TALK_GAP, EDGE] = [3.4, 2.2, 0.5];
/** In pixels. */
const [NARROWEST_UNIT, TIME, NARROWEST_TIMED] = [64, 94, 470];
const [CLOSE_GAP, CLOSE_EDGE, WIDEST_GUTTER, NARROWEST_HEAD] = [22, 10, 110, 56];

export interface Layout {
  lanes: Survey["lanes"];
  /** The lanes are drawn close together, and the words stand beside them. */
  isClose: boolean;
  /** These are in pixels. */
  time: number;
  fall: number;
  track: number;
  unit: number;
  /** Where the words begin, if the lanes are close. */
  gutter: number;
  places: Map<number, number>;
}

export function layoutOf(lanes: Survey["lanes"], width: number): Layout {
  const time = width < NARROWEST_TIMED ? 0 : TIME;
  const fall = Math.round(Math.min(360, width * (width < 700 ? 0.18 : 0.21)));
  const track = width - time - fall;
  const client = lanes.findIndex(({ role }) => role === "client");
  const talk = lanes.length > 4 ? CROWDED_TALK_GAP : TALK_GAP;
  let units = EDGE;
  const offsets = lanes.map((_, at) =>
    units += at === 0 ? 0 : at === client || at === client + 1 ? talk : 1
  );
  const unit = track / (units + EDGE);
  const isClose = unit < NARROWEST_UNIT;
  const gap = Math.min(CLOSE_GAP, WIDEST_GUTTER / lanes.length);
  const places = new Map(
    lanes.map((
      { lane },
      at,
    ) => [lane, Math.round(isClose ? CLOSE_EDGE + 4 + at * gap : offsets[at]! * unit)]),
  );
  const gutter = 2 * CLOSE_EDGE + 4 + (lanes.length - 1) * gap;
  return { lanes, isClose, time, fall, track, unit, gutter, places };
}

/** The names above the lanes. Where they would not fit, the lanes of one role share a name. */
export function laneHeads(
  { lanes, isClose, track }: Layout,
): (Survey["lanes"][number] & { title: string })[] {
  const isCrowded = isClose && track / lanes.length < NARROWEST_HEAD;
  const groups = Map.groupBy(lanes, ({ role, lane }) => isCrowded ? role : lane);
  return [...groups.values()].map((group) => {
    const first = group[0]!;
    const name = group.length > 1 ? plural(group.length, first.role) : first.name;
    return { ...first, name, title: group.map(({ name }) => name).join(", ") };
  });
}

export function px(length: number): string {
  return `${Math.round(length * 10) / 10}px`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}
