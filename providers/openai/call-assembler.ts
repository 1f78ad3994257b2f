import { type JsonObject, tryParseJson } from "../../protocol/json.ts";
import type { ToolCall } from "../../trace/conversation.ts";
import { argumentText, objectOf, stringOf, withDistinctIds } from "./dialect.ts";

interface Draft {
  call: ToolCall;
  /** What the API does not define, such as Gemini's signature. */
  fields: JsonObject;
}

/** Whether a part at the place of `call` is the next call, and not more of this one. */
function startsAnother(call: ToolCall, part: ToolCall): boolean {
  if (!part.name || !call.name) return false;
  if (part.id && call.id && part.id !== call.id) return true;
  const isComplete = call.arguments.endsWith("}") && tryParseJson(call.arguments) !== undefined;
  return isComplete && (part.name !== call.name || part.arguments !== "");
}

/**
 * Joins streamed parts into tool calls. The API tells calls apart by `index`, but compatible
 * servers leave it out or give every call the same one, so ids and names count too.
 */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  readonly #byPlace = new Map<string, Draft>();

  add({ index, id, type: _type, function: named, ...fields }: JsonObject): void {
    const { name, arguments: args, ...functionFields } = objectOf(named);
    const part = { id: stringOf(id), name: stringOf(name), arguments: argumentText(args) };
    const place = typeof index === "number" ? String(index) : "";
    let draft = (part.id ? this.#byPlace.get(`${place} ${part.id}`) : undefined) ??
      (place ? this.#byPlace.get(place) : this.#drafts.at(-1));
    if (!draft || startsAnother(draft.call, part)) {
      this.#drafts.push(draft = { call: { id: "", name: "", arguments: "" }, fields: {} });
    }
    const { call } = draft;
    call.id ||= part.id;
    if (part.name !== call.name) call.name += part.name;
    call.arguments += part.arguments;
    Object.assign(draft.fields, fields);
    if (Object.keys(functionFields).length > 0) draft.fields.function = functionFields;
    this.#byPlace.set(place, draft).set(`${place} ${call.id}`, draft);
  }

  finish(): { calls: ToolCall[]; callFields: JsonObject[] } {
    return {
      calls: withDistinctIds(this.#drafts.map(({ call }) => call)),
      callFields: this.#drafts.map(({ fields }) => fields),
    };
  }
}
