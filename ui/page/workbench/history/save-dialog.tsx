/** The draft of a test, to read, edit and save. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Failure } from "../../../../failure.ts";
import { escapeControls, shellWord } from "../../../../report/text.ts";
import { after } from "../../../../system/timers.ts";
import type { Draft, DraftCheck } from "../../../server/test-drafts.ts";
import { Dialog } from "../../base/dialog.tsx";
import { FailureView } from "../../base/failure-view.tsx";
import { useAsync } from "../../base/use-async.ts";
import { request } from "../api.ts";
import { collection } from "../mirror.ts";
import { showTestFile } from "../tests/test-state.ts";

const PAUSE_MS = 200;

interface SaveProps {
  owners: string[];
  onClose(): void;
}

/** What was typed in the dialog that was last closed unsaved, such as by a slip to Escape. */
let unsaved: { owners: string; file: string; name?: string; edited?: Draft } | undefined;

function withName(yaml: string, name: string | undefined): string {
  if (name === undefined) return yaml;
  const isPlain = /^(?!null$)\p{L}[\p{L}\p{N} _,.'?-]*(?<! )$/iu.test(name);
  const written = isPlain ? name : JSON.stringify(name);
  return yaml.replace(/^( *- name:).*$/m, (_, key) => `${key} ${written}`);
}

function folderOf(path: string): string {
  return path.trim().replace(/^\.[/\\]|[^/\\]*$/g, "");
}

/** `value`, once it has not changed for a moment. */
function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => after(PAUSE_MS, () => setSettled(value)), [value]);
  return settled;
}

function Problem(
  { problem, onShow }: { problem: DraftCheck["problems"][number]; onShow(): void },
): VNode {
  const { message, hint, excerpt, place } = problem;
  return (
    <FailureView failure={{ message, hint, details: [excerpt] }}>
      <p>
        <button type="button" class="link" onClick={onShow}>Go to line {place.line}</button>
      </p>
    </FailureView>
  );
}

function Saved({ written, onClose }: { written: string[]; onClose(): void }): VNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => button.current!.focus(), []);
  return (
    <>
      <div class="remark fine stack tight" role="status">
        <p>Saved {escapeControls(written.join(" and "))}.</p>
        <p>
          In a terminal or in CI, run <code>mcplab test {shellWord(written[0]!)}</code>
        </p>
      </div>
      <div class="row">
        <button ref={button} type="button" class="primary" onClick={onClose}>Done</button>
        <button type="button" onClick={() => (onClose(), showTestFile(written[0]!))}>
          Show in Tests
        </button>
      </div>
    </>
  );
}

