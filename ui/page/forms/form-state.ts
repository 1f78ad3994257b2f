import { batch, type Signal, signal } from "@preact/signals";
import { isObject, type JsonObject } from "../../../protocol/json.ts";
import type { Violation } from "../../../schema/violation.ts";
import { Cell, type Content, contentOf, valueOf } from "./cell.ts";
import { draftOf, markedSecrets, restore, savedDraft, saveSoon } from "./drafts.ts";
import { Planner } from "./plan.ts";

export interface FormOptions {
  /** What a new form begins with. */
  given?: JsonObject;
  /** A new form also begins with the schema's defaults, as an elicitation's must. */
  withDefaults?: boolean;
}

/** The deepest field on the screen that a path leads to, and the rest of the path. */
function placeOf(cell: Cell, path: string): [Cell, string] {
  const isList = cell.content.peek().type === "array";
  // A key may itself hold dots, so each one that fits is tried.
  const places = cell.cells.flatMap((child, index) => {
    const key = isList ? String(index) : child.key.peek();
    const fits = child.isDrawn && path !== "" && (path === key || path.startsWith(`${key}.`));
    return fits ? [placeOf(child, path.slice(key.length + 1))] : [];
  });
  return places.sort((a, b) => a[1].length - b[1].length)[0] ?? [cell, path];
}

/** What has been entered in one form, whether or not it is on the screen. */
export class FormState {
  readonly root: Cell = new Cell();
  readonly planner: Signal<Planner>;
  readonly isJson = signal(false);
  /** Counts the times that problems were shown. Each time, the first one gets the focus. */
  readonly refusals = signal(0);
  /** Counts the times that all was replaced. */
  readonly fills = signal(0);
  /** What `reset` took away, until the next edit. */
  readonly beforeReset = signal<Content>();
  readonly #options: FormOptions;
  /** Those of earlier schemas too, since a value outlasts its field. */
  readonly #secrets = new Set<string>();
  #schemaText = "";
  #isEdited = false;
  #faulty: Cell[] = [];

  /** With a `key`, what is typed is kept across a reload. */
  constructor(schema: JsonObject, options: FormOptions = {}, key?: string) {
    this.#options = options;
    this.planner = signal(new Planner(schema));
    this.useSchema(schema);
    const draft = key === undefined ? undefined : savedDraft(key);
    if (draft) restore(this.root, draft);
    this.#isEdited = draft !== undefined;
    this.isJson.value = this.root.content.peek().type !== "object";
    this.root.onEdit = () => {
      this.beforeReset.value = undefined;
      this.#isEdited = true;
      if (key !== undefined) saveSoon(key, () => draftOf(this.root, this.#secrets));
    };
  }

  useSchema(schema: JsonObject): void {
    if (this.#schemaText && schema === this.planner.peek().root) return;
    const text = JSON.stringify(schema);
    if (text === this.#schemaText) return;
    this.#schemaText = text;
    for (const name of markedSecrets(schema)) this.#secrets.add(name);
    batch(() => {
      this.planner.value = new Planner(schema);
      this.#show([]);
      if (!this.#isEdited) this.root.content.value = contentOf(this.#start(), this.root);
    });
  }

  /** Exactly what was entered. If some of it cannot be read, that is shown, and there is no value. */
  read(): JsonObject | undefined {
    const read = this.readCell(this.root);
    if (!read) return undefined;
    const { value = {} } = read;
    if (isObject(value)) return value;
    this.#show([[this.root, "must be a JSON object"]]);
  }

  /** The same for one field. */
  readCell(cell: Cell): { value: unknown } | undefined {
    const problems: [Cell, string][] = [];
    const value = valueOf(cell, (at, message) => {
      problems.push([at, message]);
    });
    if (problems.length === 0) return { value };
    this.#show(problems.map(([at, message]) => {
      const path: string[] = [];
      for (; !at.isDrawn && at.parent; at = at.parent) {
        const isItem = at.parent.content.peek().type === "array";
        path.unshift(isItem ? String(at.parent.cells.indexOf(at)) : at.key.peek());
      }
      return [at, message, path.join(".")];
    }));
  }

  /** Takes the place of all that was entered. */
  fill(values: JsonObject): void {
    this.#replace(contentOf(values, this.root));
  }

  /** Begins again. If nothing was edited since the last time, it takes that back. */
  reset(): void {
    const [now, before] = [this.root.content.peek(), this.beforeReset.peek()];
    batch(() => {
      this.#replace(before ?? contentOf(this.#start(), this.root));
      if (!before) this.beforeReset.value = now;
      else if (before.type !== "object") this.isJson.value = true;
    });
  }

  /** It stays as it is if what was entered cannot be read, so that nothing is lost. */
  switchView(): void {
    const values = this.read();
    if (!values) return;
    batch(() => {
      if (this.root.content.peek().type !== "object") this.fill(values);
      this.isJson.value = !this.isJson.value;
    });
  }

  showViolations(violations: Violation[]): void {
    this.#show(violations.map(({ path, message }) => {
      const [cell, rest] = placeOf(this.root, path);
      return [cell, message, rest];
    }));
  }

  #replace(content: Content): void {
    batch(() => {
      this.#show([]);
      this.root.set(content);
      this.fills.value++;
    });
  }

  #show(problems: [cell: Cell, message: string, path?: string][]): void {
    batch(() => {
      for (const cell of this.#faulty) cell.problems.value = [];
      const byCell = Map.groupBy(problems, ([cell]) => cell);
      for (const [cell, own] of byCell) {
        cell.problems.value = own.map(([, message, path]) =>
          `${path || (cell.parent ? "This" : "The value")} ${message.replace(/\.?$/, ".")}`
        );
      }
      this.#faulty = [...byCell.keys()];
      if (problems.length > 0) this.refusals.value++;
    });
  }

  #start(): JsonObject {
    const planner = this.planner.peek();
    const { shape, variants, tag } = planner.top;
    const { given, withDefaults } = this.#options;
    const defaults = [...withDefaults ? shape.properties : []]
      .map(([key, schema]) => [key, planner.shapeOf(schema).default])
      .filter(([, value]) => value !== undefined);
    return {
      ...planner.startOf(variants[0]!, tag) as JsonObject,
      ...Object.fromEntries(defaults),
      ...given,
    };
  }
}

const forms = new Map<string, FormState>();

/** The same form for the same key, with what was entered, even if its schema has changed. */
export function formFor(key: string, schema: JsonObject, options: FormOptions = {}): FormState {
  const form = forms.getOrInsertComputed(key, () => new FormState(schema, options, key));
  form.useSchema(schema);
  return form;
}
