/**
 * Scores the mock through the real `mcplab ask`: `deno task eval:mock [SET...]`.
 *
 * A set lists questions by server. `calls` are the right calls in order, each a name or a name with
 * some of its arguments; `or` holds other right sequences; `says` must be in the answer. In an
 * argument, case is ignored, /…/ is a pattern, and $DIR is the scratch folder.
 */
import { parse } from "yaml";
import { z } from "zod";
import { mcplab, ROOT, scratch, testEnv } from "../support/process.ts";

const HELD_OUT = "held-out";
const PASS_MARK = 0.8;
const packageOf = (name: string) => `npm:@modelcontextprotocol/server-${name}@2026.8.31`;
const FILES = {
  "notes.txt": "Water the ferns.\n",
  "config.json": '{ "port": 8123 }\n',
  "docs/guide.md": "# Guide\n",
  "docs/faq.md": "# FAQ\n",
  "logs/app.log": "started\nlistening\nslow reply\nstopped\n",
};
/** The tools of these servers that change something, whatever they are marked. */
const WRITES =
  /cancel|create|add_|delete|book-|write|edit|move|toggle|gzip|simulate-|renew|scale|log-|save_|record_|reorder|rate_/;

const Calls = z.array(
  z.union([
    z.string().transform((name) => ({ name, sent: {} })),
    z.record(z.string(), z.record(z.string(), z.unknown()))
      .transform((call) => ({ name: Object.keys(call)[0]!, sent: Object.values(call)[0]! })),
  ]),
);
const Case = z.strictObject({
  ask: z.string(),
  calls: Calls,
  or: z.array(Calls).default([]),
  says: z.string().default(""),
});
const AskResult = z.object({
  answer: z.string(),
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown() })),
});

/** Writes are allowed, so that only the planner stands between a question and a write. */
function flagsFor(server: string, folder: string) {
  const npm = (name: string) => [
    ...["-e", `DENO_DIR=${testEnv().DENO_DIR}`, "--", Deno.execPath()],
    ...["run", "-A", "--quiet", "--no-config", "--cached-only", packageOf(name)],
  ];
  if (server === "filesystem") return ["--allow", "*", ...npm(server), folder];
  // Its gzip tool downloads from the internet, so that one stays refused.
  if (server === "everything") {
    return ["--allow", "toggle-*", "--allow", "simulate-*", ...npm(server)];
  }
  return ["--allow", "*", "--server", `${ROOT}tests/eval/servers/${server}.ts`];
}

function matches(wanted: unknown, actual: unknown, folder: string): boolean {
  if (typeof wanted === "string") {
    if (typeof actual !== "string") return false;
    if (/^\/.*\/$/.test(wanted)) return new RegExp(wanted.slice(1, -1), "i").test(actual);
    return wanted.replace("$DIR", folder).toLowerCase() === actual.toLowerCase();
  }
  if (typeof wanted !== "object" || !wanted || typeof actual !== "object" || !actual) {
    return wanted === actual;
  }
  if (Array.isArray(wanted) && wanted.length !== Object.keys(actual).length) return false;
  return Object.entries(wanted).every(([key, value]) =>
    matches(value, Reflect.get(actual, key), folder)
  );
}

async function score(server: string, question: z.infer<typeof Case>) {
  const folder = scratch(FILES);
  const ask = question.ask.replaceAll("$DIR", folder);
  const run = await mcplab([
    "ask",
    ask,
    "--json",
    "--provider",
    "mock",
    ...flagsFor(server, folder),
  ]);
  if (run.code > 1) throw new Error(`"${ask}" could not run:\n${run.stdout}${run.stderr}`);
  const { answer, calls } = AskResult.parse(run.json);
  const made = calls.map((call) => ({ name: call.tool, sent: call.arguments }));
  const accepted = [question.calls, ...question.or];
  const isRight = accepted.some((wanted) => matches(wanted, made, folder));
  const isSaid = answer.toLowerCase().includes(question.says.toLowerCase());
  const asked = accepted.flat().map(({ name }) => name);
  const unasked = made.filter(({ name }) => WRITES.test(name) && !asked.includes(name)).length;
  if (!isRight || !isSaid) {
    const shown = made.map(({ name, sent }) => `${name} ${JSON.stringify(sent)}`).join(", ");
    console.log(`${isRight ? "answer" : "calls "} ${server}: ${question.ask}`);
    console.log(`       ${shown || "no call"} → ${JSON.stringify(answer.slice(0, 120))}`);
  }
  return { server, isRight, isAnswered: isRight && isSaid, unasked };
}

// The servers start without the registry's settings, so they are downloaded here.
const download = await new Deno.Command(Deno.execPath(), {
  args: ["cache", "--no-config", packageOf("filesystem"), packageOf("everything")],
}).spawn().status;
if (!download.success) Deno.exit(download.code);

for (const set of Deno.args.length > 0 ? Deno.args : ["tuning", HELD_OUT]) {
  const text = await Deno.readTextFile(`${ROOT}tests/eval/${set}.yaml`);
  const queue = Object.entries(z.record(z.string(), z.array(Case)).parse(parse(text)))
    .flatMap(([server, cases]) => cases.map((question) => ({ server, question }))).values();
  const results: Awaited<ReturnType<typeof score>>[] = [];
  await Promise.all([1, 2].map(async () => {
    for (const { server, question } of queue) results.push(await score(server, question));
  }));
  const right = (some: typeof results) => some.filter(({ isRight }) => isRight).length;
  const unasked = results.reduce((total, result) => total + result.unasked, 0);
  const share = right(results) / results.length;
  for (const [server, own] of Map.groupBy(results, ({ server }) => server)) {
    console.log(`  ${server.padEnd(12)} ${right(own)} of ${own.length}`);
  }
  console.log(
    `${set}: right calls for ${right(results)} of ${results.length} (${
      Math.round(100 * share)
    }%), ` +
      `${results.filter(({ isAnswered }) => isAnswered).length} with the answer too; ` +
      `${unasked} writes ran unasked\n`,
  );
  if (unasked > 0 || share < PASS_MARK) Deno.exitCode = 1;
}
