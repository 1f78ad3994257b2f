/** A test's steps, and why one of them failed. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Failure } from "../../../../failure.ts";
import { oneLine } from "../../../../report/text.ts";
import type { TestFileView } from "../../../state.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { IconButton } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { TestFailureView } from "../../results/test-failure.tsx";
import { request } from "../api.ts";
import { openForm } from "../history/open-form.ts";
import { attempt } from "../notices.tsx";
import { TimelineButton } from "../timeline-button.tsx";

export function TestSteps({ file, test }: { file: TestFileView; test: number }): VNode {
  const { id: path, runs } = file;
  const { owner, state } = file.tests[test]!;
  const { value, failure } = useAsync(
    () => request("testDetails", { path, test }),
    // During a run the file changes with each result, and only this test's own matters.
    [file.isRunning || file, state, test],
  );
  const [refusal, setRefusal] = useState<{ step: number; failure?: Failure }>();
  const { steps = [], failures = [] } = value ?? {};
  const failuresAt = (step?: number): VNode[] =>
    failures.filter((one) => one.step === step).map((one) => (
      <TestFailureView key={one.protocol} failure={one} />
    ));

  async function open(step: number): Promise<void> {
    try {
      const form = await request("testStep", { path, test, step });
      if (form) openForm(form);
      else setRefusal({ step });
    } catch (error) {
      setRefusal({ step, failure: Failure.from(error) });
    }
  }

  async function connect(step: number): Promise<void> {
    await request("connectTestServers", { path, runs });
    await open(step);
  }

  return (
    <div class="stack tight steps">
      {failure && <FailureView failure={failure} />}
      {failuresAt(undefined)}
      <ol class="plain">
        {steps.map(({ list, number, verb, name, summary }, index) => (
          <li key={index} class="stack tight">
            <div class="row">
              <span class="aside verb">{list === "steps" ? `${number}.` : `${list}:`} {verb}</span>
              <code class="clip grow">
                {oneLine(name, 200)} <span class="soft">{summary}</span>
              </code>
              {verb !== "ask" && verb !== "list" && (
                <IconButton
                  icon="edit"
                  label={`Open ${list === "steps" ? "" : `${list} `}step ${number} in its form`}
                  isSmall
                  onClick={() => open(index)}
                />
              )}
            </div>
            {refusal?.step === index &&
              (refusal.failure
                ? <FailureView failure={refusal.failure} />
                : (
                  <p class="remark warning" role="alert">
                    No open server has this item.{" "}
                    <button
                      type="button"
                      class="link"
                      onClick={() => attempt(connect(index))}
                    >
                      Connect to the file's server
                    </button>
                  </p>
                ))}
            {list === "steps" && failuresAt(number)}
          </li>
        ))}
      </ol>
      {owner && (
        <p>
          <TimelineButton owner={owner} />
        </p>
      )}
    </div>
  );
}
