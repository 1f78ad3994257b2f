/** The sequence diagram in box-drawing characters. */
import type { Palette, TextStyle } from "../text-style.ts";
import { clip, columns, fold } from "./columns.ts";
import {
  ending,
  isProblem,
  type Lane,
  problemCounts,
  type Row,
  seconds,
  type Sequence,
  totals,
} from "./row.ts";

type Colour = Palette["red"];

const NARROWEST = 40;
const WIDEST = 180;
/** Below this width the times give way to the arrows. */
const NARROWEST_WITH_TIMES = 64;
const NARROWEST_TALK = 21;
const USER_GAP = 9;
const WIDEST_NAME = 24;
/** The name of the lane that servers share when the width has no room for theirs. */
const SHARED_LANE = "others";

function colourOf(row: Row, paint: Palette): Colour {
  if (row.isError) return paint.red;
  if (row.outcome === "unanswered") return paint.yellow;
  if (row.layer === "mcp") return row.kind === "reply" ? paint.green : paint.cyan;
  return row.layer === "model" ? paint.magenta : row.layer === "user" ? paint.blue : paint.gray;
}

/**
 * The column of each lane that fits. The gaps on both sides of the client hold the words, so they
 * get what the names leave over.
 */
function placeLanes(lanes: Lane[], width: number, nameWidth: number): number[] {
  const client = lanes.findIndex(({ role }) => role === "client");
  for (let count = Math.min(lanes.length, width);; count--) {
    const half = (lane: number): number => {
      const name = lane === count - 1 && count < lanes.length ? SHARED_LANE : lanes[lane]!.name;
      return Math.ceil(Math.min(columns(name), nameWidth) / 2) + 2;
    };
    const isTalk = (gap: number): boolean => gap === client || gap === client - 1;
    const gaps = Array.from(
      { length: count - 1 },
      (_, gap) =>
        isTalk(gap) ? 0 : Math.max(gap < client ? USER_GAP : 0, half(gap) + half(gap + 1) + 1),
    );
    const free = width - half(0) - half(count - 1) - 1 - gaps.reduce((sum, gap) => sum + gap, 0);
    const talk = Math.floor(free / gaps.filter((_, gap) => isTalk(gap)).length);
    if (talk < Math.max(NARROWEST_TALK, nameWidth + 5) && count > client + 2) continue;
    let column = half(0);
    return [column, ...gaps.map((gap) => column += gap || talk)];
  }
}

class Diagram {
  readonly #lanes: Lane[];
  readonly #paint: Palette;
  readonly #gutter: number;
  readonly #width: number;
  readonly #nameWidth: number;
  readonly #places: number[];
  /** The lifelines alone. */
  readonly #blank: string;

  constructor({ lanes, rows }: Sequence, { paint, width }: TextStyle) {
    const whole = Math.min(Math.max(width, NARROWEST), WIDEST);
    const hasTimes = whole >= NARROWEST_WITH_TIMES;
    const latest = rows.reduce((most, row) => Math.max(most, row.at), 0);
    this.#lanes = lanes;
    this.#paint = paint;
    this.#gutter = hasTimes ? seconds(latest).length + 1 : 0;
    this.#width = whole - this.#gutter;
    this.#nameWidth = Math.min(
      WIDEST_NAME,
      Math.floor(this.#width / (lanes.length > 2 ? 5 : 3)) - 4,
    );
    this.#places = placeLanes(lanes, this.#width, this.#nameWidth);
    this.#blank = this.#places.reduce((line, place) => `${line.padEnd(place)}│`, "");
  }

