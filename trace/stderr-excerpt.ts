/** Shortens what a server wrote on stderr, so that the cause of a failure stays in view. */

const WHOLE_LINES = 30;
/** How many of each kind are kept of a longer text: half from its start, and half from its end. */
const KEPT = { exception: 8, frame: 8, library: 0, other: 16 };
const MESSAGE_LINES = 6;
const CAUSE_LINES = 3;

const PYTHON_FRAME = /^[\s|]*File ".*", line \d+/;
const PYTHON_CHAIN = /^\s*(?:The above exception|During handling of)/;
/** A frame of JavaScript, Java or .NET. */
const AT_FRAME = /^\s+(?:at \S|\.\.\. \d+ more$)/;
/** Python's rich draws a box around a traceback, and starts each frame with its path. */
const BOX = /^\s*[│╭╰]/;
const BOX_FRAME = /^\s*│ (?:\/|[A-Z]:\\|in \S+:\d)/;
const LIBRARY =
  /(?:site|dist)-packages|node_modules|[/\\]lib[/\\]python|<frozen|[( ](?:node|ext):/i;
const EXCEPTION =
  /^[\s|]*(?:Caused by: |\[cause\]: )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|^panic: |panicked at/;

interface Part {
  kind: keyof typeof KEPT;
  start: number;
  lines: string[];
}

function marginOf(line: string): number {
  return /^[\s|]*/.exec(line)![0].length;
}

function continues({ kind, lines }: Part, line: string): boolean {
  const first = lines[0]!;
  if (PYTHON_FRAME.test(first)) return marginOf(line) > marginOf(first);
  if (BOX_FRAME.test(first)) return /^\s*│/.test(line) && !BOX_FRAME.test(line);
  const isStack = [PYTHON_FRAME, AT_FRAME, BOX].some((pattern) => pattern.test(line));
  return kind === "exception" && lines.length < MESSAGE_LINES && !isStack && !EXCEPTION.test(line);
}

function kindOf(line: string, previous: string = ""): Part["kind"] {
  if ([PYTHON_FRAME, AT_FRAME, BOX_FRAME].some((pattern) => pattern.test(line))) return "frame";
  if (BOX.test(line)) return "library";
  // In Python, whatever follows the last frame is the exception.
  const endsTraceback = PYTHON_FRAME.test(previous) || /^\s*╰/.test(previous);
  return endsTraceback || EXCEPTION.test(line) ? "exception" : "other";
}

function partsOf(lines: readonly string[]): Part[] {
  const parts: Part[] = [];
  lines.forEach((line, start) => {
    const last = parts.at(-1);
    if (last && continues(last, line)) last.lines.push(line);
    else parts.push({ kind: kindOf(line, last?.lines[0]), start, lines: [line] });
  });
  // Even in a library, the frame that raised the first exception tells where that was.
  const root = parts.findIndex(({ kind }) => kind === "exception");
  parts.forEach((part, index) => {
    const isLibrary = part.kind === "frame" &&
      LIBRARY.test(part.lines.slice(0, 3).join("").replace(/ *│\s*│ /g, ""));
    const isInnermost = index === root + (AT_FRAME.test(part.lines[0]!) ? 1 : -1);
    if (isLibrary && !isInnermost) part.kind = "library";
  });
  return parts;
}

/** Of a frame in a box, only its place and the line that was running are kept. */
function keptLines({ start, lines }: Part): number[] {
  const source = BOX_FRAME.test(lines[0]!)
    ? lines.findIndex((line) => /^\s*│\s+│$/.test(line))
    : -1;
  return [...lines.keys()].filter((at) => source < 0 || at < source || lines[at]!.includes("❱"))
    .map((at) => start + at);
}

/** The lines stay as they were written. Libraries' frames go first, and exceptions last. */
export function stderrExcerpt(lines: readonly string[]): string[] {
  if (lines.length <= WHOLE_LINES) return [...lines];
  const kept = new Set(
    [...Map.groupBy(partsOf(lines), ({ kind }) => kind)].flatMap(([kind, parts]) =>
      parts.filter((_, index) => Math.min(index, parts.length - 1 - index) < KEPT[kind] / 2)
    ).flatMap(keptLines),
  );
  const excerpt: string[] = [];
  for (let at = 0; at < lines.length;) {
    const from = at++;
    while (!kept.has(from) && at < lines.length && !kept.has(at)) at++;
    const margin = /^\s*/.exec(lines[from]!)![0];
    excerpt.push(at - from === 1 ? lines[from]! : `${margin}… ${at - from} lines left out`);
  }
  return excerpt;
}

/** The first exception and the nearest frame that led to it, or else the last few lines. */
export function stderrCause(lines: readonly string[]): string[] {
  const parts = partsOf(lines);
  const root = parts.findIndex(({ kind }) => kind === "exception");
  if (root < 0) return lines.filter((line) => /\w/.test(line)).slice(-CAUSE_LINES);
  const next = parts[root + 1]?.lines[0] ?? "";
  const frame = AT_FRAME.test(next)
    ? parts[root + 1]
    : parts.slice(0, root).findLast(({ kind }) => kind === "frame");
  const cause = [parts[root]!, ...frame ? [frame] : []]
    .flatMap((part) => keptLines(part).slice(0, MESSAGE_LINES))
    .sort((a, b) => a - b).map((at) => lines[at]!).filter((line) => /\w/.test(line));
  const chained = cause.findIndex((line) => PYTHON_CHAIN.test(line));
  return chained < 0 ? cause : cause.slice(0, chained);
}
