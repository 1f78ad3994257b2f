/** The test files of the working folder. Nothing runs without a click. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { duration, escapeControls, oneLine, plural } from "../../../../report/text.ts";
import type { TestFileView, TestView } from "../../../state.ts";
import { FailureView } from "../../base/failure-view.tsx";
import { Icon, IconButton } from "../../base/icon.tsx";
import { useAsync } from "../../base/use-async.ts";
import { request } from "../api.ts";
import { matcherOf } from "../lists.ts";
import { collection } from "../mirror.ts";
import { attempt } from "../notices.tsx";
import { TestSteps } from "./test-details.tsx";
import { soughtFile } from "./test-state.ts";

/** About as many tests are on the page at first, over all files. */
const ROWS = 300;
/** More failures than this in one file are not opened by themselves. */
const OPEN_FAILURES = 3;
const TONES = { failed: "error", passed: "fine", skipped: "warning", stopped: "warning" } as const;

function run(files: TestFileView[], test?: number): void {
  attempt(request("runTests", { files: files.map(({ id, runs }) => ({ path: id, runs, test })) }));
}

function Counts({ tests }: { tests: TestView[] }): VNode {
  const groups = Object.groupBy(tests, ({ state }) => state ?? "");
  return (
    <>
      {Object.entries(TONES).map(([state, tone]) => {
        const count = groups[state as keyof typeof TONES]?.length;
        return count && <span key={state} class={`badge ${tone}`}>{count} {state}</span>;
      })}
    </>
  );
}

function Mark({ state }: Pick<TestView, "state">): VNode {
  const tone = TONES[state as keyof typeof TONES] ?? "note";
  return (
    <span class={`mark toned ${tone}`} role="img" aria-label={state ?? "not run"}>
      {state === "passed" || state === "failed"
        ? <Icon name={state === "passed" ? "check" : "close"} />
        : <span class={state === "running" ? "spinner" : "dot"} />}
    </span>
  );
}

interface RowProps {
  file: TestFileView;
  index: number;
  opensItself: boolean;
  isBusy: boolean;
}

function TestRow({ file, index, opensItself, isBusy }: RowProps): VNode {
  const { name, state, ms, reason } = file.tests[index]!;
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? opensItself;
  const hasRun = state === "passed" || state === "failed";
  return (
    <li class="test">
      <div class="row">
        <button
          type="button"
          class="quiet test-name"
          aria-expanded={isOpen}
          onClick={() => setChoice(!isOpen)}
        >
          <Mark state={state} />
          <span class="clip grow" title={name}>{name}</span>
          <span class="aside">
            {hasRun ? duration(ms!) : reason ? `skipped: ${oneLine(reason, 30)}` : state}
          </span>
        </button>
        <IconButton
          icon="play"
          label={`Run the test ${name}`}
          isSmall
          isDisabled={isBusy}
          onClick={() => {
            setChoice(choice || undefined);
            run([file], index);
          }}
        />
      </div>
      {isOpen && <TestSteps file={file} test={index} />}
    </li>
  );
}

interface FileProps {
  file: TestFileView;
  /** The indexes of the tests that pass the filter. */
  wanted: number[];
  rows: number;
  isBusy: boolean;
}

