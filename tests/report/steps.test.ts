import assert from "node:assert/strict";
import { LiveTimeline } from "../../app/timeline/live-timeline.ts";
import { StepIndex } from "../../report/view/step-index.ts";
import { NO_FILTER } from "../../report/view/steps.ts";
import { TimeScale } from "../../report/view/time-scale.ts";
import type { UntimedEvent } from "../../trace/event.ts";
import { ask, call, refuse, result, say } from "./view-events.ts";

const stderr = (text: string): UntimedEvent => ({ type: "stderr", server: "lab", text });

function stepsOf(events: [at: number, UntimedEvent][], timeline = new LiveTimeline()) {
  for (const [at, event] of events) timeline.add({ at, ...event });
  return { timeline, index: new StepIndex(timeline) };
}

Deno.test("idle hours take little of the waterfall, even while a stream is open", () => {
  const later = 3 * 3600_000;
  const { timeline } = stepsOf([
    [0, ask(0, "subscriptions/listen")],
    [0, call(1, "a")],
    [10, say(1, "")],
    [later, call(2, "b")],
    [later + 20, say(2, "")],
    [later + 20, result(0)],
  ]);
  const scale = new TimeScale(timeline.rows);
  const [a, b] = [scale.share(10) - scale.share(0), scale.share(later + 20) - scale.share(later)];
  assert.equal(scale.ms, 30);
  assert.ok(a + b > 0.9 && Math.abs(b - 2 * a) < 1e-9);
});

Deno.test("a search and a window keep up as steps come and the oldest go", async () => {
  const { timeline, index } = stepsOf([], new LiveTimeline({ events: 100, characters: 1e9 }));
  const add = (from: number, to: number) => {
    for (let id = from; id < to; id++) {
      timeline.add({ at: id, ...call(id, id % 2 ? "odd" : "even") });
    }
  };
  const filter = { ...NO_FILTER, search: "ODD" };
  add(0, 100);
  const before = await index.window({ filter, place: 30, count: 2 });
  assert.deepEqual([before.total, before.steps.map(({ id }) => id)], [50, ["61", "63"]]);
  add(100, 104);
  const after = await index.window({
    filter,
    place: 30,
    count: 2,
    anchor: { index: 61, place: 30 },
  });
  assert.deepEqual([after.total, after.shift, after.steps.map(({ id }) => id)], [47, -5, [
    "61",
    "63",
  ]]);
  assert.equal(index.details(0), undefined);
});

Deno.test("stderr is one piece, which goes with the request that failed or the crash", async () => {
  const { index } = stepsOf([
    [0, call(1, "fine")],
    [1, stderr("chatter")],
    [2, say(1, "")],
    [1000, call(2, "throws")],
    [1001, refuse(2, -32603, "Internal error")],
    [1002, stderr("Traceback:")],
    [1002, stderr("  File a.py")],
    [5000, call(3, "fine")],
    [5001, say(3, "")],
    [9000, stderr("panic")],
    [9001, { type: "exit", server: "lab", code: 2, signal: null }],
  ]);
  const shown = async (changes: object) =>
    (await index.window({ filter: { ...NO_FILTER, ...changes }, count: 99 })).steps
      .map(({ index }) => index);
  assert.deepEqual(await shown({ onlyProblems: true }), [3, 4, 5, 9, 10]);
  assert.deepEqual(await shown({ search: "traceback a.py" }), [5]);
  for (const step of [3, 4, 5]) {
    assert.deepEqual(index.details(step)!.stderr, ["Traceback:", "  File a.py"]);
  }
  assert.deepEqual([index.details(0)!.stderr, index.details(10)!.stderr], [[], ["panic"]]);
});
