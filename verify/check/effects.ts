/** What the words of a tool's definition say that it may change, whatever its mark says. */
import { descriptionOf, type ToolInfo } from "../../client/catalog.ts";
import type { Shape } from "../../schema/shape.ts";

function anyOf(words: string, ending: string = ""): RegExp {
  return new RegExp(String.raw`\b(?:${words.trim().split(/\s+/).join("|")})${ending}\b`);
}

const WRITING = "save write overwrite export dump download store persist append create";
const WRITES = anyOf(`${WRITING} written saving writing output destination`, "(?:e?[sd])?");
const CHANGES = anyOf(
  `${WRITING} delete remove erase purge clear reset truncate drop destroy prune flush wipe clean
   cleanup update insert upsert edit modify replace rename move copy set send upload install kill
   restart apply fix mark consume acknowledge cancel close stop shut shutdown terminate abort
   pop dequeue evict revoke enable disable toggle logout archive publish submit`,
  "(?:e?s|all|db)?",
);
const READS = anyOf(
  `read get list show search find query look lookup fetch retrieve return view describe count check
   inspect analy[sz]e parse stat status info grep diff compare validate`,
  "(?:e?s)?",
);
const OUTPUT = anyOf(`${WRITING} out(?:put)?(?:file|dir|path)? dest destination dst sink backup`);
const FILE = anyOf("file filename filepath path pathname dir directory directories folder", "s?");
const FILE_VALUE = /^(?:[.~]|[a-z]:\\|file:|[\\/])|^[^\s:@]*\.[a-z]\w{0,7}$/i;
const WRITTEN_TO = new RegExp(`${WRITES.source}[^.]{0,60}\\b(?:to|into|as|under)\\b|\\bwhere to `);
/** The names of parameters that only choose what is read, and how it is shown. */
const SELECTS = anyOf(
  `q query search term keyword filter pattern regex text id status state type kind category tag
   since until before after start end date limit max min count size depth head tail offset page
   cursor sort order field include exclude verbose recursive language locale timezone unit`,
  "s?",
);

/** `outputPath` and `output_path` both give "output path". */
function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[\W_]+/g, " ").toLowerCase().trim();
}

/** What may stand before a description's verb, as in "This tool permanently deletes". */
const LEAD_IN =
  /^\W*(?:(?:this|an?|the|it|use|call|tool|function|will|can|to|that|which|lets|allows|you|\w{3,}(?<!pp)ly) +)+/;

function firstWord(text: string): string {
  return /[a-z]+/.exec(text.toLowerCase().replace(LEAD_IN, ""))?.[0] ?? "";
}

/** The verb by which a tool says that it changes something. In `get_update` it is a noun. */
export function changingVerb(tool: ToolInfo): string | undefined {
  const name = wordsOf(tool.name);
  const [verb] = CHANGES.exec(name) ?? [];
  const isNoun = READS.test(name.slice(0, name.search(CHANGES))) && !/\b(?:and|or)\b/.test(name);
  return verb && !isNoun ? verb : CHANGES.exec(firstWord(descriptionOf(tool)))?.[0];
}

export function isChangingValue(value: unknown): boolean {
  return typeof value === "string" && CHANGES.test(wordsOf(value));
}

/** What one parameter's name and description say of it. */
export class Parameter {
  readonly shape: Shape;
  readonly #name: string;
  readonly #description: string;

  constructor(name: string, shape: Shape) {
    this.shape = shape;
    this.#name = wordsOf(name);
    this.#description = (shape.description ?? "").toLowerCase();
  }

  get namesFile(): boolean {
    return FILE.test(this.#name) || /path/.test(this.shape.format ?? "") ||
      FILE.test(this.#description.split(/\s+/, 4).join(" "));
  }

  mayNameFile(value: string): boolean {
    return this.namesFile || FILE_VALUE.test(value);
  }

  /** Whether it may name an output of `tool`, or switch on a change. */
  mayChange(tool: ToolInfo): boolean {
    const { types, values } = this.shape;
    if (types.includes("boolean") || types.includes("object")) {
      return CHANGES.test(
        `${this.#name} ${firstWord(this.#description.replace(/^.*? to /, ""))}`,
      ) ||
        /\b(?:dry|force|confirm)\b/.test(this.#name) || OUTPUT.test(this.#name);
    }
    if (values || types.length > 0 && types.every((type) => /number|integer/.test(type))) {
      return false;
    }
    if (OUTPUT.test(this.#name) || WRITTEN_TO.test(this.#description)) return true;
    if (!this.namesFile) return false;
    // A file is taken for an input only where the tool says that it reads, and nothing says more.
    const about = descriptionOf(tool).toLowerCase();
    return !READS.test(`${wordsOf(tool.name)} ${firstWord(about)}`) ||
      /\b(?:target|to|new|result)\b/.test(this.#name) ||
      WRITES.test(this.#description) || WRITTEN_TO.test(about);
  }

  /** Whether leaving it out still names a file to write. */
  get writesByDefault(): boolean {
    const isOutput = OUTPUT.test(this.#name) || WRITES.test(this.#description);
    const { default: usual, values } = this.shape;
    if (usual === true) return CHANGES.test(this.#name);
    if (values) return isChangingValue(usual);
    if (!isOutput) return false;
    if (typeof usual === "string" && usual !== "") return this.mayNameFile(usual);
    const [otherwise = ""] = /\b(?:if (?:not|omitted)|default).*/s.exec(this.#description) ?? [];
    return this.namesFile && /\b(?:saved|written)\b|\w\.[a-z{]/.test(otherwise);
  }

  get onlySelects(): boolean {
    return SELECTS.test(this.#name) && !this.namesFile && !CHANGES.test(this.#name);
  }
}