function Editor(
  { owners, first, onSaved }: { owners: string[]; first: Draft; onSaved(written: string[]): void },
): VNode {
  const kept = unsaved?.owners === owners.join() ? unsaved : undefined;
  const [file, setFile] = useState(kept?.file ?? first.file);
  const [name, setName] = useState(kept?.name);
  /** What the user has made of a draft. Only they may throw it away. */
  const [edited, setEdited] = useState(kept?.edited);
  const [failure, setFailure] = useState<Failure>();
  const [isSaving, setSaving] = useState(false);
  const [nameField, editor] = [useRef<HTMLInputElement>(null), useRef<HTMLTextAreaElement>(null)];
  const draftOf = (file: string): Draft | Promise<Draft> =>
    file === first.file ? first : request("draftTest", { owners, file });

  const settledFile = useSettled(file);
  const drafted = useAsync(() => draftOf(settledFile), [settledFile]);
  const draft = edited ?? drafted.value ?? first;
  const yaml = withName(draft.yaml, name);
  const settledYaml = useSettled(yaml);
  const files = collection("testFiles").value;
  const checked = useAsync(
    () => request("checkTest", { file: settledFile, yaml: settledYaml }),
    [settledFile, settledYaml, files.get(settledFile), failure],
  );
  const { problems = [], warnings = [], isNew, name: writtenName } = checked.value ?? {};
  const lastName = useRef("");
  lastName.current = writtenName ?? lastName.current;
  useEffect(() => void (unsaved = { owners: owners.join(), file, name, edited }), [
    file,
    name,
    edited,
  ]);
  useEffect(() => nameField.current!.focus(), []);

  function show({ line, column, length }: DraftCheck["problems"][number]["place"]): void {
    const start = yaml.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0) +
      column - 1;
    editor.current!.setSelectionRange(start, start + length);
    editor.current!.focus();
  }

  async function save(): Promise<void> {
    setSaving(true);
    try {
      // The file may have been typed a moment ago, and a draft's paths depend on it.
      const text = edited ? yaml : withName((await draftOf(file)).yaml, name);
      onSaved(await request("saveTest", { owners, file, yaml: text }));
      unsaved = undefined;
    } catch (error) {
      setFailure(Failure.from(error));
    }
    setSaving(false);
  }

  return (
    <form
      class="stack"
      noValidate
      onSubmit={(event) => (event.preventDefault(), isSaving || save())}
      onInput={() => setFailure(undefined)}
    >
      <div class="pair">
        <label class="stack tight">
          Name of the test
          <input
            ref={nameField}
            value={name ?? lastName.current}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
        <div class="stack tight">
          <label class="stack tight">
            File
            <input
              list="test-files"
              spellcheck={false}
              aria-invalid={checked.failure !== undefined}
              aria-describedby="test-file-note"
              value={file}
              onInput={({ currentTarget }) => setFile(currentTarget.value)}
            />
          </label>
          <datalist id="test-files">
            {[...files.keys()].filter((path) => path.endsWith(".yaml")).map((path) => (
              <option key={path} value={path} />
            ))}
          </datalist>
          <p id="test-file-note" class="aside">
            {isNew === undefined
              ? "\u00a0"
              : isNew
              ? "A new file in the working folder."
              : "The test is added after this file's own."}
            {draft.recording && ` The model's turns go into ${draft.recording}.`}
          </p>
        </div>
      </div>
      {checked.failure && <FailureView failure={checked.failure} />}
      {edited && folderOf(edited.file) !== folderOf(settledFile) && (
        <p class="remark warning">
          Your edited draft has paths from another folder. Correct them, or{" "}
          <button type="button" class="link" onClick={() => setEdited(undefined)}>
            draft it again
          </button>.
        </p>
      )}
      <label class="stack tight">
        YAML
        <textarea
          ref={editor}
          class="mono"
          wrap="off"
          spellcheck={false}
          rows={Math.max(8, Math.min(20, yaml.split("\n").length + 1))}
          aria-invalid={problems.length > 0}
          value={yaml}
          onInput={({ currentTarget }) => {
            lastName.current = name ?? lastName.current;
            setName(undefined);
            setEdited({ ...draft, yaml: currentTarget.value });
          }}
        />
      </label>
      {problems.map((problem, index) => (
        <Problem
          key={index}
          problem={problem}
          onShow={() => show(problem.place)}
        />
      ))}
      {warnings.map((text) => <p key={text} class="remark warning">{escapeControls(text)}</p>)}
      {failure && !checked.failure && problems.length === 0 && <FailureView failure={failure} />}
      <div class="row save-bar">
        <button type="submit" class="primary" aria-busy={isSaving}>Save</button>
        <span class="soft">Delete the expectations that do not matter.</span>
      </div>
    </form>
  );
}

export function SaveDialog({ owners, onClose }: SaveProps): VNode {
  const { value: first, failure } = useAsync(() => request("draftTest", { owners }), []);
  const [written, setWritten] = useState<string[]>();
  return (
    <Dialog title="Save as a test" class="save-test" onClose={onClose}>
      {failure && <FailureView failure={failure} />}
      {written
        ? <Saved written={written} onClose={onClose} />
        : first
        ? <Editor owners={owners} first={first} onSaved={setWritten} />
        : !failure && (
          <p class="empty" role="status">
            <span class="spinner" />Drafting the test…
          </p>
        )}
    </Dialog>
  );
}
