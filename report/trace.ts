import type { TraceEvent } from "../trace/event.ts";
import { prettyJson } from "./json.ts";
import type { Palette, TextStyle } from "./text-style.ts";
import { Narrator, type Step } from "./narrator.ts";
import { duration, escapeControls, indent, oneLine } from "./text.ts";

const ARROWS = { out: "→", in: "←" };
const LAYERS = {
  mcp: "mcp  ",
  http: "http ",
  process: "proc ",
  model: "model",
  app: "app  ",
  note: "note ",
};
const MARGIN = " ".repeat(19);
const NARROWEST_DETAIL = 40;

function colourOf({ layer, direction, isError }: Step, paint: Palette): Palette["red"] {
  if (isError) return paint.red;
  if (layer === "mcp" || layer === "app") return direction === "out" ? paint.cyan : paint.green;
  return { model: paint.magenta, note: paint.yellow, http: paint.dim, process: paint.dim }[layer];
}

function wholeBody(event: TraceEvent, style: TextStyle): string | undefined {
  switch (event.type) {
    case "message":
      return prettyJson(event.message, style);
    case "http-request":
    case "http-response": {
      const headers = Object.entries(event.headers).map(([name, value]) => `${name}: ${value}`);
      return style.paint.dim(
        escapeControls([...headers, ...event.body ? ["", event.body] : []].join("\n")),
      );
    }
    case "model-request":
    case "model-reply": {
      const { at: _at, type: _type, provider: _provider, ...content } = event;
      return prettyJson(content, style);
    }
  }
}

/** Renders one trace, a line for each event. */
export class TraceLines {
  readonly #narrator = new Narrator();
  readonly #servers = new Set<string>();
  readonly #style: TextStyle;
  readonly #full: boolean;

  constructor(style: TextStyle, full: boolean) {
    this.#style = style;
    this.#full = full;
  }

  render(event: TraceEvent): string {
    const { paint, width } = this.#style;
    const step = this.#narrator.describe(event);
    const colour = colourOf(step, paint);
    const label = "server" in event ? event.server : undefined;
    // A name is worth its room only once there are two.
    const server = label && this.#servers.add(label).size > 1 ? `[${oneLine(label, 24)}] ` : "";
    const id = step.id === undefined ? "" : `#${step.id} `;
    const took = step.replyTo ? `  ${duration(step.replyTo.ms)}` : "";
    const isProse = step.layer === "note" || event.type === "stderr" || step.isError || this.#full;
    const room = Math.max(
      NARROWEST_DETAIL,
      width - MARGIN.length - `${server}${id}${step.title} ${took}`.length,
    );
    const detail = isProse ? step.detail : oneLine(step.detail, room);
    const head = [
      paint.dim(`${(event.at / 1000).toFixed(3).padStart(8)}s`),
      ` ${colour(LAYERS[step.layer])}`,
      colour(step.direction ? ARROWS[step.direction] : "·"),
      paint.dim(server + id) +
      (step.title && `${colour(step.layer === "http" ? step.title : paint.bold(step.title))} `),
    ].join(" ");
    const line =
      `${head}${step.layer === "mcp" || step.layer === "model" ? detail : colour(detail)}`
        .trimEnd() + paint.dim(took);
    const body = this.#full && wholeBody(event, this.#style);
    return body ? `${line}\n${indent(body, MARGIN)}` : line;
  }
}
