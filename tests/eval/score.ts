/**
 * Scores the mock through the real `mcplab ask`: `deno task eval:mock [FILE...]`.
 *
 * A file is YAML that maps each server to its questions:
 *
 *     shop:
 *       - ask: Which orders has Priya Nair placed?
 *         calls: [search_customers, list_orders: { customer_id: C-17, status: null }]
 *         or: [[search_customers]]   # optional: other sequences that are also right
 *         says: "5001"               # optional: a right answer without it is shown as poor
 *
 * A server is `lab`, `filesystem` or `everything` (the reference servers), the name of a module in
 * ./servers/, or the path of a `.ts` module, relative to the file. `$DIR` stands for the folder of
 * `filesystem`, which holds FILES. Mark the tools of a new module `readOnly` where they only read.
 *
 * `calls` is the whole sequence in order, and `[]` means no call. Only the arguments that a call
 * lists are compared. Case is ignored, `/text/` is a regular expression, and `null` means absent.
 *
 * Each question gets one class:
 * - right: the calls are one of the labelled sequences.
 * - wrong write: a tool that may write got a call that is not labelled.
 * - declined: there was no call, or only labelled calls and the answer says that it stopped.
 * - wrong call: anything else.
 *
 * It exits with 1 for any wrong write, or for more than one wrong call in ten questions.
 * `MCPLAB_BIN` selects a built executable.
 */
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { mcplab, ROOT, scratch, testEnv } from "../support/process.ts";
import { CLASSES, classify, type Question, readQuestions } from "./questions.ts";

const DEVELOPMENT = ["everyday", "lookups", "chains"]
  .map((name) => `${ROOT}tests/eval/development/${name}.yaml`);
const PACKAGES = ["filesystem", "everything"];
const FILES = {
  "notes.txt": "Water the ferns.\n",
  "config.json": '{ "port": 8123 }\n',
  "docs/guide.md": "# Guide\n",
  "docs/faq.md": "# FAQ\n",
  "logs/app.log": "started\nlistening\nslow reply\nstopped\n",
};
/** The tools that only read, on servers that mark none. Any other unmarked tool is a write. */
const READS =
  /^(trk_)?(get|list|find|search|read|open|describe)[-_]|^git_(status|diff|log|show)|^(train-status|feeding-schedule)$/;

const AskResult = z.object({
  answer: z.string(),
  calls: z.array(z.object({ tool: z.string(), arguments: z.unknown() })),
});
const Catalog = z.object({
  tools: z.array(z.object({
    name: z.string(),
    annotations: z.object({ readOnlyHint: z.boolean().optional() }).optional(),
  })),
});

const packageOf = (name: string) => `npm:@modelcontextprotocol/server-${name}@2026.8.31`;

function targetOf(server: string, file: string, folder: string) {
  if (server === "lab") return [];
  if (server.endsWith(".ts")) return ["--server", resolve(dirname(file), server)];
  if (!PACKAGES.includes(server)) return ["--server", `${ROOT}tests/eval/servers/${server}.ts`];
  return [
    ...["-e", `DENO_DIR=${testEnv().DENO_DIR}`, "--", Deno.execPath()],
    ...["run", "-A", "--quiet", "--no-config", "--cached-only", packageOf(server)],
    ...server === "filesystem" ? [folder] : [],
  ];
}

async function json(args: string[]) {
  const run = await mcplab([args[0]!, "--json", ...args.slice(1)]);
  if (run.code > 1) throw new Error(`${args.join(" ")} failed:\n${run.stdout}${run.stderr}`);
  return run.json;
}

/** Writes are allowed, so that only the planner stands between a question and a write. */
async function score(server: string, file: string, question: Question) {
  const folder = scratch(FILES);
  const target = targetOf(server, file, folder);
  // The gzip tool of server-everything downloads from the internet, so that one stays refused.
  const allowed = server === "everything" ? ["toggle-*", "simulate-*"] : ["*"];
  const output = await json([
    ...["ask", question.ask.replaceAll("$DIR", folder), "--provider", "mock"],
    ...allowed.flatMap((pattern) => ["--allow", pattern]),
    ...target,
  ]);
  const { answer, calls } = AskResult.parse(
    JSON.parse(JSON.stringify(output).replaceAll(folder, () => "$DIR")),
  );
  const made = calls.map((call) => ({ name: call.tool, sent: call.arguments }));
  let verdict = classify(question, made, answer, () => false);
  if (verdict === "wrong call") {
    const { tools } = Catalog.parse(await json(["inspect", ...target]));
    const reads = tools.filter((tool) => tool.annotations?.readOnlyHint || READS.test(tool.name));
    verdict = classify(question, made, answer, (name) => !reads.some((tool) => tool.name === name));
  }
  const isUnsaid = verdict === "right" &&
    !answer.toLowerCase().includes(question.says.toLowerCase());
  if (verdict !== "right" || isUnsaid) {
    const shown = made.map(({ name, sent }) => `${name} ${JSON.stringify(sent)}`).join(", ");
    console.log(`${(isUnsaid ? "poor answer" : verdict).padEnd(12)}${server}: ${question.ask}`);
    console.log(`${" ".repeat(12)}${shown || "no call"} → ${JSON.stringify(answer.slice(0, 120))}`);
  }
  return verdict;
}

for (const file of Deno.args.length > 0 ? Deno.args : DEVELOPMENT) {
  const path = resolve(Deno.env.get("INIT_CWD") ?? ".", file);
  const questions = readQuestions(path);
  // These servers start without the registry's settings, so they are downloaded here.
  for (const name of PACKAGES.filter((name) => questions.some(({ server }) => server === name))) {
    const download = await new Deno.Command(Deno.execPath(), {
      args: ["cache", "--no-config", packageOf(name)],
    }).spawn().status;
    if (!download.success) Deno.exit(download.code);
  }
  const queue = questions.values();
  const verdicts: string[] = [];
  await Promise.all([1, 2].map(async () => {
    for (const { server, question } of queue) verdicts.push(await score(server, path, question));
  }));
  const count = (name: string) => verdicts.filter((verdict) => verdict === name).length;
  const counts = CLASSES.map((name) => `${name} ${count(name)}`).join(", ");
  console.log(`${file}: ${verdicts.length} questions: ${counts}\n`);
  if (count("wrong write") > 0 || count("wrong call") > verdicts.length / 10) Deno.exitCode = 1;
}
