import assert from "node:assert/strict";
import { textStyle } from "../../report/text-style.ts";
import { ToolCounts, toolLines } from "../../report/view/tools.ts";
import { call, refuse, result, say, timed } from "./view-events.ts";

Deno.test("each tool of a recording gets its calls, errors and latency", () => {
  const counts = new ToolCounts();
  timed([
    call("slow", "find"),
    ...Array.from({ length: 99 }, (_, id) => [call(id, "find"), say(id, "fine")]).flat(),
    result("slow", { content: [], isError: true }),
    ...[
      call(1, "or\x1bder"),
      refuse(1, -32020, "Other headers"),
      call(2, "or\x1bder"),
      refuse(2, -32602, "No"),
    ],
    call(3, "find", {}, "other"),
  ]).forEach((event) => counts.add(event));
  const tools = counts.finish();
  assert.deepEqual(toolLines(tools, textStyle(false, 100)), [
    "",
    "Tool              Calls  Errors  No reply    p50    p90    p99     max",
    "lab: find           100       1         0  10 ms  10 ms  10 ms  1.99 s",
    "lab: or\\u001bder      1       1         0  10 ms  10 ms  10 ms   10 ms",
    "other: find           1       0         1      -      -      -       -",
  ]);
});
