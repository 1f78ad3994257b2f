/** Generates a schema, a value that fits it, and what a person does in a form to enter that value. */
import * as fc from "fast-check";
import { type JsonObject, parseJson } from "../../protocol/json.ts";

export type Step =
  | { does: "type" | "select" | "radio" | "send as"; text: string }
  | { does: "tick"; texts: string[] }
  | { does: "list" | "tuple"; items: Step[] }
  | { does: "object"; members: [string, Step][]; entries: [string, Step][] }
  | { does: "branch"; tag?: string; index: number; then: Step };

interface Entered {
  value: unknown;
  step: Step;
}

interface Part {
  schema: JsonObject;
  enter(): Entered;
}

export interface FormCase {
  schema: JsonObject;
  value: JsonObject;
  step: Step;
}

const NAMES = ["a.b", "0", "__proto__", "constructor", "größe", "with space", "<b>", "id", "x/y~z"];
const TEXTS = [
  "null",
  "007",
  "true",
  " padded ",
  "two\nlines\n",
  '"quoted"',
  "{}",
  "a\tb",
  "😀 שלום",
];
const INTEGERS = ["0", "-1", "9007199254740993", "-9223372036854775808", "18446744073709551615"];
const DECIMALS = ["0.1", "-2.5e-7", "3.141592653589793238462643383279", "0.10000000000000000001"];
const ANYTHING = [
  [1, "1", null],
  { a: { "": [] } },
  "text",
  false,
  parseJson("[1234567890123456789]"),
];

