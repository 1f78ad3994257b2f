/** `check` and `diff` on generated catalogs that a stdio server lists, and `test` on long files. */
import { scratch } from "../../tests/support/process.ts";
import { soundProcess } from "../../tests/verify/check-setup.ts";
import { times, type Trials } from "../measure.ts";
import { mcplab, timed } from "../programs.ts";

const STEPS_PER_TEST = 10;

/** The second version differs in every tool, so that no comparison is skipped. */
function tool(n: number, version: number): object {
  const text = (description: string): object => ({ type: "string", description });
  const Filter = {
    type: "object",
    properties: {
      field: { enum: ["name", "owner", `field_${n}`] },
      any: { type: "array", items: { $ref: "#/$defs/Filter" } },
    },
  };
  return {
    name: `search_store_${n}`,
    description: `Search store ${n} for records of kind k${n} in region r${n}, ${
      version === 1 ? "oldest" : "newest"
    } first.`,
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: {
        query: text("The words to look for"),
        owner: {
          anyOf: [{ type: "string" }, { type: "null" }],
          default: null,
          description: "Whose",
        },
        limit: {
          type: "integer",
          minimum: 1,
          maximum: (100 + n) / version,
          default: 10,
          description: "How many",
        },
        filter: { $ref: "#/$defs/Filter", description: "Which records" },
        ...n % 10 === 0 && { tags: { type: "array", description: "Labels" } },
      },
      required: ["query"],
      $defs: { Filter },
    },
    outputSchema: { type: "object", properties: { ids: { type: "array", items: text("An id") } } },
  };
}

export const catalogs: Trials = (count) => {
  const [old, now] = [1, 2].map((version) => ({ tools: times(count, (n) => tool(n, version)) }));
  const folder = scratch({ "old.json": JSON.stringify(old) });
  const server = ["--", ...soundProcess({ "tools/list": now! })];
  const findsAll = (out: string): boolean =>
    out.split('"openai-schema"').length - 1 === Math.ceil(count / 10);
  const changes = `\n${count} breaking, ${count} notable, 0 safe`;
  return {
    "`check`": timed(mcplab("check", "--json", ...server), findsAll),
    "`diff`, all changed": timed(
      mcplab("diff", "--all", `${folder}/old.json`, ...server),
      changes,
      1,
    ),
  };
};

/** Each step has arguments, an expectation and an output schema, and every other saves a value. */
function suiteOf(count: number): string {
  const pair = `
      - call: find_user
        with: { name: Anna Keller }
        expect: { result: { found: true } }
        save: { id: user_id }
      - call: find_devices_for_user
        with: { user_id: "\${id}" }
        expect: { text: { $contains: ThinkPad } }`;
  const tests = Array.from(
    { length: count },
    (_, n) => `\n  - name: test ${n}\n    steps:${pair.repeat(STEPS_PER_TEST / 2)}`,
  );
  const command = mcplab("serve", "assets", "--stdio");
  return `server: { command: ${JSON.stringify(command)} }\ntests:${tests.join("")}\n`;
}

export const suites: Trials = (steps) => {
  const count = Math.ceil(steps / STEPS_PER_TEST);
  const folder = scratch({ "steps.mcp.yaml": suiteOf(count) });
  return { "`test`": timed(mcplab("test", folder), `\n${count} passed, 0 failed`) };
};
