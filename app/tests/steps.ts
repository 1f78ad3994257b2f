/** What a test file says, for a person who has not run it. No variable is filled in. */
import { argumentSchemaOf, type Entry } from "../../client/catalog.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { shellWord } from "../../report/text.ts";
import type { Secrets } from "../../trace/secrets.ts";
import { many, type Server, type Step, type Test } from "../../verify/test/format.ts";
import { fillText } from "../../verify/test/references.ts";
import type { Suite } from "../../verify/test/suite.ts";
import { isMapping, typed } from "../../verify/test/unquoted.ts";

const VERBS = ["call", "read", "prompt", "list", "ask"] as const;

export type StepList = "file setup" | "setup" | "steps" | "teardown" | "file teardown";

export interface StepSubject {
  verb: typeof VERBS[number];
  /** The tool, the URI, the prompt, the kind of list or the question. */
  name: string;
}

function serverText(server: Server, secrets: Secrets): string {
  const urlText = (url: string): string => url.includes("${") ? url : secrets.redactUrl(url);
  if (typeof server === "string") return /^https?:/i.test(server) ? urlText(server) : server;
  if ("url" in server) return urlText(server.url);
  if ("config" in server) return `${server.name} in ${server.config}`;
  return [
    ...server.cwd ? [`cd ${shellWord(server.cwd)} &&`] : [],
    ...Object.entries(server.env ?? {}).map(([name, value]) =>
      `${name}=${shellWord(secrets.redactNamed(name, value))}`
    ),
    ...secrets.redactCommand([...many(server.command), ...many(server.args)]).map(shellWord),
  ].join(" ");
}

/** All that running the file starts or reaches: its servers, and its model if it names one. */
export function whatRuns({ server, provider = "mock" }: Suite, secrets: Secrets): string[] {
  return [
    ...server === undefined ? ["the default server"] : [],
    ...many(server).map((one) => serverText(one, secrets)),
    ...provider === "mock" ? [] : [`the provider ${provider}`],
  ];
}

/** All that a run of the test does, in order, each step with its list and its number there. */
export function listedSteps(
  suite: Suite,
  test: Test,
): { step: Step; list: StepList; number: number }[] {
  const lists: [StepList, Step[] | undefined][] = [
    ["file setup", suite.setup],
    ["setup", test.setup],
    ["steps", test.steps],
    ["teardown", test.teardown],
    ["file teardown", suite.teardown],
  ];
  return lists.flatMap(([list, steps = []]) =>
    steps.map((step, index) => ({ step, list, number: index + 1 }))
  );
}

export function subjectOf(step: Step): StepSubject {
  const verb = VERBS.find((one) => one in step)!;
  return { verb, name: unescaped((step as JsonObject)[verb]) as string };
}

/** A text that has a reference stays as it is written. */
function unescaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unescaped);
  if (isMapping(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unescaped(item)]));
  }
  if (typeof value !== "string") return value;
  try {
    return fillText(value, { saved: new Map(), variable: () => undefined }, []);
  } catch {
    return value;
  }
}

/** The step's arguments as JSON, typed by the schema of `entry`. */
export function argumentsOfStep(step: Step, entry: Entry): JsonObject {
  const given = unescaped("with" in step && step.with || {});
  const asWritten = "validate" in step && step.validate === false;
  return typed(given, argumentSchemaOf(entry), [], asWritten) as JsonObject;
}
