/** Puts the lines of a stdio conversation on the trace, whatever they hold. */
import { type Piece, piecesOf } from "../../client/stdout-reader.ts";
import { messageOf } from "../../failure.ts";
import type { Side } from "../../trace/event.ts";
import type { Trace } from "../../trace/trace.ts";
import { isObject, tryParseJson } from "../../protocol/json.ts";
import { LineSplitter } from "../../protocol/lines.ts";

export function piecesIn(line: string): Piece[] {
  const message = tryParseJson(line);
  if (isObject(message)) return [{ message }];
  try {
    return piecesOf(line);
  } catch {
    return [{ stray: line }];
  }
}

export class LineTap {
  readonly #trace: Trace;
  readonly #server: string;
  readonly #from: Side;
  readonly #lines = new LineSplitter();

  constructor(trace: Trace, server: string, from: Side) {
    this.#trace = trace;
    this.#server = server;
    this.#from = from;
  }

  line(line: string): void {
    if (!this.#trace.active) return;
    const origin = { server: this.#server, from: this.#from };
    for (const piece of piecesIn(line)) {
      this.#trace.emit(
        "stray" in piece
          ? { type: "stray", ...origin, text: piece.stray }
          : { type: "message", ...origin, message: piece.message },
      );
    }
  }

  chunk(chunk: Uint8Array): void {
    if (!this.#trace.active) return;
    try {
      for (const line of this.#lines.push(chunk)) this.line(line);
    } catch (error) {
      this.#lines.flush();
      const text = `${messageOf(error)} It is relayed, but not traced.`;
      this.#trace.emit({ type: "note", server: this.#server, text });
    }
  }

  end(): void {
    this.line(this.#lines.flush());
  }
}
