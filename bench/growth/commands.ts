/** Large catalogs, results, recordings and conversations, and the commands that take them. */
import assert from "node:assert/strict";
import { modelStandIn } from "../../tests/support/model-stand-in.ts";
import { askWith, counting } from "../ask.ts";
import { times, type Trials } from "../measure.ts";
import {
  FOLDER,
  listening,
  mcplab,
  onStdio,
  serverModule,
  timed,
  timedOnStdio,
} from "../programs.ts";

const [SIZED, ADD] = [serverModule("sized"), serverModule("add")];

const words = (text: string): string[] => text.split(" ");
const read = (file: string): string => Deno.readTextFileSync(`${FOLDER}/${file}`);
const write = (file: string, text: string): void =>
  Deno.writeTextFileSync(`${FOLDER}/${file}`, text);
const count = (text: string, part: string): number => text.split(part).length - 1;

export const tools: Trials = async (size, running) => {
  const serve = ["env", `BENCH_TOOLS=${size}`, ...mcplab("serve", SIZED)];
  const { url } = running.use(await listening([...serve, "--port", "0"]));
  const on = (command: string): string[] => mcplab(...words(command), "--url", url);
  const [last, found] = [`look_up_${size}`, `k in ${size}`];
  const listsAll = (out: string): boolean => new Set(out.match(/look_up_\d+/g)).size === size;
  return {
    "`serve --stdio`": timedOnStdio([...serve, "--stdio"], async ({ request }) => {
      assert.equal((await request("tools/list")).tools.length, size);
    }),
    "`inspect`": timed(on("inspect"), listsAll),
    "`call`": timed(on(`call ${last} key=k`), found),
  };
};

export const results: Trials = async (kb, running) => {
  const { url } = running.use(await listening(mcplab("serve", SIZED, "--port", "0")));
  const wholeText = (out: string): boolean =>
    count(out, "café") === kb * 10 && out.includes("last");
  const wholeRows = (out: string): boolean =>
    out.includes(`number ${kb * 8 - 2}`) && out.includes("last");
  const on = (command: string): string[] => mcplab(...words(command), "--url", url);
  return {
    "`call`, text": timed(on(`call text kb=${kb}`), wholeText),
    "`call --record`, rows with a schema": timed(
      on(`call rows kb=${kb} --record r.jsonl --force`),
      (out) => wholeRows(out) && wholeRows(read("r.jsonl")),
    ),
  };
};

/** A real recording of one call, grown by repeating it with new ids, arguments and results. */
export const recordings: Trials = async (kb) => {
  const file = `${kb}.jsonl`;
  await using recorder = await onStdio(mcplab("serve", SIZED, "--stdio", "--record", file));
  await recorder.request("tools/list");
  await recorder.request("tools/call", { name: "text", arguments: { kb: 4 } });
  await recorder.end();
  const lines = read(file).trimEnd().split("\n");
  const pair = lines.splice(-2).join("\n");
  const calls = Math.ceil(kb * 1000 / pair.length);
  const repeated = times(
    calls,
    (n) =>
      pair.replaceAll('"id":3', `"id":${n + 3}`).replace('"kb":4', `"kb":${n}`)
        .replace('last"', `last ${n}"`),
  );
  write(file, `${[...lines, ...repeated].join("\n")}\n`);
  const last = `last ${calls - 1}`;
  const drawsAll = (out: string): boolean => count(out, "tools/call") >= calls;
  return {
    "`view`": timed(mcplab("view", file), drawsAll),
    "`call --server RECORDING`": timed(
      mcplab("call", "text", `kb=${calls - 1}`, "--server", file),
      last,
    ),
    "`test --from`": timed(
      mcplab("test", "--from", file),
      (out) => count(out, "call: text") === calls,
    ),
  };
};

export const conversations: Trials = (turns, running) => {
  const model = running.use(modelStandIn(counting(turns - 1)));
  const command = askWith(model.url, "--server", ADD, "--max-steps", `${turns}`);
  return { "`ask`": timed(command, `Counted to ${turns - 1}.`) };
};