  #isShared(lane: number): boolean {
    return this.#places.length < this.#lanes.length && lane >= this.#places.length - 1;
  }

  #place(lane: number): number {
    return this.#places[Math.min(lane, this.#places.length - 1)]!;
  }

  /** `content`, which is `width` columns wide, laid over the lifelines from column `start`. */
  #over(start: number, width: number, content: string, time: string = ""): string {
    const { gray } = this.#paint;
    const before = (time && `${time} `).padStart(this.#gutter) +
      this.#blank.slice(0, start).padEnd(start);
    const after = this.#blank.slice(start + width);
    return gray(before) + content + (after && gray(after));
  }

  *boxes(joint: "below" | "above"): Generator<string> {
    const lines = ["", "", ""];
    let column = -this.#gutter;
    this.#places.forEach((place, lane) => {
      const name = clip(
        this.#isShared(lane) ? SHARED_LANE : this.#lanes[lane]!.name,
        this.#nameWidth,
      );
      const left = Math.floor(columns(name) / 2) + 1;
      const right = columns(name) + 1 - left;
      const edge = (middle: string): string => "─".repeat(left) + middle + "─".repeat(right);
      const { gray, bold } = this.#paint;
      const margin = " ".repeat(Math.max(0, place - left - 1 - column));
      lines[0] += margin + gray(`╭${edge(joint === "above" ? "┴" : "─")}╮`);
      lines[1] += `${margin}${gray("│")} ${bold(name)} ${gray("│")}`;
      lines[2] += margin + gray(`╰${edge(joint === "below" ? "┬" : "─")}╯`);
      column = place + right + 2;
    });
    yield* lines;
  }

  spacer(): string {
    return this.#over(0, 0, "");
  }

  *draw(row: Row): Generator<string> {
    const far = Math.max(row.from, row.to);
    const title = (row.isError ? "✗ " : "") +
      (this.#isShared(far) ? `${this.#lanes[far]!.name}: ` : "") + row.title;
    const time = this.#gutter > 0 ? seconds(row.at) : "";
    yield* row.kind === "note" ? this.#note(row, title, time) : this.#arrow(row, title, time);
  }

  *#note(row: Row, title: string, time: string): Generator<string> {
    const place = this.#place(row.from);
    const colour = colourOf(row, this.#paint);
    const edge = this.#places.length > 1 ? this.#places.at(-1)! : this.#width;
    const isLeft = place > edge - place;
    const room = (isLeft ? place : edge - place) - 3;
    const lines = fold(`${title}: ${row.detail}`, room, 4);
    const width = Math.max(...lines.map(columns));
    for (const [number, line] of lines.entries()) {
      const text = line + " ".repeat(width - columns(line));
      const mark = number === 0 ? "●" : "│";
      yield this.#over(
        isLeft ? place - width - 2 : place,
        width + 3,
        colour(isLeft ? ` ${text} ${mark}` : `${mark} ${text} `),
        number === 0 ? time : "",
      );
    }
  }

  *#arrow(row: Row, title: string, time: string): Generator<string> {
    const { bold, dim, gray } = this.#paint;
    const colour = colourOf(row, this.#paint);
    const start = this.#place(Math.min(row.from, row.to));
    const span = this.#place(Math.max(row.from, row.to)) - start;
    const dash = row.kind === "reply" ? "╌" : "─";
    const room = span - 3;
    const brief = columns(title) > room - 2 ? title.replace("notifications/", "") : title;
    const label = clip(brief, room - 2);
    // What the arrow has no room for goes below it.
    let spare = room - 2 - columns(label);
    const take = (text: string, extra: number): string => {
      if (text === "" || columns(text) + extra > spare) return "";
      spare -= columns(text) + extra;
      return text;
    };
    const end = take(ending(row), 3);
    const id = take(row.id === undefined ? "" : `#${row.id}`, 1);
    const shaft = ` ${colour(bold(label))}${id && ` ${dim(id)}`} ${colour(dash.repeat(spare))}` +
      (end && `${colour(dash)} ${row.outcome ? colour(bold(end)) : dim(end)} `);
    const line = row.from < row.to
      ? colour(`├${dash}`) + shaft + colour("▶") + gray("│")
      : gray("│") + colour("◀") + shaft + colour(`${dash}┤`);
    yield this.#over(start, span + 1, line, time);
    const below = [label !== brief && brief, !end && ending(row), row.detail].filter(Boolean);
    const most = row.layer === "user" || row.isError ? 6 : row.layer === "model" ? 3 : 2;
    const tint = isProblem(row) || row.layer === "http" ? colour : String;
    for (const text of fold(below.join(" · "), room - 1, most)) {
      yield this.#over(start + 3, columns(text) + 1, `${tint(text)} `);
    }
  }
}

/** The lines of the diagram of `shown`, which are some or all of the sequence's rows. */
export function* terminalLines(
  sequence: Sequence,
  shown: Row[],
  style: TextStyle,
): Generator<string> {
  const { paint, width } = style;
  if (shown.length > 0) {
    const diagram = new Diagram(sequence, style);
    yield* diagram.boxes("below");
    for (const [place, row] of shown.entries()) {
      // Air between one exchange and the next.
      if (shown[place - 1]?.kind === "reply" && row.kind !== "reply") yield diagram.spacer();
      yield* diagram.draw(row);
    }
    yield* diagram.boxes("above");
  }
  const trouble = problemCounts(sequence.summary).join(" · ");
  yield* fold(totals(sequence.summary).join(" · "), width, 9).map(paint.dim);
  yield* trouble ? fold(`✗ ${trouble}`, width, 9).map(paint.red) : [paint.green("✓ no errors")];
}
