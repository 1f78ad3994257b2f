import assert from "node:assert/strict";
import { LiveTimeline } from "../../app/timeline/live-timeline.ts";
import { parseJson } from "../../protocol/json.ts";
import type { TraceEvent, UntimedEvent } from "../../trace/event.ts";
import { activityOf } from "../../verify/test/from/activity.ts";
import { answer, ask, call, question, result, say } from "../report/view-events.ts";

type Owned = [event: UntimedEvent, owner?: string];

const SPAWN: UntimedEvent = { type: "spawn", server: "lab", command: ["serve"], pid: 1 };
const SETUP: Owned[] = [SPAWN, ask(0, "initialize"), result(0), ask(1, "tools/list"), result(1)]
  .map((event) => [event, "server1"]);
const from = (side: "client" | "server", event: UntimedEvent) =>
  ({ ...event, from: side }) as UntimedEvent;

function timelineOf(events: Owned[], timeline = new LiveTimeline()) {
  events.forEach(([event, owner], index) => timeline.add({ at: index, ...event }, owner));
  return timeline;
}

const exported = (timeline: LiveTimeline) =>
  [...timeline.recording()].slice(1).map((line) => parseJson(line) as TraceEvent);

Deno.test("a call's events come with its server's start and questions, even after clearing", async () => {
  const timeline = timelineOf([
    ...SETUP,
    [call(2, "first"), "call1"],
    [call(3, "second", parseJson('{"id":9007199254740993}') as object), "call2"],
    [from("server", ask(7, "elicitation/create", { message: "one" }))],
    [from("server", ask(8, "elicitation/create", { message: "two" }))],
    [from("client", result(8, { action: "decline" })), "server1"],
    [from("client", result(7, { action: "accept" })), "server1"],
    [say(3, "done"), "call2"],
    [say(2, "done"), "call1"],
  ]);
  timeline.clear();
  assert.equal(timeline.rows.length, 0);
  const events = timeline.eventsOf(["call2"]);
  const { actions, servers, others } = await activityOf(events);
  assert.deepEqual(servers[0]!.command, ["serve"]);
  assert.deepEqual(others.map(({ method }) => method), ["initialize", "tools/list"]);
  assert.equal(actions.length, 1);
  assert.match(JSON.stringify(actions), /9007199254740993.*"two".*"decline".*"done"/);
  assert.doesNotMatch(JSON.stringify(events), /first|"one"|accept/);
});

Deno.test("beyond a limit the oldest events go, and the export still says how to reach the server", async () => {
  const calls = Array.from({ length: 500 }, (_, id) => [call(id + 2, "t"), say(id + 2, "ok")])
    .flat().map((event): Owned => [event]);
  for (const limits of [{ events: 100, characters: 1e9 }, { events: 1e9, characters: 8000 }]) {
    const timeline = timelineOf([...SETUP, ...calls], new LiveTimeline(limits));
    const { rows, first } = timeline;
    assert.ok(rows.length > 80 && rows.length <= 110, String(rows.length));
    assert.equal(first + rows.length, 1005);
    assert.equal(rows.at(-1)!.partner, 1003);
    assert.match(timeline.payloadOf(rows.at(-2)!), /"id":501,"method"/);
    assert.equal(exported(timeline).length, rows.length + SETUP.length);
    assert.deepEqual((await activityOf(exported(timeline))).servers[0]!.command, ["serve"]);
  }
});

Deno.test("the turns of two models at once are paired by owner, and exported one after the other", async () => {
  const timeline = timelineOf([
    [question("Left?", "a"), "turn1"],
    [question("Right?", "b"), "turn2"],
    [answer("Left."), "turn1"],
    [answer("Right."), "turn2"],
  ]);
  const { rows, lanes } = timeline;
  const questions = rows.filter(({ title }) => title === "question");
  assert.deepEqual(questions.map(({ partner }) => rows[partner!]!.detail), ["Left.", "Right."]);
  assert.ok(rows.every((row) => rows[row.partner!]!.owner === row.owner));
  assert.equal(lanes[1]!.name, "models");
  const { actions } = await activityOf(exported(timeline));
  assert.deepEqual(
    actions.map((action) => "replies" in action && [action.question, action.replies[0]?.text]),
    [["Left?", "Left."], ["Right?", "Right."]],
  );
});

Deno.test("a request waits until its server ends", () => {
  const timeline = timelineOf([...SETUP, [call(2, "slow")]]);
  const request = timeline.rows.at(-1)!;
  assert.equal(request.outcome, undefined);
  timeline.add({ at: 9, type: "exit", server: "lab", code: 1, signal: null });
  assert.equal(request.outcome, "unanswered");
});
