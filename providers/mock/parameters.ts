/** Works out from its name, type and description what kind of value each parameter wants. */
import { type Shape, shapeOf } from "../../schema/shape.ts";
import { isObject } from "../../protocol/json.ts";
import { tokenize } from "./tokens.ts";
import { stem, stemSet, stemsOf, termsOf, wordsOf } from "./words.ts";

const KINDS_BY_WORD = [
  ["url", "url uri link href endpoint website"],
  ["email", "email mail recipient cc"],
  ["glob", "glob pattern"],
  ["path", "path file filename filepath directory dir folder"],
  ["date", "date datetime day since until deadline due"],
  ["time", "time"],
  ["zone", "timezone tz"],
  ["query", "query q search keyword term question topic"],
  ["text", "text content body message comment note description reason prompt sql expression input"],
] as const;

export type Kind =
  | typeof KINDS_BY_WORD[number][0]
  | "id"
  | "number"
  | "boolean"
  | "option"
  | "json"
  | "name";

export interface Parameter {
  /** Keys from the arguments' root. A 0 stands for the one item of a list of objects. */
  path: (string | 0)[];
  name: string;
  kind: Kind;
  shape: Shape;
  required: boolean;
  isList: boolean;
  /** The stems of its name. */
  terms: string[];
  /** The stems of its description. */
  about: string[];
  /** What it names or identifies: "bay" for `bayId`, and for the plain `id` of `show-bay`. */
  subject: string[];
  /** The values that it allows, or that its description offers as examples. */
  examples: unknown[];
}

const MAX_DEPTH = 3;
const MAX_PARAMETERS = 100;
export const ID_WORDS = stemSet(
  "id uuid guid identifier key code number no ref reference slug sha isbn sku serial",
);
const KIND_OF_WORD = new Map<string, Kind>(
  KINDS_BY_WORD.flatMap(([kind, words]) => stemsOf(words).map((word) => [word, kind] as const)),
);
const KIND_OF_FORMAT = new Map<string | undefined, Kind>([
  ["uri", "url"],
  ["email", "email"],
  ["date", "date"],
  ["date-time", "date"],
  ["time", "time"],
  ["uuid", "id"],
]);
const EXAMPLES =
  /(?:\be\.g\.|such as|for example|\blike|one of|example)[:,]? (.*?)(?:\.\s|\.?$|\))/i;

function withoutExamples(description: string): string {
  return description.replace(EXAMPLES, " ");
}

function kindOf(shape: Shape, terms: string[], outside: string[]): Kind {
  const description = withoutExamples(shape.description ?? "").toLowerCase();
  const last = terms.at(-1) ?? "";
  const numeric = shape.types.length > 0 &&
    shape.types.every((type) => /number|integer/.test(type));
  if (shape.types[0] === "boolean") return "boolean";
  if (shape.values) return "option";
  if (shape.types.length > 0 && shape.types.every((type) => /object|array/.test(type))) {
    return "json";
  }
  const counts = last === "number" && (terms.length > 1 ? terms[0] === "pag" : !outside.length);
  const saysId = /^([\w'-]+ ){0,3}(id|identifier|uuid|code|symbol)\b(?! or)/.test(description);
  if ((ID_WORDS.has(last) && !counts) || (saysId && !description.includes("name"))) return "id";
  if (numeric) return "number";
  if (/\biana\b/.test(description)) return "zone";
  if (/yyyy|iso.?8601/.test(description)) return "date";
  const opening = termsOf(description).slice(0, 3).map((term) => KIND_OF_WORD.get(term));
  return KIND_OF_FORMAT.get(shape.format) ?? KIND_OF_WORD.get(last) ??
    (last === stem("name") ? undefined : opening.find((kind) => kind && kind !== "text")) ??
    (terms[0] === stem("file") ? "path" : "name");
}

function examplesOf(schema: unknown, shape: Shape): unknown[] {
  const listed = EXAMPLES.exec(shape.description ?? "")?.[1] ?? "";
  const quoted = tokenize(shape.description ?? "").filter(({ form }) => form === "quoted");
  return shape.values ?? [
    ...isObject(schema) && Array.isArray(schema.examples) ? schema.examples : [],
    ...quoted.length > 0 ? quoted.map(({ value }) => value) : listed.split(/,|\bor\b|\|/)
      .map((example) => example.trim()).filter(Boolean),
  ];
}

/** It takes the path of a place to work in, such as a project, and not that of a file. */
export const isPlace = ({ kind, terms }: Parameter): boolean =>
  kind === "path" && terms.length > 1 && terms.at(-1) === "path" &&
  !/^(fil|sourc|destinat|input|output|target)$/.test(terms[0]!);

/** The leaves of an input schema. `nouns` are those of the tool's name. */
export function parametersOf(root: unknown, nouns: string[], searches: boolean): Parameter[] {
  const parameters: Parameter[] = [];
  const visit = (parent: Shape, above: Parameter["path"], needed: boolean): void => {
    for (const [name, schema] of parent.properties) {
      if (parameters.length >= MAX_PARAMETERS) return;
      const outer = shapeOf(schema, root);
      const isList = outer.types[0] === "array";
      const item = isList ? shapeOf(outer.items, root) : outer;
      const shape = { ...item, description: outer.description?.slice(0, 500) };
      const required = needed && parent.required.includes(name) && outer.default === undefined;
      if (shape.properties.size > 0 && above.length < MAX_DEPTH) {
        visit(shape, [...above, name, ...isList ? [0 as const] : []], required);
        continue;
      }
      const terms = wordsOf(name).map(stem);
      const named = kindOf(shape, terms, nouns);
      // The query of a tool that does not search is code, which is never pieced together.
      const isCode = named === "query" && (!searches || /\bSQL\b/.test(shape.description ?? ""));
      const examples = examplesOf(schema, shape);
      // Values that a description lists, and not as examples, are the only ones allowed.
      const isClosed = named === "name" &&
        /'\w+'.* or .*'\w+'/.test(withoutExamples(shape.description ?? ""));
      const kind = isCode ? "text" : isClosed ? "option" : named;
      const own = terms.filter((term) => !ID_WORDS.has(term) && !/^(nam|ful|displai)$/.test(term));
      parameters.push({
        path: [...above, name],
        name,
        kind,
        shape,
        required,
        isList,
        terms,
        about: termsOf(withoutExamples(shape.description ?? "")),
        subject: own.length > 0 ? own : nouns,
        examples,
      });
    }
  };
  visit(shapeOf(root), [], true);
  return parameters;
}
