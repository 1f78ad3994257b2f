import type { ClientStreams } from "../app/serving/streams.ts";
import { notice, stdout } from "./output.ts";

/** stdin and stdout as a server has them. Reading ends when `signal` fires. */
export function standardStreams(signal: AbortSignal): ClientStreams {
  return {
    write: (content) => stdout.write(content),
    async read(onChunk): Promise<void> {
      if (Deno.stdin.isTerminal()) notice("Reading JSON-RPC from stdin, one message per line.");
      const buffer = new Uint8Array(64 * 1024);
      for (let size; (size = await Deno.stdin.read(buffer)) !== null && !signal.aborted;) {
        await onChunk(buffer.subarray(0, size));
      }
    },
  };
}
