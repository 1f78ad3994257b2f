/** Every file that mcplab makes or replaces is written here, whole or not at all. */
import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "../failure.ts";
import { infoOf, isSameFile } from "./file-info.ts";
import { fileFailure } from "./text-file.ts";

export interface FileOptions {
  /** Without it, a file that exists is refused. */
  overwrite: boolean;
  /** Without it, a file keeps the mode that it has. */
  mode?: number;
}

type Piece = string | Uint8Array;
type FileContent = Piece | Iterable<Piece>;

const MAX_LINKS = 40;
/** Where `/dev/stdout` and `>(command)` lead. */
const DESCRIPTORS = /^\/(?:dev|proc\/.+)\/fd$/;
const IS_POSIX = Deno.build.os !== "windows";

export function writeWhole(file: Deno.FsFile, content: FileContent): void {
  const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  for (const piece of pieces) {
    const bytes = typeof piece === "string" ? new TextEncoder().encode(piece) : piece;
    for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
  }
}

/** The place that links lead to, which need not exist. An open descriptor has none. */
function placeOf(path: string): string | undefined {
  for (let links = 0; links < MAX_LINKS; links++) {
    const folder = Deno.realPathSync(dirname(path));
    if (DESCRIPTORS.test(folder)) return undefined;
    path = join(folder, basename(path));
    try {
      path = resolve(folder, Deno.readLinkSync(path));
    } catch {
      return path;
    }
  }
  throw new Error("too many levels of symbolic links");
}

/** A pipe, a terminal or an open descriptor is written to, and has no content to replace. */
export function isStream(path: string): boolean {
  const info = infoOf(path);
  if (!info || info.isDirectory || info.isBlockDevice) return false;
  return !info.isFile || placeOf(path) === undefined;
}

/** A file that is being written, and that takes its place only at `commit`. */
interface Draft {
  file: Deno.FsFile;
  commit(): void;
  discard(): void;
}

function draftAt(path: string, mode: number | undefined, commit: () => void = () => {}): Draft {
  const file = Deno.openSync(path, { write: true, createNew: true, mode });
  const discard = (): void => {
    file.close();
    Deno.removeSync(path);
  };
  return { file, commit, discard };
}

function replacement(path: string, mode: number | undefined): Draft {
  const old = infoOf(path);
  if (old?.isBlockDevice) throw new Error("it is a disk");
  // A rename would not ask whether the file itself may be written.
  if (old) Deno.openSync(path, { write: true }).close();
  const place = placeOf(path) ?? path;
  const beside = join(dirname(place), `.mcplab-${crypto.randomUUID()}.tmp`);
  try {
    const draft = draftAt(beside, old ? 0o600 : mode, () => {
      if (old && IS_POSIX) {
        try {
          Deno.chownSync(beside, old.uid, old.gid);
        } catch { /* Only root may give a file away. */ }
        try {
          Deno.chmodSync(beside, mode ?? old.mode! & 0o777);
        } catch { /* Some file systems have no modes. */ }
      }
      draft.file.syncSync();
      Deno.renameSync(beside, place);
    });
    return draft;
  } catch (error) {
    if (!old || !(error instanceof Deno.errors.PermissionDenied)) throw error;
    throw new Failure("usage", `Cannot replace ${path}: its folder is not writable.`, {
      hint: "The new file is made beside the old one. Choose another folder, or make it writable.",
    });
  }
}

function startDraft(path: string, { overwrite, mode }: FileOptions): Draft {
  if (/[/\\]$/.test(path) && !infoOf(path)) throw new Error("it names a folder");
  if (!isStream(path)) return overwrite ? replacement(path, mode) : draftAt(path, mode);
  const file = Deno.openSync(path, { append: true });
  return { file, commit: () => {}, discard: () => file.close() };
}

function writeFailure(path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Deno.errors.AlreadyExists)) return fileFailure("write", path, error);
  return new Failure("usage", `${path} exists already.`, {
    hint: "Choose another name, or overwrite it with --force.",
  });
}

/** As `replaceFile`, for a file that goes on growing: the caller adds to it and closes it. */
export function beginFile(path: string, content: FileContent, options: FileOptions): Deno.FsFile {
  let draft: Draft | undefined;
  try {
    draft = startDraft(path, options);
    writeWhole(draft.file, content);
    draft.commit();
    return draft.file;
  } catch (error) {
    try {
      draft?.discard();
    } catch { /* The first failure is the one to report. */ }
    throw writeFailure(path, error);
  }
}

/** If it fails, what was at `path` is as it was. A link stays, and its target is replaced. */
export function replaceFile(path: string, content: FileContent, options: FileOptions): void {
  beginFile(path, content, options).close();
}

/** Throws what `replaceFile` would, as far as that can be known, and changes nothing. */
export function checkWritable(path: string, options: FileOptions): void {
  try {
    // Opening a pipe is no harmless test: its reader would see the end.
    if (!isStream(path)) startDraft(path, options).discard();
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Refuses an output that would take the place of a recording which the same run reads or makes. */
export function checkSpares(recording: string, output: string | undefined): void {
  if (output === undefined || !isSameFile(recording, output) || isStream(output)) return;
  throw new Failure("usage", `${output} is the recording itself.`, {
    hint: "Give the output another name.",
  });
}
