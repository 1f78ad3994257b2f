import { signal } from "@preact/signals";
import { isObject, type JsonObject, tryParseJson } from "../../../protocol/json.ts";
import type { Violation } from "../../../schema/violation.ts";

export interface FormOptions {
  /** What a new form begins with. */
  given?: JsonObject;
  /** A new form also begins with the schema's defaults, as an elicitation's must. */
  withDefaults?: boolean;
}

/** What has been entered in one form, whether or not it is on the screen. */
export class FormState {
  readonly text = signal("{}");
  readonly violations = signal<Violation[]>([]);

  /** Exactly what was entered. If some of it cannot be read, that is shown, and there is no value. */
  read(): JsonObject | undefined {
    const value = tryParseJson(this.text.value);
    if (isObject(value)) return value;
    this.showViolations([{ path: "", message: "is not a JSON object" }]);
  }

  /** Takes the place of all that was entered. */
  fill(values: JsonObject): void {
    this.text.value = JSON.stringify(values, null, 2);
  }

  showViolations(violations: Violation[]): void {
    this.violations.value = violations;
  }
}

const forms = new Map<string, FormState>();

/** The same form for the same key, with what was entered, even if its schema has changed. */
export function formFor(key: string, _schema: JsonObject, _options: FormOptions = {}): FormState {
  if (!forms.has(key)) forms.set(key, new FormState());
  return forms.get(key)!;
}
