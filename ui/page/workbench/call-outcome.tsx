/** What came of a call: its result or its failure, and what the server said on the way. */
import type { VNode } from "preact";
import type { FailureData } from "../../../failure.ts";
import { asText } from "../../../protocol/json.ts";
import { escapeControls, oneLine, plural } from "../../../report/text.ts";
import type { CallDetails } from "../../server/call.ts";
import type { CallView } from "../../state.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Fold } from "../base/fold.tsx";
import { JsonTree } from "../results/json-tree.tsx";
import { ResultView } from "../results/result-view.tsx";
import { request } from "./api.ts";
import { LazyApp } from "./apps/lazy-app.tsx";
import { attempt } from "./notices.tsx";
import { showItem } from "./route.ts";

const METHODS = {
  tools: "tools/call",
  prompts: "prompts/get",
  resources: "resources/read",
  resourceTemplates: "resources/read",
  skills: "resources/read",
} as const;
const GRAVE_LEVELS = ["error", "critical", "alert", "emergency"];

function title(words: string, count: string | number): VNode {
  return (
    <>
      {words}
      <span class="badge">{count}</span>
    </>
  );
}

/** It shows its end, and follows what is added until it is scrolled away from there. */
function Tail({ children }: { children: VNode }): VNode {
  return <div class="box limited tail" tabIndex={0}>{children}</div>;
}

function Logs({ logs, droppedLogs = 0 }: CallDetails): VNode {
  const toneOf = (level: string): string =>
    GRAVE_LEVELS.includes(level) ? "error" : level === "warning" ? level : "note";
  return (
    <Fold isOpen title={title("Log messages", logs.length + droppedLogs)}>
      {() => (
        <Tail>
          <div class="logs mono">
            {droppedLogs > 0 && (
              <p class="soft">The timeline has the {plural(droppedLogs, "earlier message")}.</p>
            )}
            {logs.map(({ level, logger, text }, at) => (
              <div key={droppedLogs + at}>
                <span class={`toned ${toneOf(level)}`}>{oneLine(level, 12)}</span>
                <span class="prose">
                  {logger && <span class="soft">{`${oneLine(logger, 60)}: `}</span>}
                  {escapeControls(text)}
                </span>
              </div>
            ))}
          </div>
        </Tail>
      )}
    </Fold>
  );
}

function Questions({ questions }: Pick<CallDetails, "questions">): VNode {
  return (
    <Fold title={title("What the server asked", questions.length)}>
      {() => (
        <div class="stack tight">
          {questions.map(({ method, params, answer }, at) => (
            <div key={at} class="stack tight">
              <p class="prose">{oneLine(asText(params.message ?? method), 2000)}</p>
              <JsonTree value={answer} />
            </div>
          ))}
        </div>
      )}
    </Fold>
  );
}

/** The `data` of a JSON-RPC error is shown whole, in place of the start of it in the details. */
function CallFailure({ failure, data }: { failure: FailureData; data: unknown }): VNode {
  if (data === undefined) return <FailureView failure={failure} />;
  return (
    <FailureView failure={{ ...failure, details: [] }}>
      <JsonTree value={data} />
    </FailureView>
  );
}

export function Outcome({ call, details }: { call: CallView; details: CallDetails }): VNode {
  const { result, failure, error, outputProblem, stderr, logs } = details;
  const answered = details.questions.filter(({ answer }) => answer !== undefined);
  const isInFailure = stderr.every((line) => failure?.details?.includes(line));
  function read(uri: string): void {
    const target = { serverId: call.serverId, kind: "resources", name: uri } as const;
    attempt(
      request("run", { ...target, arguments: {} }).then(() => showItem(call.serverId, target)),
    );
  }
  return (
    <>
      {call.state === "cancelled" && (
        <p class="soft">The call was cancelled. The server may already have acted on it.</p>
      )}
      {failure && <CallFailure failure={failure} data={error?.data} />}
      {outputProblem && (
        <FailureView
          failure={{
            message: `The result breaks the tool's output schema: ${outputProblem}.`,
            hint: "The tool did run. Correct its result or its schema.",
          }}
        />
      )}
      {result && call.app && <LazyApp source={{ id: call.id }} uri={call.app} />}
      {result && <ResultView method={METHODS[call.kind]} result={result} onReadResource={read} />}
      {!isInFailure && (
        <Fold
          isOpen={call.state !== "done"}
          title={title("stderr during the call", plural(stderr.length, "line"))}
        >
          {() => (
            <Tail>
              <pre>{escapeControls(stderr.join("\n"))}</pre>
            </Tail>
          )}
        </Fold>
      )}
      {logs.length > 0 && <Logs {...details} />}
      {answered.length > 0 && <Questions questions={answered} />}
    </>
  );
}
