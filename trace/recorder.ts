import { join } from "node:path";
import { Failure } from "../failure.ts";
import { createFile, writeWhole } from "../system/new-file.ts";
import { fileFailure } from "../system/text-file.ts";
import { VERSION } from "../version.ts";
import type { TraceEvent } from "./event.ts";
import type { Trace } from "./trace.ts";

export const RECORDING_FORMAT = "mcplab-recording";
export const RECORDING_VERSION = 1;

const inputs = new Set<string>();

function realPath(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

/** Marks a recording that this run replays, so that not even `overwrite` can destroy it. */
export function protectRecording(path: string): void {
  inputs.add(realPath(path) ?? path);
}

/** A folder gets a new file for each run, since a host starts its servers again and again. */
function fileFor(path: string, started: string): string {
  const real = realPath(path);
  if (real === undefined) return path;
  if (inputs.has(real)) {
    throw new Failure("usage", `${path} is being replayed, so it cannot be recorded over.`, {
      hint: "Choose another name for --record.",
    });
  }
  const name = `${started.slice(0, 19).replaceAll(":", "-")}-${Deno.pid}.jsonl`;
  return Deno.statSync(real).isDirectory ? join(path, name) : path;
}

/** An event as a line of a recording, in which a message stands as it was sent. */
export function eventJson(event: TraceEvent): string {
  if (event.type !== "message" || event.text === undefined) return JSON.stringify(event);
  const { text, message: _message, ...rest } = event;
  return `${JSON.stringify(rest).slice(0, -1)},"message":${text}}`;
}

/**
 * Writes each event as it happens, so that a crash loses none. Returns the function that stops it.
 * If a write fails, the run goes on unrecorded: `onFailure` hears of it.
 */
export function startRecording(
  trace: Trace,
  place: string,
  overwrite: boolean,
  onFailure: (failure: Failure) => void,
): () => void {
  const started = new Date().toISOString();
  const path = fileFor(place, started);
  const file = createFile(path, overwrite, 0o600);
  const encoder = new TextEncoder();
  const append = (line: string): void => writeWhole(file, encoder.encode(`${line}\n`));
  try {
    append(
      JSON.stringify({
        format: RECORDING_FORMAT,
        version: RECORDING_VERSION,
        mcplab: VERSION,
        started,
      }),
    );
  } catch (error) {
    file.close();
    throw fileFailure("write", path, error);
  }
  const unsubscribe = trace.subscribe((event) => {
    try {
      append(eventJson(event));
    } catch (error) {
      unsubscribe();
      const failure = new Failure("usage", fileFailure("go on recording to", path, error).message, {
        hint:
          "The run was not stopped, and the file holds what came before. Make room on the disk.",
      });
      onFailure(failure);
    }
  });
  return () => {
    unsubscribe();
    file.close();
  };
}
