import { Failure } from "../failure.ts";
import { type TextStyle, textStyle } from "../report/text-style.ts";
import { escapeControls, indent } from "../report/text.ts";
import { fileFailure } from "../system/text-file.ts";

type Stream = typeof Deno.stdout | typeof Deno.stderr;

const PIPED_WIDTH = 100;
const encoder = new TextEncoder();

let statusShownOn: Output | undefined;

function clearStatus(): void {
  const output = statusShownOn;
  statusShownOn = undefined;
  output?.write("\r\x1b[2K");
}

let aroundWrite: ((write: () => void) => void) | undefined;

/** While a line is being edited, `around` moves it out of the way of whatever else is written. */
export function keepBelowOutput(around: (write: () => void) => void): Disposable {
  clearStatus();
  aroundWrite = around;
  return { [Symbol.dispose]: () => aroundWrite = undefined };
}

/** One of the two output streams. What is written is written whole before the call returns. */
class Output {
  readonly #stream: Stream;
  readonly #onError: (error: unknown) => void;
  #style: TextStyle | undefined;
  /** Changes all text that is written, except by `writeAsItIs`. */
  filter: ((text: string) => string) | undefined;

  constructor(stream: Stream, onError: (error: unknown) => void) {
    this.#stream = stream;
    this.#onError = onError;
  }

  get isTerminal(): boolean {
    return this.#stream.isTerminal();
  }

  get style(): TextStyle {
    return this.#style ??= this.isTerminal
      ? textStyle(!Deno.noColor, Deno.consoleSize().columns || PIPED_WIDTH)
      : textStyle(false, PIPED_WIDTH);
  }

  write(content: string | Uint8Array): void {
    this.writeAsItIs(this.filter && typeof content === "string" ? this.filter(content) : content);
  }

  writeAsItIs(content: string | Uint8Array): void {
    clearStatus();
    if (aroundWrite) aroundWrite(() => this.#writeWhole(content));
    else this.#writeWhole(content);
  }

  #writeWhole(content: string | Uint8Array): void {
    let rest = typeof content === "string" ? encoder.encode(content) : content;
    while (rest.length > 0) {
      try {
        rest = rest.subarray(this.#stream.writeSync(rest));
      } catch (error) {
        if (!(error instanceof Deno.errors.WouldBlock)) return this.#onError(error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  }

  line(text: string = ""): void {
    this.write(`${text}\n`);
  }

  /** A line that, on a terminal, the next output replaces. */
  status(text: string): void {
    if (aroundWrite) return;
    // Wrapping is turned off, because only one row is cleared, and some characters are two wide.
    this.write(this.isTerminal ? `\x1b[?7l${text}\x1b[?7h` : `${text}\n`);
    statusShownOn = this.isTerminal ? this : undefined;
  }
}

const readerGone = new AbortController();

/** Fires when stdout's reader has left, as `head` does. The command then ends quietly. */
export const stdoutClosed: AbortSignal = readerGone.signal;

/** For results. */
export const stdout = new Output(Deno.stdout, (error) => {
  if (error instanceof Deno.errors.BrokenPipe) readerGone.abort();
  else throw fileFailure("write", "to stdout", error);
});
/** For everything else. A full disk under it must not stop a server, and cannot be reported. */
export const stderr = new Output(Deno.stderr, () => {});

export function printJson(value: unknown): void {
  stdout.line(escapeControls(JSON.stringify(value, null, 2)));
}

export function notice(text: string): void {
  stderr.line(stderr.style.paint.dim(escapeControls(text)));
}

export function warn(text: string): void {
  stderr.line(`${stderr.style.paint.yellow("warning:")} ${escapeControls(text)}`);
}

/** An error: the cause, and what to do. */
export function complain(cause: string, hint?: string): void {
  const { paint } = stderr.style;
  stderr.line(`${paint.red(paint.bold("error:"))} ${escapeControls(cause)}`);
  if (hint) stderr.line(paint.dim(escapeControls(hint)));
}

/** Shows a `Failure` with its details and its hint. Any other error is thrown on. */
export function showFailure(error: unknown, redact: (text: string) => string): void {
  if (!(error instanceof Failure)) throw error;
  const { message, details, hint } = error;
  complain(
    redact([message, ...details.map((detail) => indent(detail, "  "))].join("\n")),
    hint && redact(hint),
  );
}
