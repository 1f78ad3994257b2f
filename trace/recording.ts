/** Reads a recording: a header line, then one event a line. */
import { z } from "zod";
import { Failure, messageOf } from "../failure.ts";
import { mayBeRespelt, parseVerbatim } from "../protocol/json-text.ts";
import { isObject, type JsonObject, parseJson, tryParseJson } from "../protocol/json.ts";
import { LineSplitter, MAX_MESSAGE_BYTES } from "../system/lines.ts";
import { onceEach } from "../system/once-each.ts";
import { fileFailure } from "../system/text-file.ts";
import { EVENT_SCHEMAS } from "./event-schemas.ts";
import type { TraceEvent } from "./event.ts";
import { RECORDING_FORMAT, RECORDING_VERSION } from "./recorder.ts";

interface RecordingHeader {
  version: number;
  /** The release that wrote it. */
  mcplab?: string;
  /** When it began, in ISO 8601. */
  started?: string;
}

export interface Recording extends AsyncIterable<TraceEvent> {
  header(): Promise<RecordingHeader>;
}

export const CHUNK_BYTES = 256 * 1024;
/** Leaves room for the largest message and the event around it. */
const MAX_LINE_LENGTH = 2 * MAX_MESSAGE_BYTES;
const MAX_HEADER_LENGTH = 64 * 1024;

const HEADER = z.object({
  format: z.literal(RECORDING_FORMAT),
  version: z.int().positive(),
  mcplab: z.string().optional().catch(undefined),
  started: z.string().optional().catch(undefined),
});

interface Line {
  text: string;
  number: number;
  /** No newline follows it. */
  isOpen?: true;
}

function notARecording(path: string, why: string): Failure {
  return new Failure("usage", `${path} is not a recording: ${why}.`, {
    hint: "Make one with --record FILE, and keep it as UTF-8.",
  });
}

function damaged(path: string, line: number, why: string): Failure {
  return new Failure("usage", `Line ${line} of ${path} is damaged: ${why}.`, {
    hint: "Repair or delete that line, or record the run again.",
  });
}

async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    using file = await Deno.open(path);
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let size; (size = await file.read(buffer)) !== null;) yield buffer.subarray(0, size);
  } catch (error) {
    throw fileFailure("read", path, error);
  }
}

/** Cuts a recording into its lines that are not blank. */
class Lines {
  readonly #path: string;
  readonly #splitter = new LineSplitter(Infinity);
  #number = 0;
  #hasBegun = false;

  constructor(path: string) {
    this.#path = path;
  }

  get isHeaderTooLong(): boolean {
    return !this.#hasBegun && this.#splitter.unfinished.length > MAX_HEADER_LENGTH;
  }

