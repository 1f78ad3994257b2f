/** Words a result. Every value in an answer was returned by a tool or stated in the question. */
import type { Request } from "./request.ts";
import type { Field, Result, Row } from "./results.ts";
import { isPlural, LIGHT, overlap, termsOf, wordsOf } from "./words.ts";

const MAX_ITEMS = 20;
const MAX_PROSE = 4000;
const LONG_VALUE = 160;

export const cut = (text: string, length: number = MAX_PROSE): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
const label = (key: string): string =>
  wordsOf(key.replace(/^(details?|data|info|properties|attributes) /, "")).join(" ");
const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const sentence = (text: string): string => /[.!?…]$/.test(text) ? text : `${text}.`;

export function joined(parts: string[]): string {
  return parts.length < 2 ? parts.join("") : `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;
}

function shown({ text }: Field): string {
  return text === "true" ? "yes" : text === "false" ? "no" : cut(text, LONG_VALUE);
}

const pairs = (fields: Field[]): string =>
  fields.map((field) => `${label(field.key)}${field.key && ": "}${shown(field)}`).join("; ");

/** The field that a person would call the row by. */
function headOf({ fields }: Row): Field | undefined {
  return fields.find(({ key }) => /^(full |display )?(name|title|subject|label)$/.test(label(key)));
}

function line(row: Row): string {
  if (row.source) return cut(row.source, 2 * LONG_VALUE);
  const head = headOf(row) ?? row.fields.find(({ key }) => /\bid$/.test(label(key)));
  const rest = pairs(row.fields.filter((field) => field !== head));
  return head ? `${shown(head)}${rest && ` (${rest})`}` : rest;
}

export function bullets(rows: Row[]): string {
  const more = rows.length > MAX_ITEMS ? [`…and ${rows.length - MAX_ITEMS} more`] : [];
  return [...rows.slice(0, MAX_ITEMS).map(line), ...more].map((text) => `- ${text}`).join("\n");
}

/** One record: what was asked first, as a sentence; then the rest; then any long text. */
function record(row: Row, request: Request, subject: string): string {
  const isLong = ({ text }: Field): boolean => text.length > LONG_VALUE || text.includes("\n");
  const head = headOf(row);
  const short = row.fields.filter((field) => !isLong(field) && field !== head);
  const asked = short.filter(({ key, text }) =>
    !request.text.includes(text) && !/^(true|false)$/.test(text) && !/\bid$/.test(label(key)) &&
    termsOf(key).some((term) =>
      !LIGHT.has(term) && request.tokens.some(({ stems }) => overlap(stems, [term]))
    )
  );
  const rest = pairs(short.filter((field) => !asked.includes(field) && field.text !== subject));
  const own = short.find(({ text }) => text === subject);
  // A bare number needs its noun: "room 12".
  const noun = own && /^\d+$/.test(subject) ? label(own.key).replace(/ id$/, "") : "";
  const about = head?.text ?? `${noun} ${subject}`.trim();
  const claim = joined(
    asked.map((field) =>
      `the ${label(field.key)} ${isPlural(field.key) ? "are" : "is"} ${shown(field)}`
    ),
  );
  const opening = claim
    ? `${sentence(about ? `For ${about}, ${claim}` : capital(claim))}${
      rest && ` ${sentence(capital(rest))}`
    }`
    : sentence(
      about && rest ? `${noun ? capital(about) : about} (${rest})` : capital(rest) || about,
    );
  const texts = row.fields.filter(isLong).map(({ text }) => cut(text.trim()));
  return [opening, ...texts].filter((part) => part !== ".").join("\n\n");
}

/** `subject` is what the question named, such as the name or id that was looked up. */
export function answerFrom(result: Result, request: Request, subject: string): string {
  if (result.prose !== undefined) return cut(result.prose);
  const top = result.rows.find((row) => !row.listed);
  const lists = Map.groupBy(result.rows.filter((row) => row.listed), (row) => row.holder);
  const isWrapper = lists.size > 0 && (!top || (top.fields.length <= 2 && !headOf(top)));
  const parts = [...lists].map(([holder, all]) => {
    const heading = `${capital(label(holder).replace(/^data$/, "") || "results")}${
      isWrapper && subject ? ` for ${subject}` : ""
    }`;
    if (all.length === 1) return sentence(`${heading}: ${line(all[0]!)}`);
    return `${heading} (${all.length}):\n${bullets(all)}`;
  });
  if (!top) return parts.join("\n");
  const rest = isWrapper
    ? top.fields.filter(({ key }) => !/\b(id|count|query)$/.test(label(key)))
    : [];
  return (isWrapper
    ? [...parts, ...rest.length > 0 ? [sentence(capital(pairs(rest)))] : []]
    : [record(top, request, subject), ...parts]).join("\n");
}
