/** The panel that shows one step in full. */
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { mayBeRespelt, parseVerbatim } from "../../../protocol/json-text.ts";
import { isObject, type JsonObject, objectsOf, parseJson } from "../../../protocol/json.ts";
import { CALL_METHODS } from "../../../protocol/methods.ts";
import { duration, escapeControls } from "../../../report/text.ts";
import { isStderr, type Row } from "../../../report/view/row.ts";
import type { NumberedRow, StepDetails } from "../../../report/view/steps.ts";
import { CopyButton } from "../base/copy-button.tsx";
import { download } from "../base/download.ts";
import { FailureView } from "../base/failure-view.tsx";
import { Icon, IconButton } from "../base/icon.tsx";
import { useAsync } from "../base/use-async.ts";
import { JsonTree } from "../results/json-tree.tsx";
import { type ResultProps, ResultView } from "../results/result-view.tsx";
import { purposeOf, remarkOn } from "./glossary.ts";
import { Marked } from "./marked.tsx";
import { timeOf } from "./source.ts";
import type { TimelineState } from "./state.ts";
import { toneOf } from "./step-row.tsx";

const EXCERPT_MARGIN = 80;
/** Longer words are cut here. The message below them has all. */
const LONGEST_PROSE = 200_000;

type Pattern = RegExp | undefined;

interface HttpFields {
  method?: string;
  url?: string;
  status?: number;
  error?: string;
  headers?: Record<string, string>;
}

interface DetailsProps {
  state: TimelineState;
  step: NumberedRow;
  /** Gives the button that leads to the call or the turn that a step belongs to. */
  ownerLink?(owner: string): ComponentChildren;
  onClose?(): void;
}

function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="stack tight">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function Text({ text, pattern }: { text: string; pattern: Pattern }): VNode {
  const shown = text.length > LONGEST_PROSE ? `${text.slice(0, LONGEST_PROSE)}…` : text;
  return <Marked text={escapeControls(shown)} pattern={pattern} />;
}

/** The words in a step that are meant for reading, with their line breaks. */
function proseOf(row: Row, { messages, text, system, result }: JsonObject): string {
  const texts = row.layer === "mcp"
    ? [isObject(result) && result.instructions]
    : row.layer === "user" && row.kind === "request"
    ? [objectsOf(messages).at(-1)?.text]
    : [text, system];
  return texts.filter((one) => typeof one === "string").join("\n\n");
}

function Http({ payload, pattern }: { payload: string; pattern: Pattern }): VNode {
  const { method, url, status, error, headers = {} } = parseJson(payload) as HttpFields;
  return (
    <Part title={method ? "HTTP request" : "HTTP response"}>
      <b class="mono">
        <Text text={method ? `${method} ${url}` : String(status ?? error)} pattern={pattern} />
      </b>
      <dl class="headers mono">
        {Object.entries(headers).flatMap(([name, value]) => [
          <dt key={`name ${name}`}>
            <Text text={name} pattern={pattern} />
          </dt>,
          <dd key={`value ${name}`}>
            <Text text={value} pattern={pattern} />
          </dd>,
        ])}
      </dl>
    </Part>
  );
}

/** The first match may lie in a part of the message that is folded. */
function FirstMatch({ payload, pattern }: { payload: string; pattern: Pattern }): VNode | null {
  const at = pattern ? payload.search(pattern) : -1;
  if (at < 0) return null;
  const around = payload.slice(Math.max(0, at - EXCERPT_MARGIN), at + 2 * EXCERPT_MARGIN);
  return (
    <Part title="First match">
      <pre class="box"><Text text={`…${around}…`} pattern={pattern} /></pre>
    </Part>
  );
}