  push(chunk: Uint8Array): Line[] {
    const lines = this.#splitter.push(chunk).map((text) => ({ text, number: ++this.#number }))
      .filter(isFilled);
    this.#hasBegun ||= lines.length > 0;
    if (this.#splitter.unfinished.length <= MAX_LINE_LENGTH) return lines;
    const why = `it is longer than ${MAX_LINE_LENGTH / 2 ** 20} MB`;
    throw damaged(this.#path, this.#number + 1, why);
  }

  /** The line that no newline has ended, if nothing can be missing from it. */
  takeWhole(): Line[] {
    const { unfinished } = this.#splitter;
    return unfinished.trimEnd().endsWith("}") && tryParseJson(unfinished) ? this.flush() : [];
  }

  flush(): Line[] {
    const last = { text: this.#splitter.flush(), number: this.#number + 1, isOpen: true } as const;
    return [last].filter(isFilled);
  }
}

function isFilled(line: Line): boolean {
  return /\S/.test(line.text);
}

/** A chunk's worth at a time. */
async function* linesOf(path: string): AsyncGenerator<Line[]> {
  const lines = new Lines(path);
  for await (const chunk of chunksOf(path)) {
    yield lines.push(chunk);
    if (lines.isHeaderTooLong) break;
  }
  yield lines.flush();
}

function headerIn(path: string, line: Line | undefined): RecordingHeader {
  if (!line) throw notARecording(path, "it is empty");
  const { data } = HEADER.safeParse(tryParseJson(line.text));
  if (!data) throw notARecording(path, `its first line is no "${RECORDING_FORMAT}" header`);
  const { version, mcplab, started } = data;
  if (version <= RECORDING_VERSION) return { version, mcplab, started };
  throw new Failure(
    "usage",
    `${path} is a recording of format version ${version}, and this mcplab reads up to version ${RECORDING_VERSION}.`,
    { hint: `Upgrade mcplab${mcplab ? ` to ${mcplab} or later` : ""}.` },
  );
}

function eventIn(path: string, line: Line, warn: (text: string) => void): TraceEvent | void {
  let value: unknown;
  try {
    value = parseJson(line.text);
  } catch (error) {
    if (error instanceof RangeError) {
      return warn(`${path} has events whose ${error.message}. They are left out.`);
    }
    if (!line.isOpen) throw damaged(path, line.number, "it is not JSON");
    return warn(`${path} is cut off in line ${line.number}. The lines before it are read.`);
  }
  if (!isObject(value) || typeof value.type !== "string") {
    const isHeader = HEADER.safeParse(value).success;
    throw damaged(path, line.number, isHeader ? "a second recording begins" : "it is no event");
  }
  const schema = EVENT_SCHEMAS.get(value.type);
  if (!schema) return warn(`${path} has events of an unknown type. They are left out.`);
  const issue = schema.safeParse(value).error?.issues[0];
  if (value.type === "message" && ("text" in value || mayBeRespelt(line.text))) {
    value.text = JSON.stringify((parseVerbatim(line.text) as JsonObject).message);
  }
  if (!issue) return value as unknown as TraceEvent;
  const problem = issue.message.replace(/^Invalid \w+: /, "");
  throw damaged(path, line.number, `"${issue.path.join(".")}" is wrong (${problem})`);
}

/** Takes the bytes of a recording that is still being written. A half-written line waits for its end. */
export class GrowingRecording {
  header: RecordingHeader | undefined;
  readonly #path: string;
  readonly #warn: (text: string) => void;
  readonly #lines: Lines;
  #isDamaged = false;

  constructor(path: string, onWarning: (text: string) => void) {
    this.#path = path;
    this.#warn = onceEach(onWarning);
    this.#lines = new Lines(path);
  }

  /** Throws a `Failure` if it is no recording or too new. A damaged line is a warning. */
  push(chunk: Uint8Array): TraceEvent[] {
    const events = this.#eventsIn(this.#lines.push(chunk));
    if (this.#lines.isHeaderTooLong) headerIn(this.#path, this.#lines.flush()[0]);
    return events;
  }

  /** For when all that is written so far has been pushed. An editor may save no last newline. */
  takeLast(): TraceEvent[] {
    return this.header ? this.#eventsIn(this.#lines.takeWhole()) : [];
  }

  #eventsIn(lines: Line[]): TraceEvent[] {
    if (!this.header && lines.length > 0) this.header = headerIn(this.#path, lines.shift());
    return lines.flatMap((line) => {
      try {
        return eventIn(this.#path, line, this.#warn) ?? [];
      } catch (error) {
        if (!this.#isDamaged) this.#warn(`${messageOf(error)} Damaged lines are left out.`);
        this.#isDamaged = true;
        return [];
      }
    });
  }
}

/**
 * Each pass over the result reads the file anew, in constant memory, and throws a `Failure` where
 * it is no recording, too new or damaged. Each warning is given once.
 */
export function readRecording(path: string, onWarning: (text: string) => void): Recording {
  const warn = onceEach(onWarning);
  let header: RecordingHeader | undefined;
  return {
    async header(): Promise<RecordingHeader> {
      if (header) return header;
      for await (const [first] of linesOf(path)) if (first) return header = headerIn(path, first);
      return headerIn(path, undefined);
    },
    async *[Symbol.asyncIterator](): AsyncGenerator<TraceEvent> {
      let isFirst = true;
      for await (const lines of linesOf(path)) {
        for (const line of lines) {
          if (isFirst) header = headerIn(path, line);
          const event = !isFirst && eventIn(path, line, warn);
          isFirst = false;
          if (event) yield event;
        }
      }
      if (isFirst) headerIn(path, undefined);
    },
  };
}
