import assert from "node:assert/strict";
import { followRecordings } from "../../app/timeline/follow.ts";
import { LiveTimeline } from "../../app/timeline/live-timeline.ts";
import { finishesWithin } from "../../system/timers.ts";
import type { UntimedEvent } from "../../trace/event.ts";
import { headerJson } from "../../trace/recorder.ts";
import { call, say } from "../report/view-events.ts";
import { scratch } from "../support/process.ts";

const line = (at: number, event: UntimedEvent) => `${JSON.stringify({ at, ...event })}\n`;
const header = (second: number) => `${headerJson(`2027-01-01T00:00:0${second}Z`)}\n`;

function follow(path: string) {
  const [timeline, stop] = [new LiveTimeline(), new AbortController()];
  const warnings: string[] = [];
  let wake = () => {};
  followRecordings(path, {
    began: timeline.began,
    onEvent: (event, source) => (timeline.add(event, source), wake()),
    warn: (text) => warnings.push(text),
  }, stop.signal);
  return {
    timeline,
    warnings,
    /** Waits for this many steps, and gives their words. */
    async details(count: number) {
      while (timeline.rows.length < count) await new Promise<void>((resolve) => wake = resolve);
      return timeline.rows.map(({ detail }) => detail);
    },
    [Symbol.dispose]: () => stop.abort(),
  };
}

Deno.test("a folder's recordings are merged by time, and their ids kept apart", async () => {
  const folder = scratch({
    "a.jsonl": header(0) + line(0, call(1, "a")) + line(3000, say(1, "to a")),
    "b.jsonl": header(1) + line(0, call(1, "b")) + line(5000, say(1, "to b")),
    "other.jsonl": '{"some":"log"}\n',
    "notes.txt": "no recording\n",
  });
  using following = follow(folder);
  assert.deepEqual(await following.details(4), ["a", "b", "to a", "to b"]);
  assert.deepEqual(following.timeline.rows.map(({ ms }) => ms), [3000, 5000, 3000, 5000]);
  Deno.writeTextFileSync(`${folder}/c.jsonl`, header(9) + line(0, call(1, "later")));
  assert.equal((await following.details(5))[4], "later");
  assert.match(following.warnings.join("\n"), /^other\.jsonl is not a recording[^\n]*$/);
});

Deno.test("a file may appear later, end in half a character, have damage and be replaced", async () => {
  const path = `${scratch()}/run.jsonl`;
  using following = follow(path);
  const reply = new TextEncoder().encode(line(1, say(1, "😀")));
  const cut = reply.indexOf(0xf0) + 2;
  Deno.writeTextFileSync(path, `${header(0)}oops\noops\n${line(0, call(1, "first"))}`);
  Deno.writeFileSync(path, reply.subarray(0, cut), { append: true });
  assert.deepEqual(await following.details(1), ["first"]);
  Deno.writeFileSync(path, reply.subarray(cut), { append: true });
  assert.deepEqual(await following.details(2), ["first", "😀"]);
  // It is longer than before, so only its start tells that it is another.
  Deno.writeTextFileSync(path, header(5) + line(0, call(1, "second", { pad: "x".repeat(900) })));
  assert.match((await following.details(3))[2]!, /^second/);
  Deno.writeTextFileSync(`${path}.new`, header(6) + line(0, call(1, "third")));
  Deno.renameSync(`${path}.new`, path);
  assert.equal((await following.details(4))[3], "third");
  assert.match(following.warnings.join("\n"), /^Line 2 of run\.jsonl is damaged[^\n]*$/);
});

Deno.test("a path whose folder does not exist is refused", () => {
  assert.throws(() => follow(`${scratch()}/missing/run.jsonl`), /its folder does not exist/);
});

Deno.test("a last line with no newline is shown once", async () => {
  const path = `${scratch({ "run.jsonl": header(0) + line(0, call(1, "last")).trim() })}/run.jsonl`;
  using following = follow(path);
  assert.ok(await finishesWithin(5000, following.details(1)));
  Deno.writeTextFileSync(path, `\noops\n${line(1, say(1, "more"))}`, { append: true });
  assert.deepEqual(await following.details(2), ["last", "more"]);
  assert.match(following.warnings.join("\n"), /^Line 3 of run\.jsonl is damaged[^\n]*$/);
});
