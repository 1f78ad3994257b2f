import type { Entry } from "../../../../client/catalog.ts";
import type { JsonObject } from "../../../../protocol/json.ts";
import { focusForm } from "../catalog-pane.tsx";
import { formOfItem } from "../item-form.ts";
import { showItem } from "../route.ts";

interface FilledForm {
  serverId: string;
  server: string;
  entry: Entry;
  values: JsonObject;
}

/** Shows an item with `values` in its form. Nothing is sent. */
export function openForm({ serverId, server, entry, values }: FilledForm): void {
  formOfItem(server, entry).fill(values);
  showItem(serverId, entry);
  focusForm();
}
