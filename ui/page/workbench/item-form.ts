import { argumentSchemaOf, type Entry } from "../../../client/catalog.ts";
import { formFor, type FormState } from "../forms/form-state.ts";

/** What was typed for an item stays, under its server's label, across restarts and reloads. */
export function formOfItem(server: string, entry: Entry): FormState {
  return formFor(JSON.stringify([server, entry.kind, entry.name]), argumentSchemaOf(entry));
}
