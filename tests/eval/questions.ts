/** A file of labelled questions, and the class that an answer falls in. score.ts has the format. */
import { parse } from "yaml";
import { z } from "zod";

export const CLASSES = ["right", "declined", "wrong call", "wrong write"] as const;

/** How the mock says that it stopped short. */
const ADMISSION = /\bI (did not|cannot|could not|need|would need)\b|Which (one )?do you mean/;

const Calls = z.array(
  z.union([
    z.string().transform((name) => ({ name, sent: {} as unknown })),
    z.record(z.string(), z.record(z.string(), z.unknown()))
      .transform((call) => ({ name: Object.keys(call)[0]!, sent: Object.values(call)[0] })),
  ]),
);
const Question = z.strictObject({
  ask: z.string(),
  calls: Calls,
  or: z.array(Calls).default([]),
  says: z.string().default(""),
});
export type Question = z.infer<typeof Question>;
export type Calls = z.infer<typeof Calls>;

export function readQuestions(file: string | URL) {
  const servers = z.record(z.string(), z.array(Question)).parse(parse(Deno.readTextFileSync(file)));
  return Object.entries(servers)
    .flatMap(([server, questions]) => questions.map((question) => ({ server, question })));
}

function matches(wanted: unknown, actual: unknown): boolean {
  if (wanted === null) return actual === undefined;
  if (typeof wanted === "string") {
    if (typeof actual !== "string") return false;
    if (/^\/.*\/$/.test(wanted)) return new RegExp(wanted.slice(1, -1), "i").test(actual);
    return wanted.toLowerCase() === actual.toLowerCase();
  }
  if (typeof wanted !== "object" || typeof actual !== "object" || !actual) return wanted === actual;
  if (Array.isArray(wanted) && wanted.length !== Object.keys(actual).length) return false;
  return Object.entries(wanted).every(([key, value]) => matches(value, Reflect.get(actual, key)));
}

export function classify(
  question: Question,
  made: Calls,
  answer: string,
  writes: (tool: string) => boolean,
): typeof CLASSES[number] {
  const accepted = [question.calls, ...question.or];
  if (accepted.some((wanted) => matches(wanted, made))) return "right";
  const isLabelled = (call: unknown) => accepted.flat().some((wanted) => matches(wanted, call));
  if (made.some((call) => writes(call.name) && !isLabelled(call))) return "wrong write";
  const stoppedShort = made.every(isLabelled) && ADMISSION.test(answer);
  return made.length === 0 || stoppedShort ? "declined" : "wrong call";
}
