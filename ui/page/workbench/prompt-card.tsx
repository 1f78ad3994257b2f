import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { JsonObject } from "../../../protocol/json.ts";
import { escapeControls, oneLine } from "../../../report/text.ts";
import type { PromptView } from "../../state.ts";
import { Fold } from "../base/fold.tsx";
import { formFor } from "../forms/form-state.ts";
import { SchemaForm } from "../forms/schema-form.tsx";
import { JsonTree } from "../results/json-tree.tsx";
import { ResultView } from "../results/result-view.tsx";
import { request } from "./api.ts";
import { ArgumentList } from "./argument-list.tsx";
import { attempt } from "./notices.tsx";

type Choice = "accept" | "always" | "decline" | "cancel";
type Of<Kind> = { prompt: Extract<PromptView, { kind: Kind }> };

interface CardProps {
  id: string;
  title: string;
  /** The first is what Enter does. */
  choices: [Choice, string][];
  /** Takes the place of sending a bare "accept". */
  onAccept?(): Promise<unknown>;
  children: ComponentChildren;
}

const focusedCards = new Set<string>();

function Card({ id, title, choices, onAccept, children }: CardProps): VNode {
  const form = useRef<HTMLFormElement>(null);
  const choose = (choice: Choice): void =>
    attempt(choice === "accept" && onAccept ? onAccept() : request("answer", { id, choice }));
  useEffect(() => {
    // A card that has only moved, because another item was chosen, leaves the focus where it is.
    const isElsewhere = document.activeElement !== document.body &&
      !document.activeElement?.closest(".prompt");
    if (focusedCards.has(id) && isElsewhere) return;
    focusedCards.add(id);
    // No button gets the focus, so that a key which was meant for something else approves nothing.
    (form.current!.querySelector<HTMLElement>("input, textarea, select") ?? form.current!).focus();
  }, []);
  return (
    <form
      ref={form}
      class="remark model stack prompt"
      tabIndex={-1}
      noValidate
      aria-label={title}
      onSubmit={(event) => (event.preventDefault(), choose("accept"))}
    >
      <strong class="prose">{title}</strong>
      {children}
      <div class="row wrap">
        {choices.map(([choice, label], index) =>
          index === 0
            ? <button key={choice} type="submit" class="primary">{label}</button>
            : <button key={choice} type="button" onClick={() => choose(choice)}>{label}</button>
        )}
      </div>
    </form>
  );
}

const REFUSALS: [Choice, string][] = [["decline", "Decline"], ["cancel", "Cancel"]];

function FormElicitation(
  { prompt: { id, server, request: asked, given }, schema }: Of<"elicit"> & { schema: JsonObject },
): VNode {
  const form = useMemo(
    () =>
      formFor(JSON.stringify([id, server, asked.message]), schema, { given, withDefaults: true }),
    [id],
  );
  async function accept(): Promise<void> {
    const content = form.read();
    if (content) {
      form.showViolations((await request("answer", { id, choice: "accept", content })).violations);
    }
  }
  return (
    <Card
      id={id}
      title={`${oneLine(server, 60)} asks`}
      choices={[["accept", "Accept"], ...REFUSALS]}
      onAccept={accept}
    >
      <p class="prose">{escapeControls(asked.message)}</p>
      <SchemaForm state={form} />
    </Card>
  );
}

function Elicitation({ prompt }: Of<"elicit">): VNode {
  const { id, server, request: asked } = prompt;
  if (asked.mode !== "url") {
    return <FormElicitation prompt={prompt} schema={asked.requestedSchema} />;
  }
  // The process has refused any address that is not http or https.
  const { href, host } = new URL(asked.url);
  const accept = (): Promise<
    unknown
  > => (open(href, "_blank", "noopener"), request("answer", { id, choice: "accept" }));
  return (
    <Card
      id={id}
      title={`${oneLine(server, 60)} asks you to open a page at ${host}`}
      choices={[["accept", "Open the page"], ...REFUSALS]}
      onAccept={accept}
    >
      <p class="prose">{escapeControls(asked.message)}</p>
      <p class="mono prose">{href}</p>
    </Card>
  );
}

