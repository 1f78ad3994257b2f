/** The rules for one input or output schema. */
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { expectedOf, shown } from "../../schema/keywords.ts";
import { suggestion } from "../../schema/nearest.ts";
import { lacksItems, lacksProperties, REFUSED_AT_THE_ROOT } from "../../schema/openai.ts";
import { isPattern } from "../../schema/pattern.ts";
import { isPlainlyValid } from "../../schema/plainly-valid.ts";
import { describeViolations, validate } from "../../schema/validate.ts";
import type { Violation } from "../../schema/violation.ts";
import { shapeOf } from "../../schema/shape.ts";
import { mapSubschemas, resolveRef } from "../../schema/walk.ts";
import type { Finding } from "../finding.ts";
import { finding } from "./rules.ts";

interface Subschema {
  schema: JsonObject;
  subject: string;
  /** The keyword that holds this schema. */
  keyword?: string;
  /** The schemas above that speak of the same value, as the holder of an `allOf` does. */
  holders: JsonObject[];
  /** Part of a condition or a refinement, where a type is stated elsewhere. */
  isRefinement: boolean;
}

const SAME_VALUE = /^(?:(?:all|any|one)Of|not|if|then|else|dependentSchemas)$/;
/** Groups, flags and classes of Python, Go or PCRE. */
const FOREIGN_PATTERN = /\(\?(?:P|[a-zA-Z]+[):]|[>#])|[*+?}]\+|\[:[a-z]+:\]|\\[AZzpP]/;
const RANGES = [["minimum", "maximum"], ["minLength", "maxLength"], [
  "minItems",
  "maxItems",
]] as const;

function subschemasIn(root: JsonObject, subject: string): Subschema[] {
  const places: Subschema[] = [];
  const visit = (place: Subschema): void => {
    places.push(place);
    mapSubschemas(place.schema, (schema, path) => {
      if (!isObject(schema)) return;
      const keyword = path[0]!;
      const isSameValue = SAME_VALUE.test(keyword);
      const isVariant = /^(?:any|one)Of$/.test(keyword) && !place.schema.properties;
      visit({
        schema,
        subject: [place.subject, ...path].join("."),
        keyword,
        holders: isSameValue ? [...place.holders, place.schema] : [],
        isRefinement: place.isRefinement || isSameValue && !isVariant,
      });
    });
  };
  visit({ schema: root, subject, holders: [], isRefinement: false });
  return places;
}

function* malformed({ schema, subject }: Subschema, root: JsonObject): Generator<Finding> {
  const isOldDraft = /draft-0\d|2019-09/.test(shown(root.$schema));
  for (const [keyword, value] of Object.entries(schema)) {
    const place = `${subject}.${keyword}`;
    const expected = expectedOf(keyword, value);
    if (expected) {
      yield finding("invalid-schema", place, `It is ${shown(value)}, and must be ${expected}.`);
    } else if (keyword === "$ref" && resolveRef(String(value), root) === undefined) {
      yield String(value).startsWith("#")
        ? finding("invalid-schema", place, `${shown(value)} leads to nothing in this schema.`)
        : finding(
          "unportable-schema",
          place,
          `${shown(value)} is outside this schema, and clients do not fetch it.`,
        );
    } else if (keyword === "pattern" || keyword === "patternProperties") {
      for (const source of isObject(value) ? Object.keys(value) : [String(value)]) {
        if (isPattern(source)) continue;
        yield FOREIGN_PATTERN.test(source)
          ? finding(
            "unportable-schema",
            place,
            `JavaScript clients cannot compile ${shown(source)}.`,
          )
          : finding("invalid-schema", place, `${shown(source)} is not a regular expression.`);
      }
    } else if (
      keyword === "items" && Array.isArray(value) && !isOldDraft ||
      /^exclusiveM..imum$/.test(keyword) && typeof value === "boolean" &&
        !/draft-04/.test(shown(root.$schema))
    ) {
      yield finding(
        "unportable-schema",
        place,
        "This form belongs to an older draft than the schema is read in.",
      );
    }
  }
}

function* impossible({ schema, subject }: Subschema): Generator<Finding> {
  for (const [lower, upper] of RANGES) {
    const [least, most] = [schema[lower], schema[upper]];
    if (typeof least === "number" && typeof most === "number" && least > most) {
      yield finding(
        "impossible-schema",
        subject,
        `Its ${lower} ${least} is above its ${upper} ${most}.`,
      );
    }
  }
  const { type, enum: values } = schema;
  if (!Array.isArray(values)) return;
  if (values.length === 0) yield finding("impossible-schema", subject, "Its enum allows no value.");
  else if (!expectedOf("type", type) && values.every((value) => !isPlainlyValid({ type }, value))) {
    yield finding("impossible-schema", subject, `No value of its enum is of type ${type}.`);
  }
}

function* unknownRequired(place: Subschema, root: JsonObject): Generator<Finding> {
  const { schema, subject, holders, keyword, isRefinement } = place;
  if (!Array.isArray(schema.required)) return;
  const listed = isObject(schema.properties) ? schema.properties : {};
  const missing = schema.required.filter((name) =>
    typeof name === "string" && !Object.hasOwn(listed, name)
  );
  if (missing.length === 0) return;
  const isClosed = schema.additionalProperties === false && !schema.patternProperties;
  // These only add to a schema whose properties are out of sight.
  const isPartial = isRefinement && holders.length === 0 ||
    (keyword === "$defs" || keyword === "definitions") && !schema.properties;
  const shapes = [schema, ...holders].map((one) => shapeOf(one, root));
  const isMap = shapes.some(({ extra }) => isObject(extra) && Object.keys(extra).length > 0);
  for (const name of missing) {
    if (
      !isClosed && (isPartial || isMap || shapes.some(({ properties }) => properties.has(name)))
    ) continue;
    const guess = suggestion(name, Object.keys(listed).slice(0, 100));
    yield finding(
      "unknown-required",
      `${subject}.required`,
      `${shown(name)} is required, and is not a property${
        guess ? ` (did you mean ${guess}?)` : ""
      }.` +
        (isClosed ? " Other keys are forbidden, so no value fits." : ""),
      isClosed ? { severity: "error" } : {},
    );
  }
}

function* forModels(place: Subschema, root: JsonObject): Generator<Finding> {
  const { schema, subject, keyword, isRefinement } = place;
  const rejected = (what: string): Finding =>
    finding("openai-schema", subject, `OpenAI rejects ${what}, and with it the whole request.`);
  if (lacksItems(schema) && schema.items !== true) {
    yield rejected("an array without one schema of items");
  }
  if (schema === root) {
    for (const name of REFUSED_AT_THE_ROOT) if (name in root) yield rejected(`${name} at the root`);
    // The specification itself recommends the closed form for a tool without parameters.
    if (lacksProperties(root) && root.additionalProperties === undefined) {
      yield rejected("a root without properties");
    }
  }
  const listed = isObject(schema.properties) && !isRefinement ? schema.properties : {};
  for (const name of Array.isArray(schema.required) ? schema.required : []) {
    const property = Object.hasOwn(listed, name) ? listed[name] : undefined;
    if (!isObject(property) || !("default" in property)) continue;
    const message = "It is required, so the schema allows no call that would use its default.";
    yield finding("required-with-default", `${subject}.properties.${name}`, message);
  }
  const saysType = ["type", "$ref", "not", "enum", "const"].some((name) => name in schema);
  if (keyword === "properties" && !isRefinement && !saysType) {
    const { types, nullable } = shapeOf(schema, root);
    const branches = [schema.anyOf, schema.oneOf, schema.allOf].flat();
    const mayBeElsewhere = branches.some((branch) => isObject(branch) && branch.$ref);
    if (types.length === 0 && !mayBeElsewhere) {
      yield finding("untyped-parameter", subject, `It has no type${nullable ? " but null" : ""}.`);
    }
  }
}

/** Compiling a schema is slow, and generated catalogs repeat theirs. */
export type Verdicts = Map<string, Promise<Violation[]>>;

async function badDefault(
  { schema, subject }: Subschema,
  root: JsonObject,
  verdicts: Verdicts,
): Promise<Finding[]> {
  const { default: value, description: _description, title: _title, ...demands } = schema;
  const text = JSON.stringify(demands);
  // Cut out of its root, the schema would take these for references to itself.
  if (/"\$ref":"#(?!\/\$defs\/|\/definitions\/)/.test(text)) return [];
  const whole = text.includes('"$ref"')
    ? { $defs: root.$defs, definitions: root.definitions, ...demands }
    : demands;
  const violations = await verdicts.getOrInsertComputed(
    JSON.stringify([whole, value]),
    () => validate(whole, value),
  );
  if (violations.length === 0) return [];
  // Generators write this for an optional parameter of any type, so it is one fact.
  const message = value === null
    ? "The default is null, which its own schema does not allow."
    : `The default ${shown(value)} breaks its own schema: ${describeViolations(violations)}.`;
  return [finding("invalid-default", `${subject}.default`, message)];
}

export async function schemaFindings(
  root: JsonObject,
  subject: string,
  isInput: boolean,
  verdicts: Verdicts,
): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for (const place of subschemasIn(root, subject)) {
    findings.push([
      ...malformed(place, root),
      ...impossible(place),
      ...unknownRequired(place, root),
      ...isInput ? forModels(place, root) : [],
      ..."default" in place.schema ? await badDefault(place, root, verdicts) : [],
    ]);
  }
  return findings.flat();
}
