import { Failure } from "../failure.ts";

export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

export function tooLarge(limit: number): Failure {
  return new Failure("protocol", `A message is larger than the limit of ${limit / 2 ** 20} MB.`, {
    hint: "Send large content in pages, or as a resource link.",
  });
}

/** Cuts a byte stream into lines, in time that grows only with its length. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  readonly #limit: number;
  #unfinished = "";

  constructor(limit: number = MAX_MESSAGE_BYTES) {
    this.#limit = limit;
  }

  /** The lines that `chunk` completes, without their "\n". Throws beyond the limit. */
  push(chunk: Uint8Array): string[] {
    const lines = this.#decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = this.#unfinished + lines[0];
    if (lines[0].length > this.#limit) throw tooLarge(this.#limit);
    this.#unfinished = lines.pop() ?? "";
    return lines;
  }

  /** What has arrived since the last newline. */
  get unfinished(): string {
    return this.#unfinished;
  }

  /** Gives the unfinished line and forgets it. */
  flush(): string {
    const rest = this.#unfinished;
    this.#unfinished = "";
    return rest;
  }
}