function Approval(
  { prompt: { id, server, tool, arguments: values, isRepeat, ungrounded, isForApp } }: Of<
    "approve"
  >,
): VNode {
  const always: [Choice, string][] = isRepeat ? [] : [["always", "Always allow this tool"]];
  return (
    <Card
      id={id}
      title={`Allow ${isForApp ? "the app to call " : ""}${oneLine(tool, 120)} on ${
        oneLine(server, 60)
      }?`}
      choices={[["accept", "Allow once"], ...always, ["decline", "Refuse"]]}
    >
      <p>
        {isRepeat
          ? "The same call may already have had its effect."
          : "This tool is not marked read-only, so it may change something."}
      </p>
      <ArgumentList values={values} ungrounded={ungrounded} />
    </Card>
  );
}

function Sampling({ prompt: { id, server, request: asked, model } }: Of<"sample">): VNode {
  const [text, setText] = useState("");
  const { systemPrompt, messages, tools, maxTokens } = asked;
  const shown = useMemo(() => ({
    messages: [
      ...systemPrompt ? [{ role: "system", content: { type: "text", text: systemPrompt } }] : [],
      ...messages.flatMap(({ role, content }) =>
        content.map((block) => ({ role, content: block }))
      ),
    ],
  }), [id]);
  const byModel: [Choice, string][] = [["accept", "Let the model answer"], [
    "always",
    "Always in this call",
  ]];
  return (
    <Card
      id={id}
      title={`${oneLine(server, 60)} asks for a model's reply`}
      choices={[...text ? [["accept", "Send my reply"] as [Choice, string]] : byModel, [
        "decline",
        "Decline",
      ]]}
      onAccept={() => request("answer", { id, choice: "accept", text: text || undefined })}
    >
      <ResultView method="prompts/get" result={shown} />
      {tools.length > 0 && (
        <Fold
          title={
            <>
              Tools that the server would run<span class="badge">{tools.length}</span>
            </>
          }
        >
          {() => <JsonTree value={tools} />}
        </Fold>
      )}
      <label class="stack tight">
        Your reply
        <textarea
          rows={2}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <p class="soft prose">
        Or leave it empty, and the messages go to {oneLine(model, 200)}
        {maxTokens !== undefined && `, for at most ${maxTokens} tokens`}.
      </p>
    </Card>
  );
}

function ConfigInput({ prompt: { id, server, input } }: Of<"input">): VNode {
  const [text, setText] = useState(input.default ?? input.options?.[0]?.value ?? "");
  const onInput = (event: Event): void => setText((event.currentTarget as HTMLInputElement).value);
  return (
    <Card
      id={id}
      title={`${oneLine(server, 60)} needs an input`}
      choices={[["accept", "Connect"], ["cancel", "Cancel"]]}
      onAccept={() => request("answer", { id, choice: "accept", text })}
    >
      <label class="stack tight">
        {oneLine(input.description ?? input.id, 400)}
        {input.options
          ? (
            <select value={text} onInput={onInput}>
              {input.options.map(({ value, label }) => (
                <option key={value} value={value}>{oneLine(label ?? value, 200)}</option>
              ))}
            </select>
          )
          : (
            <input
              {...input.password ? { type: "password" as const } : { type: "text" as const }}
              autoComplete="off"
              value={text}
              onInput={onInput}
            />
          )}
      </label>
    </Card>
  );
}

function Trust({ prompt: { id, question } }: Of<"trust">): VNode {
  return (
    <Card
      id={id}
      title={`${escapeControls(question.subject)} needs your consent`}
      choices={[["accept", "Allow until it changes"], ["decline", "Refuse"]]}
    >
      {question.details.map((detail) => <p key={detail} class="prose">{escapeControls(detail)}</p>)}
    </Card>
  );
}

export function PromptCard({ prompt }: { prompt: PromptView }): VNode {
  switch (prompt.kind) {
    case "elicit":
      return <Elicitation prompt={prompt} />;
    case "approve":
      return <Approval prompt={prompt} />;
    case "sample":
      return <Sampling prompt={prompt} />;
    case "input":
      return <ConfigInput prompt={prompt} />;
    case "trust":
      return <Trust prompt={prompt} />;
  }
}