function TestFile({ file, wanted, rows, isBusy }: FileProps): VNode {
  const { id, runs, tests, failure } = file;
  const [more, setMore] = useState(0);
  const section = useRef<HTMLElement>(null);
  const isSought = soughtFile.value === id;
  useEffect(() => {
    if (!isSought) return;
    section.current!.scrollIntoView({ block: "nearest" });
    section.current!.focus();
    soughtFile.value = undefined;
  }, [isSought]);
  // Failures are shown even where the list is cut short.
  const failed = wanted.filter((index) => tests[index]!.state === "failed").slice(0, rows + more);
  const shown = [...new Set([...wanted.slice(0, rows + more), ...failed])];
  return (
    <section ref={section} class="box test-file" aria-label={id} tabIndex={-1}>
      <div class="row wrap">
        <h2 class="prose">{escapeControls(id)}</h2>
        <Counts tests={tests} />
      </div>
      {tests.length > 0 && (
        <div class="row">
          <span class="aside">Runs on</span>
          <code class="prose grow">{runs.map((text) => oneLine(text)).join("\n")}</code>
          <button
            type="button"
            class="small"
            aria-disabled={isBusy}
            onClick={() => isBusy || run([file])}
          >
            <Icon name="play" />Run the file
          </button>
        </div>
      )}
      {failure && <FailureView failure={failure} />}
      {shown.length > 0 && (
        <ul class="plain">
          {shown.map((index) => (
            <TestRow
              key={index}
              file={file}
              index={index}
              isBusy={isBusy}
              opensItself={failed.slice(0, OPEN_FAILURES).includes(index)}
            />
          ))}
        </ul>
      )}
      {shown.length < wanted.length && (
        <p>
          <button type="button" class="link" onClick={() => setMore(more + ROWS)}>
            Show more ({wanted.length - shown.length} left)
          </button>
        </p>
      )}
    </section>
  );
}

export function TestsView(): VNode {
  const { value: listing, failure } = useAsync(() => request("listTests", {}), []);
  const [query, setQuery] = useState("");
  const files = [...collection("testFiles").value.values()].sort((a, b) => a.id < b.id ? -1 : 1);
  if (failure) {
    return (
      <div class="padded">
        <FailureView failure={failure} />
      </div>
    );
  }
  if (files.length === 0) {
    return listing
      ? (
        <div class="empty prose">
          <strong>No tests yet</strong>
          <p>
            There is no <code>*.mcp.yaml</code> file in {escapeControls(listing.folder)}.
          </p>
          <p>Make a call, and choose “Save as a test” above its result.</p>
        </div>
      )
      : (
        <p class="empty" role="status">
          <span class="spinner" />Looking for test files…
        </p>
      );
  }
  const matches = matcherOf(query);
  const found = files.map((file) => ({
    file,
    wanted: file.tests.flatMap(({ name }, index) => matches(`${file.id} ${name}`) ? index : []),
  })).filter(({ file, wanted }) => wanted.length > 0 || matches(file.id));
  // Only the files whose server is on the page may run.
  const runnable = found.map(({ file }) => file).filter(({ tests }) => tests.length > 0);
  const tests = files.flatMap(({ tests }) => tests);
  const broken = files.filter(({ failure }) => failure).length;
  const isBusy = files.some(({ isRunning }) => isRunning);
  const runAll = found.length === files.length
    ? "Run all"
    : `Run ${plural(runnable.length, "file")}`;
  return (
    <div class="tests">
      <div class="row wrap bar">
        <button
          type="button"
          class={isBusy ? undefined : "primary"}
          disabled={!isBusy && runnable.length === 0}
          onClick={() => isBusy ? attempt(request("stopTests", {})) : run(runnable)}
        >
          <Icon name={isBusy ? "stop" : "play"} />
          {isBusy ? "Stop" : runAll}
        </button>
        <span class="row wrap" role="status" aria-label="All tests">
          <Counts tests={tests} />
          {broken > 0 && <span class="badge warning">{plural(broken, "file")} cannot run</span>}
        </span>
        <span class="grow" />
        <input
          type="search"
          aria-label="Filter the tests"
          placeholder={`Filter ${plural(tests.length, "test")}`}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
      </div>
      <div class="stack files">
        {listing?.isWhole === false && (
          <p class="remark warning">
            The working folder is too large for all its test files to be listed. Start mcplab ui in
            a folder below it.
          </p>
        )}
        {found.length === 0 && <p class="empty">No test matches.</p>}
        {found.map(({ file, wanted }) => (
          <TestFile
            key={file.id}
            file={file}
            wanted={wanted}
            rows={Math.ceil(ROWS / found.length)}
            isBusy={isBusy}
          />
        ))}
      </div>
    </div>
  );
}