function Contents({ details, pattern }: { details: StepDetails; pattern: Pattern }): VNode {
  const { step, payload, http, stderr } = details;
  const [fields, asSent] = useMemo(() => {
    const value = parseJson(payload);
    return [isObject(value) ? value : {}, mayBeRespelt(payload) ? parseVerbatim(payload) : value];
  }, [payload]);
  // These two may be large, and a search does not change them.
  const [resultView, tree] = useMemo(() => {
    const { result } = fields;
    const hasResult = CALL_METHODS.includes(step.method) && isObject(result) &&
      result.resultType !== "input_required";
    return [
      hasResult && (
        <ResultView key="result" method={step.method as ResultProps["method"]} result={result} />
      ),
      <JsonTree key="tree" value={asSent} />,
    ];
  }, [fields]);
  const prose = isStderr(step) ? "" : proseOf(step, fields);
  return (
    <>
      {stderr.length > 0 && (
        <Part title="The server's stderr">
          <pre class="box stderr"><Text text={stderr.join("\n")} pattern={pattern} /></pre>
        </Part>
      )}
      {!isStderr(step) && <FirstMatch payload={payload} pattern={pattern} />}
      {prose && (
        <Part title={step.kind === "request" && step.layer === "model" ? "System prompt" : "Text"}>
          <p class="box prose">
            <Text text={prose} pattern={pattern} />
          </p>
        </Part>
      )}
      {resultView}
      {!isStderr(step) && (
        <div class="stack tight message">
          <div class="row">
            <h3 class="grow">{step.layer === "mcp" ? "Message" : "Event"}</h3>
            <CopyButton text={() => payload} />
            <button
              type="button"
              class="quiet small"
              onClick={() => download(`event-${step.event}.json`, payload)}
            >
              <Icon name="download" />Save
            </button>
          </div>
          {tree}
        </div>
      )}
      {http.map((one, at) => <Http key={at} payload={one} pattern={pattern} />)}
    </>
  );
}

export function Details({ state, step: wanted, ownerLink, onClose }: DetailsProps): VNode {
  const { source } = state;
  const { index, partner, outcome, lines } = wanted;
  const { value, failure, isLoading } = useAsync(
    () => source.details(index),
    [index, partner, outcome, lines],
  );
  const pattern = state.pattern.value;
  const contents = useMemo(
    () => value && <Contents details={value} pattern={pattern} />,
    [value, pattern],
  );
  // The step before stays until this one has arrived, so that the panel does not flash.
  const step = value?.step ?? wanted;
  const [purpose, remark] = [purposeOf(step), remarkOn(step)];
  const facts = [
    value?.route.join(" → "),
    step.id !== undefined && `id ${step.id}`,
    `at ${timeOf(source, step.at)}`,
    step.ms !== undefined && `took ${duration(step.ms)}`,
  ].filter(Boolean);
  return (
    <section class="details" aria-label="The selected step" aria-busy={isLoading} tabIndex={0}>
      <div key={step.index} class="stack">
        <div class={`row title ${toneOf(step)}`}>
          <div class="grow">
            <p class="kind">
              {step.kind === "reply" && step.method ? `reply to ${step.method}` : step.kind}
            </p>
            <h2 class="toned">{step.title}</h2>
            <p class="soft step-facts">
              {facts.map((fact, at) => <span key={at}>{fact}{at < facts.length - 1 && " · "}
              </span>)}
            </p>
          </div>
          {onClose && <IconButton icon="close" label="Close the step" onClick={onClose} />}
        </div>
        <div class="row wrap links">
          {value?.hasPartner && (
            <button
              type="button"
              class="small"
              data-leaves
              onClick={() => state.goToPartner()}
            >
              {step.kind === "request" ? "Go to the reply" : "Go to the request"}
            </button>
          )}
          {step.owner !== undefined && ownerLink?.(step.owner)}
        </div>
        {failure && <FailureView failure={failure} />}
        {!value && !failure && !isLoading && <p class="remark">This step is no longer kept.</p>}
        {remark && <p class={`remark toned ${toneOf(step)}`}>{remark}</p>}
        {purpose && <p>{purpose}</p>}
        {contents}
      </div>
    </section>
  );
}
