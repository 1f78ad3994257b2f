import { someOf } from "../schema/keywords.ts";
import { type Change, CHANGE_SEVERITIES, type ChangeSeverity } from "../verify/diff/change.ts";
import type { DiffResult } from "../verify/diff/diff.ts";
import type { JunitSuite } from "./junit.ts";
import { entriesOf, shortened, totals } from "./length.ts";
import type { TextStyle } from "./text-style.ts";
import { indent, oneLine, plural, wrap } from "./text.ts";

const COLOURS = { breaking: "red", notable: "yellow", safe: "green" } as const;
const MARGIN = " ".repeat("breaking  ".length);
/** How many entries of each severity are shown, until the report is short enough. */
const ENTRY_LIMITS = [30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1];
/** In a shortened report. */
const LONGEST_MESSAGE = 300;
const LONGEST_NAME = 100;
const PLACES_SHOWN = 3;
/** A key that comes or goes in this many items is a fact of its own. */
const WIDESPREAD = 3;
/** Within a severity. Most changes have no kind. */
const ORDER: Change["kind"][] = [
  "hidden-text",
  "listing",
  "key",
  undefined,
  "undecided",
  "wording",
];

/** The changes that say the same, each at its own place. */
type Entry = Change[];

/** The kind of item and the place in it, without the item's name. */
function placeOf({ subject, item }: Change): string {
  return item ? item.noun + subject.slice(item.noun.length + 1 + item.name.length) : subject;
}

function entriesIn(changes: Change[]): Entry[] {
  const rank = ([first]: Entry): number => ORDER.indexOf(first!.kind);
  return entriesOf(changes, ({ severity, message, fact = message }) => `${severity} ${fact}`)
    .flatMap((same) => {
      if (same[0]!.kind !== "key") return [same];
      const byPlace = Map.groupBy(same, placeOf);
      const isWidespread = (place: string): boolean => byPlace.get(place)!.length >= WIDESPREAD;
      return entriesOf(same, (one) => isWidespread(placeOf(one)) ? placeOf(one) : "");
    }).sort((a, b) => rank(a) - rank(b) || b.length - a.length);
}

function placesOf(entry: Entry, most: number): string {
  const { item, subject } = entry[0]!;
  const place = placeOf(entry[0]!);
  const listed = (names: string[]): string =>
    someOf(names.map((name) => oneLine(name, LONGEST_NAME)), most);
  if (entry.length === 1) return oneLine(subject, LONGEST_MESSAGE);
  if (!item || entry.some((one) => placeOf(one) !== place)) {
    return `${entry.length} places: ${listed(entry.map((one) => one.subject))}`;
  }
  const within = oneLine(place.slice(item.noun.length), LONGEST_NAME);
  const names = listed(entry.map((one) => one.item!.name));
  return `${within && `${within} of `}${plural(entry.length, item.noun)}: ${names}`;
}

function renderMessage(message: string, { paint, width }: TextStyle): string {
  let colour = "";
  // A run of words may span lines, so each mark switches the colour.
  const text = wrap(message, width - MARGIN.length).replace(/\S+/g, (word) => {
    colour = word.startsWith("[-") ? "red" : word.startsWith("{+") ? "green" : colour;
    const painted = colour ? paint[colour as "red" | "green"](word) : word;
    if (word.endsWith("-]") || word.endsWith("+}")) colour = "";
    return painted;
  });
  return indent(text, MARGIN);
}

function renderEntry(entry: Entry, isShortened: boolean, style: TextStyle): string {
  const { severity, message, fact = message } = entry[0]!;
  const said = entry.every((one) => one.message === message) ? message : fact;
  const label = style.paint[COLOURS[severity]](severity.padEnd(MARGIN.length));
  const places = wrap(placesOf(entry, PLACES_SHOWN), style.width - MARGIN.length);
  return `${label}${style.paint.bold(places.replaceAll("\n", `\n${MARGIN}`))}\n` +
    renderMessage(oneLine(said, isShortened ? LONGEST_MESSAGE : Infinity), style);
}

function remarks({ ignored, baselineFaults: faults }: DiffResult, { width }: TextStyle): string[] {
  const lines = ignored.length > 0 ? [`${plural(ignored.length, "change")} ignored.`] : [];
  if (faults.length === 0) return lines;
  const first = oneLine(`${faults[0]!.subject}: ${faults[0]!.message}`, LONGEST_MESSAGE);
  const count = plural(faults.length, "fault");
  const text =
    `The old catalog has ${count}, so a change may be a repair. The first is in ${first}`;
  return [...lines, wrap(text, width)];
}

/** With `isWhole`, each change is an entry of its own, however long the report gets. */
export function renderChanges(
  result: DiffResult,
  style: TextStyle,
  isWhole: boolean = false,
): string {
  const { changes, ignored } = result;
  const notes = remarks(result, style);
  if (changes.length === 0) {
    return [`No ${ignored.length > 0 ? "other " : ""}changes for a caller.`, ...notes].join("\n");
  }
  const entries = isWhole ? changes.map((change) => [change]) : entriesIn(changes);
  const groups = CHANGE_SEVERITIES.map((grade) =>
    [grade, entries.filter(([first]) => first!.severity === grade)] as const
  );
  const counts = groups.map(([grade, { length }]) => `${length} ${grade}`);
  const last = [totals(counts, entries, "--all"), ...notes].join("\n");

  function render(limitOf: (severity: ChangeSeverity) => number): string {
    const lines = groups.flatMap(([grade, own]) => {
      const limit = limitOf(grade);
      const others = own.length - limit;
      return [
        ...own.slice(0, limit).map((entry) => renderEntry(entry, limit < ENTRY_LIMITS[0]!, style)),
        ...others > 0
          ? [style.paint.dim(`${MARGIN}And ${others} more ${grade}, which --all lists.`)]
          : [],
      ];
    });
    return `${lines.join("\n")}\n\n${last}`;
  }
  return isWhole ? render(() => Infinity) : shortened(CHANGE_SEVERITIES, ENTRY_LIMITS, render);
}

/** One change a place. The other lists are there only if they hold something. */
export function changesAsJson({ changes, ignored, ...others }: DiffResult): object {
  const plain = (list: Change[]): Change[] =>
    list.map(({ severity, subject, message }) => ({ severity, subject, message }));
  const lists = Object.entries({ ignored: plain(ignored), ...others });
  return {
    changes: plain(changes),
    ...Object.fromEntries(lists.filter(([, list]) => list.length > 0)),
  };
}

export function changesAsJunit(
  { changes, ignored }: DiffResult,
  failing: ChangeSeverity[],
): JunitSuite {
  const nameOf = ({ subject, message }: Change): string => `${subject}: ${oneLine(message, 80)}`;
  const cases = [
    ...changes.map((change) => {
      const { severity, subject, message } = change;
      return {
        name: nameOf(change),
        ...failing.includes(severity)
          ? { failure: { message, detail: `${severity}: ${subject}: ${message}` } }
          : { output: `${severity}: ${message}` },
      };
    }),
    ...ignored.map((change) => ({ name: nameOf(change), skipped: "--ignore names it" })),
  ];
  return { name: "mcplab diff", cases: cases.length > 0 ? cases : [{ name: "no changes" }] };
}
