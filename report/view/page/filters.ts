/** The search box and the filters, which decide the rows that are shown. */
import { concernsProblem, type Row } from "../row.ts";
import { byId, element } from "./dom.ts";
import { payloads, rows, run } from "./run.ts";

const CHIP_NAMES = {
  model: "Model",
  mcp: "MCP",
  process: "Process",
  note: "Notes",
  http: "All HTTP",
};
/** A search gives the browser a turn this often, so that typing never stalls. */
const SLICE_MS = 12;
const MOST_METHODS = 200;

type Chip = keyof typeof CHIP_NAMES;

/** HTTP that matters by itself goes with the messages. */
function chipOf({ layer, isRoutine }: Row): Chip {
  return layer === "user" ? "model" : layer === "http" && !isRoutine ? "mcp" : layer;
}

/** A word as it is typed, and as it stands inside a JSON string. */
function spellingsOf(word: string): string {
  return [...new Set([JSON.stringify(word).slice(1, -1), word])]
    .map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
}

export class Filters {
  readonly #search = byId<HTMLInputElement>("search");
  readonly #server = byId<HTMLSelectElement>("server");
  readonly #method = byId<HTMLSelectElement>("method");
  readonly #problems = byId<HTMLInputElement>("problems");
  readonly #chips = new Map<Chip, HTMLInputElement>();
  readonly #onResult: (shown: number[], pattern: RegExp | undefined) => void;
  #round = 0;

  constructor(onResult: (shown: number[], pattern: RegExp | undefined) => void) {
    this.#onResult = onResult;
    const present = new Set(rows.map(chipOf));
    for (const chip of (Object.keys(CHIP_NAMES) as Chip[]).filter((chip) => present.has(chip))) {
      const box = Object.assign(element("input"), { type: "checkbox", checked: chip !== "http" });
      byId("layers").append(element("label", `chip ${chip}`, box, CHIP_NAMES[chip]));
      this.#chips.set(chip, box);
    }
    run.lanes.forEach(({ role, name }, lane) => {
      if (role === "server") this.#server.add(new Option(name, String(lane)));
    });
    const methods = new Set(rows.flatMap(({ method }) => method || []));
    for (const method of [...methods].slice(0, MOST_METHODS).sort()) {
      this.#method.add(new Option(method));
    }
    for (const menu of [this.#server, this.#method]) menu.hidden = menu.length < 3;
    byId("filters").addEventListener("input", () => this.apply());
  }

  /** Back to how the page opens, but with `row` among those shown. */
  reset(row?: Row): Promise<void> {
    this.#search.value = this.#server.value = this.#method.value = "";
    this.#problems.checked = false;
    for (const [chip, box] of this.#chips) box.checked = chip !== "http" || row?.isRoutine === true;
    return this.apply();
  }

  async apply(): Promise<void> {
    const round = ++this.#round;
    const words = this.#search.value.split(/\s+/).filter(Boolean).map(spellingsOf);
    const passes = this.#test(words.map((word) => new RegExp(word, "i")));
    const shown: number[] = [];
    let pause = performance.now() + SLICE_MS;
    for (const [index, row] of rows.entries()) {
      if (passes(row)) shown.push(index);
      if (words.length === 0 || index % 64 > 0 || performance.now() < pause) continue;
      await new Promise((resume) => setTimeout(resume));
      if (round !== this.#round) return;
      pause = performance.now() + SLICE_MS;
    }
    this.#onResult(shown, words.length > 0 ? new RegExp(`(${words.join("|")})`, "gi") : undefined);
  }

  #test(words: RegExp[]): (row: Row) => boolean {
    const lane = this.#server.value === "" ? undefined : Number(this.#server.value);
    const [method, onlyProblems] = [this.#method.value, this.#problems.checked];
    const chips = new Set([...this.#chips].filter(([, box]) => box.checked).map(([chip]) => chip));
    const mentions = (row: Row, word: RegExp): boolean => {
      if (word.test(`${row.title} ${row.method ?? ""} ${row.detail}`)) return true;
      if (word.test(payloads[row.event]!)) return true;
      // A message stands in for the headers that it was sent with.
      const request = rows[row.carrier ?? -1];
      const http = request?.from === row.from ? request : rows[request?.partner ?? -1];
      return http !== undefined && word.test(payloads[http.event]!);
    };
    return (row) =>
      chips.has(chipOf(row)) &&
      (lane === undefined || row.from === lane || row.to === lane) &&
      (method === "" || row.method === method) &&
      (!onlyProblems || concernsProblem(row, rows[row.partner ?? -1])) &&
      words.every((word) => mentions(row, word));
  }
}
