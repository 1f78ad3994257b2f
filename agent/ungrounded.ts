/** Finds the ids in a call that nobody gave to the model. */
import { asText, isObject, type JsonObject, objectsOf } from "../protocol/json.ts";
import { type Shape, shapeOf } from "../schema/shape.ts";
import { unescaped } from "./result.ts";

/** Anything longer is content. */
const LONGEST_ID = 256;
/** So many ids of one call are looked for. */
const MOST_IDS = 200;

const ID_NAME =
  /(?:^| )(?:id|uid|uuid|guid|oid|pid|identifier|sku|isbn|iban|arn|sha|e ?mail(?: address)?)s?$/;
const NUMBERED_NAME =
  /(?:issue|pull|pr|request|order|ticket|invoice|account|serial|tracking|case|customer|employee|booking|part|phone) (?:number|num|no)s?$/;
/** The caller is meant to choose these, or to know them from a standard. */
const OWN_CHOICE =
  /(?:^| )(?:new|idempotency|correlation|nonce|timezone|time zone|tz|language|lang|locale|country|currency|encoding|charset|algorithm|license)(?: |$)|^(?:client )?request id$/;
const FREE_TEXT =
  /(?:^| )(?:q|query|search|term|keyword|pattern|filter|text|title|subject|body|content|message|comment|note|description|summary|prompt|label|tag|path|file|format|model)s?$/;
/** Such as "The id of the user" and "The user's id", but not "Whether to include the id". */
const ID_DESCRIPTION =
  /^(?!whether|include|return|show|sort|order by|number|max|how)(?:[\w'’-]+ ){0,3}(?:id|identifier|uuid)s?\b/i;
/** A UUID, a key such as PROJ-123, a prefixed id such as cus_9s6XKzkN, or a long hexadecimal one. */
const ID_VALUE =
  /^(?:[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|[A-Z]{2,10}-\d+|[a-z]{2,8}_(?=[a-zA-Z]*\d)[a-zA-Z\d]{8,}|(?=\d*[a-f])[\da-f]{20,})$/;

/** `userIDs` and `user_ids` are both "user ids". */
function wordsOf(name: string): string {
  return name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ").trim().toLowerCase();
}

function isIdLike(name: string, { description = "", format }: Shape, value: string): boolean {
  const words = wordsOf(name);
  if (value.length > LONGEST_ID || OWN_CHOICE.test(words)) return false;
  if (ID_NAME.test(words) || NUMBERED_NAME.test(words)) return true;
  if (FREE_TEXT.test(words)) return false;
  return format === "uuid" || format === "email" || ID_DESCRIPTION.test(description) ||
    ID_VALUE.test(value);
}

/** A union may name some values, and take any other as well. */
function choicesIn(schema: unknown, root: JsonObject): unknown[] {
  const branches = isObject(schema) ? objectsOf(schema.anyOf ?? schema.oneOf) : [];
  return branches.flatMap((branch) => shapeOf(branch, root).values ?? []);
}

/** The id-like values at any depth, except those that the schema offers as an enum or a default. */
function* idsIn(
  name: string,
  value: unknown,
  schema: unknown,
  root: JsonObject,
  list?: Shape,
): Generator<string> {
  const shape = shapeOf(schema, root);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* idsIn(name, item, shape.prefixItems?.[index] ?? shape.items, root, shape);
    }
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      yield* idsIn(key, item, shape.properties.get(key) ?? shape.extra, root);
    }
  } else if (value !== null && typeof value !== "boolean") {
    const text = asText(value);
    const offered = [shape.values, shape.default, list?.default, choicesIn(schema, root)].flat();
    if (offered.some((one) => one !== undefined && asText(one) === text)) return;
    const description = shape.description ?? list?.description;
    if (isIdLike(name, { ...shape, description }, text)) yield text;
  }
}

/** Case and punctuation do not count, so "ab 123" gives AB-123. U12 does not give U1. */
function appearsIn(texts: readonly string[], id: string): boolean {
  const pieces = id.toLowerCase().match(/\p{N}+|[\p{L}\p{M}]+/gu);
  if (!pieces) return true;
  const pattern = new RegExp(`(?<![a-z\\d])${pieces.join("[^a-z\\d]{0,3}")}(?![a-z\\d])`, "i");
  return texts.some((text) =>
    pattern.test(text) || text.includes("\\") && pattern.test(unescaped(text))
  );
}

/**
 * The names of the arguments that hold an id which is in none of the texts `given`. An example in a
 * description is not given: a model that copies it has guessed.
 */
export function ungroundedArguments(
  values: JsonObject,
  schema: JsonObject,
  given: readonly string[],
): string[] {
  const { properties, extra } = shapeOf(schema);
  let left = MOST_IDS;
  return Object.keys(values).filter((name) =>
    idsIn(name, values[name], properties.get(name) ?? extra, schema)
      .some((id) => left-- > 0 && !appearsIn(given, id))
  );
}
