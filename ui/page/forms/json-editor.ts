/** CodeMirror, which is loaded only when the JSON view is opened. */
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface JsonEditor {
  show(text: string): void;
  destroy(): void;
}

const THEME = EditorView.theme({
  "&": { maxHeight: "60dvh", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content, .cm-gutter": { minHeight: "96px" },
  "& .cm-content": { caretColor: "var(--ink)" },
  "& .cm-gutters": { border: "0", background: "var(--panel)", color: "var(--soft)" },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.string, color: "var(--teal)" },
  { tag: tags.number, color: "var(--blue)" },
  { tag: [tags.bool, tags.null], color: "var(--violet)" },
]);

/** In a shadow root, CodeMirror adopts its styles. Elsewhere it writes a `style`, which the policy refuses. */
export function openEditor(
  host: HTMLElement,
  text: string,
  onEdit: (text: string) => void,
): JsonEditor {
  const root = host.attachShadow({ mode: "open" });
  let current = text;
  const view = new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      json(),
      history(),
      lineNumbers(),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      syntaxHighlighting(COLOURS),
      // Ctrl+Enter is the form's, and Tab has no binding, so it moves the focus.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      THEME,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Arguments as JSON", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const edited = docChanged ? state.doc.toString() : current;
        if (edited !== current) onEdit(current = edited);
      }),
    ],
  });
  return {
    show(text): void {
      if (text === current) return;
      current = text;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
    destroy: () => view.destroy(),
  };
}
