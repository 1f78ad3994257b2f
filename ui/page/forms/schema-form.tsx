import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { plural } from "../../../report/text.ts";
import { FailureView } from "../base/failure-view.tsx";
import { useAsync } from "../base/use-async.ts";
import { type Cell, jsonTextOf } from "./cell.ts";
import { type Completer, focusWithin, FormContext } from "./control.ts";
import { Problems } from "./field-notes.tsx";
import { Members } from "./field.tsx";
import type { FormState } from "./form-state.ts";
import type { JsonEditor } from "./json-editor.ts";
import { keysOf, type Plan } from "./plan.ts";
import { useVariant } from "./variants.tsx";

export type { Completer };

function JsonView({ root }: { root: Cell }): VNode {
  const { value: library, failure } = useAsync(() => import("./json-editor.ts"), []);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<JsonEditor>(undefined);
  const text = jsonTextOf(root);
  useLayoutEffect(() => {
    editor.current = library?.openEditor(
      host.current!,
      text,
      (text) => root.set({ type: "json", text }),
    );
    return () => editor.current?.destroy();
  }, [library]);
  useLayoutEffect(() => editor.current?.show(text), [text]);
  if (failure) return <FailureView failure={failure} />;
  return (
    <div ref={host} class={root.problems.value.length > 0 ? "json-view faulty" : "json-view"} />
  );
}

function Fields({ root, plan }: { root: Cell; plan: Plan }): VNode {
  const { variant, chooser } = useVariant(root, plan, "arguments");
  return (
    <div id={root.id} class="stack">
      {chooser}
      <Members
        cell={root}
        shape={(variant ?? plan).shape}
        label="arguments"
        tag={variant && plan.tag}
      />
    </div>
  );
}

function summaryOf({ shape }: Plan): string {
  const [count, required] = [keysOf(shape).length, shape.required.length];
  if (count > 0) return `${plural(count, "field")}, ${required || "none"} required`;
  return shape.extra === undefined
    ? "It takes no arguments."
    : "It lists no arguments, but takes any.";
}

/** A browser does not scroll to a control that is in view but under the caller's buttons. */
function reveal({ target }: FocusEvent): void {
  const control = target as HTMLElement;
  if (control.matches(":focus-visible:not(:hover)")) control.scrollIntoView({ block: "nearest" });
}

/** The fields alone. The `form` element and its buttons are the caller's. */
export function SchemaForm({ state, complete }: { state: FormState; complete?: Completer }): VNode {
  const { root } = state;
  const [planner, isJson, refusals] = [
    state.planner.value,
    state.isJson.value,
    state.refusals.value,
  ];
  const element = useRef<HTMLDivElement>(null);
  // The caller makes a new function each time, which must not draw every field again.
  const completer = useRef(complete);
  completer.current = complete;
  const form = useMemo(() => ({
    state,
    planner,
    complete: complete && ((...given: Parameters<Completer>) => completer.current!(...given)),
  }), [state, planner, !complete]);

  const focused = useRef(refusals);
  useEffect(() => {
    if (focused.current === refusals) return;
    focused.current = refusals;
    const first = element.current!.querySelector<HTMLElement>(".faulty");
    if (first?.shadowRoot) {
      first.shadowRoot.querySelector<HTMLElement>("[contenteditable]")?.focus();
    } else focusWithin(first);
    (first ?? element.current!).querySelector(":scope > .problems")?.scrollIntoView({
      block: "nearest",
    });
  }, [refusals]);

  const plan = planner.top;
  return (
    <div ref={element} class="schema-form stack" onFocusIn={reveal}>
      <div class="row form-bar">
        <span class="grow soft">{summaryOf(plan)}</span>
        {keysOf(plan.shape).length > 0 && (
          <button
            type="button"
            class="quiet small"
            onClick={() => state.reset()}
          >
            {state.beforeReset.value ? "Undo the reset" : "Reset"}
          </button>
        )}
        <button type="button" class="quiet small" onClick={() => state.switchView()}>
          {isJson ? "Edit as a form" : "Edit as JSON"}
        </button>
      </div>
      <FormContext.Provider value={form}>
        {isJson
          ? <JsonView key={root.id} root={root} />
          : <Fields key={`${root.id} ${state.fills.value}`} root={root} plan={plan} />}
      </FormContext.Provider>
      <Problems id={`${root.id}-problems`} problems={root.problems.value} />
    </div>
  );
}
