/** The example servers on generated data of a large company's size. */
import assert from "node:assert/strict";
import { scratch } from "../tests/support/process.ts";
import { interleaved, quantile, QUICK, type Sample, times } from "./measure.ts";
import { mcplab, onStdio } from "./programs.ts";
import { figure, printTable } from "./table.ts";

type Call = [tool: string, args: Record<string, unknown>, answers: (result: Result) => boolean];
type Result = Record<string, unknown>;

const CALLS = 300;
const STARTS = 3;
const VOCABULARY = 50_000;

let seed = 1;
const random = (): number => (seed = seed * 48271 % 2147483647) / 2147483647;
const below = (limit: number): number => Math.floor(random() * limit);

const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((first) => [..."aiou"].map((last) => first + last));
const coin = (n: number): string =>
  SYLLABLES[n % SYLLABLES.length] + (n < SYLLABLES.length ? "k" : coin(n / SYLLABLES.length | 0));
const WORDS = times(VOCABULARY, coin);
/** Zipf's law, as in real prose: a few words are in every article and most are rare. */
const word = (): string => WORDS[Math.floor(VOCABULARY ** random()) - 1]!;

function inventory(size: number): { args: string[]; calls: Call[] } {
  const names = times(size, () => `${WORDS[below(2000)]} ${WORDS[2000 + below(20_000)]}`);
  const folder = scratch({
    "users.csv": "user_id,name,department\n" +
      names.map((name, n) => `U${n},${name},${WORDS[n % 40]}\n`).join(""),
    "devices.csv": "device_id,model,user_id,type\n" +
      times(size, (n) => `NB-${n},Model ${n % 90},U${n},laptop\n`).join(""),
  });
  const someone = (result: Result): boolean => result.found === true || "candidates" in result;
  const calls = times(CALLS / 4, (): Call[] => {
    const n = below(size);
    return [
      ["find_user", { name: names[n] }, someone],
      ["find_user", { name: names[n]!.split(" ")[0] }, someone],
      ["get_device", { device_id: `NB-${n}` }, (result) => result.user_id === `U${n}`],
      ["find_devices_for_user", { user_id: `U${n}` }, (result) => result.found === true],
    ];
  });
  return { args: ["assets", "--data", folder], calls: calls.flat() };
}

function helpCentre(size: number): { args: string[]; calls: Call[] } {
  const titles = times(size, () => times(6, word));
  const lines = titles.map((title, n) =>
    JSON.stringify({ id: `a${n}`, title: title.join(" "), text: times(400, word).join(" ") })
  );
  const folder = scratch({ "articles.jsonl": lines.join("\n") });
  const calls = times(CALLS, (): Call => {
    const [a, b, c] = titles[below(size)]!;
    const query = `How do I ${a} the ${b} ${c} for my ${word()}?`;
    return ["search_kb", { query }, (result) => (result.results as unknown[]).length > 0];
  });
  return { args: ["kb", "--docs", `${folder}/articles.jsonl`], calls };
}

async function measure(
  { args, calls }: { args: string[]; calls: Call[] },
): Promise<Sample & { latencies: number[] }> {
  const latencies: number[] = [];
  const session = async (): Promise<Sample> => {
    const began = performance.now();
    await using server = await onStdio(mcplab("serve", ...args, "--stdio"));
    const value = performance.now() - began;
    for (const [name, args, answers] of calls) {
      const sent = performance.now();
      const { structuredContent } = await server.request("tools/call", { name, arguments: args });
      latencies.push(performance.now() - sent);
      assert.ok(answers(structuredContent), `${name} gave ${JSON.stringify(structuredContent)}`);
    }
    return { value, mb: server.memory("VmHWM") };
  };
  const samples = await interleaved({ [args[0]!]: session }, { rounds: STARTS, warmUps: 0 });
  return { ...samples[args[0]!]!, latencies };
}

export default async function data(): Promise<void> {
  const kinds = [["users", 100_000, inventory], ["articles", 10_000, helpCentre]] as const;
  const rows = [];
  for (const [noun, large, generate] of kinds) {
    const size = QUICK ? large / 10 : large;
    const { value, mb, latencies } = await measure(generate(size));
    rows.push([
      `${figure(size)} ${noun}`,
      figure(value, " ms"),
      ...[0.5, 0.95].map((share) => figure(quantile(latencies, share), " ms", 2)),
      figure(mb, " MB"),
    ]);
  }
  printTable(
    "The example servers load generated data and answer over stdio. Each user has a device, and " +
      "an article has 400 words.",
    ["Data", "Ready", "Call, median", "Call, p95", "Memory"],
    rows,
  );
}
