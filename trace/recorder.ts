import { join } from "node:path";
import { Failure } from "../failure.ts";
import { isFile, realPath } from "../system/file-info.ts";
import { beginFile, checkWritable, isStream, writeWhole } from "../system/new-file.ts";
import { fileFailure } from "../system/text-file.ts";
import { VERSION } from "../version.ts";
import type { TraceEvent } from "./event.ts";
import type { Trace } from "./trace.ts";

export const RECORDING_FORMAT = "mcplab-recording";
export const RECORDING_VERSION = 1;

const inputs = new Set<string>();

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

/** The first line of a recording. */
export function headerJson(started: string): string {
  return JSON.stringify({
    format: RECORDING_FORMAT,
    version: RECORDING_VERSION,
    mcplab: VERSION,
    started,
  });
}

/** An event as a line of a recording, in which a message stands as it was sent. */
export function eventJson(event: TraceEvent): string {
  if (event.type !== "message" || event.text === undefined) return JSON.stringify(event);
  const { text, message: _message, ...rest } = event;
  return `${JSON.stringify(rest).slice(0, -1)},"message":${text}}`;
}

interface RecorderOptions {
  overwrite: boolean;
  /** A write failed. The run goes on unrecorded. */
  onFailure(failure: Failure): void;
  warn(text: string): void;
}

function isAnswer(event: TraceEvent): boolean {
  return event.type === "message"
    ? event.from === "server"
    : event.type === "http-response" || event.type === "model-reply";
}

/**
 * Writes each event as it happens, so that a crash loses none. Returns the function that stops it.
 * An earlier file is replaced only at the first answer, since a run may fail before it starts.
 */
export function startRecording(trace: Trace, place: string, options: RecorderOptions): () => void {
  const { overwrite, onFailure, warn } = options;
  const started = new Date().toISOString();
  const path = fileFor(place, started);
  const waiting = [`${headerJson(started)}\n`];
  const begin = (): Deno.FsFile => beginFile(path, waiting.splice(0), { overwrite, mode: 0o600 });
  let file: Deno.FsFile | undefined;
  if (isFile(path) && !isStream(path)) checkWritable(path, { overwrite });
  else file = begin();
  const unsubscribe = trace.subscribe((event) => {
    const line = `${eventJson(event)}\n`;
    try {
      if (file) return writeWhole(file, line);
      waiting.push(line);
      if (isAnswer(event)) file = begin();
    } catch (error) {
      unsubscribe();
      const { message } = error instanceof Failure
        ? error
        : fileFailure("go on recording to", path, error);
      const left = file ? "holds what came before" : "is as it was";
      const hint = `The run was not stopped, and the file ${left}. Make room on the disk.`;
      onFailure(new Failure("usage", message, { hint }));
    }
  });
  return () => {
    unsubscribe();
    file?.close();
    if (waiting.length === 0) return;
    warn(`${path} still holds the earlier run, because no server answered in this one.`);
  };
}
