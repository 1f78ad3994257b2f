/** Why a step of a test failed. */
import type { VNode } from "preact";
import type { FailureParts } from "../../../report/tests.ts";
import { Fold } from "../base/fold.tsx";

function lines(text: string[]): VNode {
  return <pre class="box limited" tabIndex={0}>{text.join("\n")}</pre>;
}

export function TestFailureView(
  { failure }: { failure: FailureParts & { protocol: string } },
): VNode {
  const { message, place, protocol, excerpt, expected, actual, details, hint, stderr, wire } =
    failure;
  return (
    <div class="remark error stack step-failure">
      <p class="prose">{message}</p>
      <div>
        <p class="aside">{place} · {protocol}</p>
        <pre class="source" tabIndex={0}>{excerpt}</pre>
      </div>
      {actual && (
        <dl class="facts">
          {expected && (
            <>
              <dt>Expected</dt>
              <dd>
                <pre class="fine toned" tabIndex={0}>{expected}</pre>
              </dd>
            </>
          )}
          <dt>Actual</dt>
          <dd>
            <pre class="toned" tabIndex={0}>{actual}</pre>
          </dd>
        </dl>
      )}
      {details.length > 0 && lines(details)}
      {hint && <p class="soft prose">{hint}</p>}
      {stderr.length > 0 && <Fold title="stderr during the step" isOpen>{() => lines(stderr)}
      </Fold>}
      {wire.length > 0 && <Fold title="Messages of the step">{() => lines(wire)}</Fold>}
    </div>
  );
}
