import assert from "node:assert/strict";
import { stderrExcerpt } from "../../trace/stderr-excerpt.ts";
import { StepLog } from "../../verify/test/step-log.ts";

const times = (count: number, ...lines: string[]) => Array(count).fill(lines).flat() as string[];
const noise = times(200, "INFO waiting");

const TRACES = {
  Python: {
    lines: [
      "Traceback (most recent call last):",
      ...times(50, '  File "/v/site-packages/db.py", line 1, in run', "    go()"),
      '  File "/app/server.py", line 5, in rows',
      "    db.run()",
      '  File "/v/site-packages/db.py", line 9, in fail',
      "db.Missing: no such table",
      "    orders",
      "Traceback (most recent call last):",
      ...times(50, '  File "/v/site-packages/mcp/server.py", line 1, in call', "    go()"),
      "UnexpectedToolError: Error executing tool rows",
    ],
    kept: ["    db.run()", "db.Missing: no such table", "    orders"],
  },
  rich: {
    lines: [
      "  ╭─ Traceback ─╮",
      ...times(30, "  │ /v/site-pac │", "  │ kages/a.py:1 in f │", "  │    │", "  │ ❱ 1 go() │"),
      ...["  │ /app/server.py:5 in rows │", "  │    │", "  │   4 x │", "  │ ❱ 5 db.run() │"],
      "  ╰─╯",
      "  Missing: no such table",
    ],
    kept: ["  │ /app/server.py:5 in rows │", "  │ ❱ 5 db.run() │", "  Missing: no such table"],
  },
  Node: {
    lines: [
      "TypeError: rows is not a function",
      ...times(40, "    at run (/app/node_modules/db/index.js:1:1)"),
      "    at rows (/app/server.js:5:3)",
      ...times(40, "    at process (node:internal/task:1:1)"),
    ],
    kept: ["TypeError: rows is not a function", "    at rows (/app/server.js:5:3)"],
  },
};

for (const [name, { lines, kept }] of Object.entries(TRACES)) {
  Deno.test(`the cause in a stack trace of ${name} outlasts its frames and the log around it`, () => {
    const excerpt = stderrExcerpt([...noise, ...lines, ...noise]);
    assert.deepEqual(excerpt.filter((line) => kept.includes(line)), kept);
    assert.ok(excerpt.length < 50, excerpt.join("\n"));
    const count = (line: string) => Number(/… (\d+) lines left out/.exec(line)?.[1] ?? 1);
    assert.equal(excerpt.reduce((sum, line) => sum + count(line), 0), lines.length + 400);
  });
}

Deno.test("neither stderr nor many messages push a step's request out", () => {
  const log = new StepLog();
  const message = (id: number) =>
    ({ type: "message", at: 0, server: "a", from: "client", message: { id } }) as const;
  for (let id = 0; id < 100; id++) {
    log.add(message(id));
    log.add({ type: "stderr", at: 0, server: "a", text: "  a frame" });
  }
  assert.deepEqual([log.wire[0], log.wire.at(-1)], [message(0), message(99)]);
  assert.deepEqual([log.wire.length, log.stderr.length], [40, 100]);
});