function caseFrom(draw: fc.GeneratorValue): FormCase {
  const upTo = (max: number) => draw(fc.nat, max);
  const oneOf = <T>(list: T[]) => list[upTo(list.length - 1)]!;
  const someOf = <T>(list: T[], most: number) => {
    const rest = [...list];
    return Array.from({ length: upTo(most) }, () => rest.splice(upTo(rest.length - 1), 1)[0]!);
  };
  const sentAs = (text: string, value: unknown): Entered => ({
    value,
    step: { does: "send as", text },
  });
  const typed = (text: string, value: unknown): Entered => ({
    value,
    step: { does: "type", text },
  });
  const $defs: JsonObject = {};
  let count = 0;
  /** No two properties of a case have one name. */
  const unused = [...NAMES];
  const newName = () =>
    (upTo(2) === 0 && unused.splice(upTo(NAMES.length), 1)[0]) || `field${++count}`;

  const string = (): Part => ({
    schema: { type: "string", ...upTo(3) === 0 && { default: "not sent" } },
    enter() {
      const text = upTo(1) ? oneOf(["", ...TEXTS]) : draw(fc.string, { unit: "grapheme" });
      return text === "" ? sentAs("empty", "") : typed(text, text);
    },
  });
  const numeric = (type: string, texts: string[]) => (): Part => ({
    schema: { type },
    enter() {
      const text = upTo(1) ? oneOf(texts) : String(draw(fc.bigInt));
      return typed(text, parseJson(text));
    },
  });
  const integer = numeric("integer", INTEGERS);
  const boolean = (): Part => ({
    schema: { type: "boolean", default: true },
    enter() {
      const value = upTo(1) === 1;
      return { value, step: { does: "radio", text: String(value) } };
    },
  });
  const choice = (schema: JsonObject, options: [string, unknown][]) => (): Part => ({
    schema,
    enter() {
      const [text, value] = oneOf(options);
      return { value, step: { does: "select", text } };
    },
  });
  const titled = [{ const: "r", title: "Red" }, { const: "g", title: "Green" }];
  const leaves = [
    string,
    integer,
    numeric("number", DECIMALS),
    boolean,
    choice({ enum: [1, "1", "", false, "up"] }, [["1", 1], ['"1"', "1"], ['""', ""], [
      "false",
      false,
    ]]),
    choice({ oneOf: titled }, [["Red", "r"], ["Green", "g"]]),
    choice({ enum: ["s", "l"], enumNames: ["Small", "Large"] }, [["Small", "s"], ["Large", "l"]]),
    (): Part => ({
      schema: { enum: Array.from({ length: 120 }, (_, index) => index) },
      enter: () => [upTo(119)].map((value) => typed(String(value), value))[0]!,
    }),
    (): Part => ({
      schema: { type: "array", items: { anyOf: titled } },
      enter() {
        const ticked = someOf(titled, 2);
        if (ticked.length === 0) return sentAs("empty", []);
        return {
          value: ticked.map((one) => one.const),
          step: { does: "tick", texts: ticked.map(({ title }) => title) },
        };
      },
    }),
    (): Part => ({
      schema: {},
      enter: () => [oneOf(ANYTHING)].map((value) => typed(JSON.stringify(value), value))[0]!,
    }),
  ];

  function listOf(does: "list" | "tuple", parts: Part[]): Entered {
    if (parts.length === 0) return sentAs("empty", []);
    const items = parts.map(({ enter }) => enter());
    return {
      value: items.map(({ value }) => value),
      step: { does, items: items.map(({ step }) => step) },
    };
  }

  function objectOf(members: [string, Entered][], entries: [string, Entered][] = []): Entered {
    const steps = (pairs: [string, Entered][]) =>
      pairs.map(([key, { step }]): [string, Step] => [key, step]);
    return {
      value: Object.fromEntries([...members, ...entries].map(([key, { value }]) => [key, value])),
      step: { does: "object", members: steps(members), entries: steps(entries) },
    };
  }

  function object(depth: number, size = 1 + upTo(2)): Part {
    const fields = Array.from(
      { length: size },
      () => ({ name: newName(), ...part(depth), isRequired: upTo(2) === 0 }),
    );
    const described = (some: typeof fields) => ({
      type: "object",
      properties: Object.fromEntries(some.map(({ name, schema }) => [name, schema])),
      required: some.filter(({ isRequired }) => isRequired).map(({ name }) => name),
    });
    return {
      schema: upTo(3) === 0
        ? { allOf: [described(fields.slice(0, 1)), described(fields.slice(1))] }
        : described(fields),
      enter: () =>
        objectOf(
          fields.filter(({ isRequired }) => isRequired || upTo(3) > 0)
            .map(({ name, enter }) => [name, enter()]),
        ),
    };
  }

  function union(branches: Part[], tag?: string): Part {
    const tagged = (index: number) => ({
      properties: { [tag!]: { const: `kind${index}` } },
      required: [tag],
    });
    return {
      schema: tag
        ? { oneOf: branches.map(({ schema }, index) => ({ allOf: [tagged(index), schema] })) }
        : { anyOf: branches.map(({ schema }) => schema) },
      enter() {
        const index = upTo(branches.length - 1);
        const { value, step } = branches[index]!.enter();
        return {
          value: tag ? { [tag]: `kind${index}`, ...value as JsonObject } : value,
          step: { does: "branch", tag, index, then: step },
        };
      },
    };
  }

  function chain(): Part {
    const [id, name, next, text] = [`chain${++count}`, newName(), newName(), string()];
    const schema = { $ref: `#/$defs/${id}` };
    $defs[id] = {
      type: "object",
      properties: Object.fromEntries([[name, text.schema], [next, schema]]),
    };
    // An index is listed before any other key, which would put the link before the text.
    const link = (more: number): Entered =>
      objectOf([
        [name, text.enter()],
        ...more > 0 ? [[next, link(more - 1)] as [string, Entered]] : [],
      ]);
    return { schema, enter: () => link(next === "0" ? 0 : upTo(2)) };
  }

  function plainPart(depth: number): Part {
    if (depth === 0 || upTo(2) === 0) return oneOf(leaves)();
    return oneOf<() => Part>([
      () => object(depth - 1),
      () => union([string(), integer(), boolean(), object(depth - 1)]),
      () => union([object(depth - 1), object(depth - 1)], newName()),
      chain,
      () => {
        const item = oneOf([
          string,
          integer,
          () => object(depth - 1),
          () => union([integer(), string()]),
        ])();
        return {
          schema: { type: "array", items: item.schema },
          enter: () => listOf("list", Array(upTo(3)).fill(item)),
        };
      },
      () => {
        const parts = [part(0), part(depth - 1)];
        return {
          schema: { type: "array", prefixItems: parts.map(({ schema }) => schema) },
          enter: () => listOf("tuple", parts),
        };
      },
      () => {
        const { schema, enter } = part(depth - 1);
        return {
          schema: { type: "object", additionalProperties: { description: "A value.", ...schema } },
          enter: () => objectOf([], someOf(["", ...NAMES], 2).map((key) => [key, enter()])),
        };
      },
    ])();
  }

  /** Some parts may be null, as Pydantic writes that, and some are behind a `$ref`. */
  function part(depth: number): Part {
    const { schema, enter } = plainPart(depth);
    const form = upTo(4);
    if (form === 0) {
      $defs[`part${++count}`] = schema;
      return { schema: { $ref: `#/$defs/part${count}` }, enter };
    }
    if (form > 1 || Object.keys(schema).length === 0) return { schema, enter };
    return {
      schema: { anyOf: [schema, { type: "null" }], default: null },
      enter: () => upTo(1) ? sentAs("null", null) : enter(),
    };
  }

  const { schema, enter } = object(2, 2 + upTo(2));
  const { value, step } = enter();
  return { schema: { type: "object", ...schema, $defs }, value: value as JsonObject, step };
}

export const formCases: fc.Arbitrary<FormCase> = fc.noBias(fc.gen()).map(caseFrom);
