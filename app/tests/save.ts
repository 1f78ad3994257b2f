/** Saves drafted tests, in a new file or after the tests of one that exists. */
import { dirname, resolve } from "node:path";
import { usage } from "../../failure.ts";
import { canonicalJson } from "../../protocol/json.ts";
import { infoOf, isFile } from "../../system/file-info.ts";
import { checkWritable, replaceFile } from "../../system/new-file.ts";
import { readTextFile } from "../../system/text-file.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { eventJson, headerJson } from "../../trace/recorder.ts";
import { many } from "../../verify/test/format.ts";
import type { Problem } from "../../verify/test/result.ts";
import { parseSuite, type Suite } from "../../verify/test/suite.ts";
import type { ServerSpec } from "../targets/server-spec.ts";
import type { Workspace } from "../workspace.ts";
import { appendTests, settingsOfEmpty } from "./append.ts";
import { FileEnvironment } from "./environment.ts";
import { fileProblems, MAX_FILE_MB } from "./files.ts";
import { draftTests, type TestDraft, type TracedRun } from "./from.ts";
import type { TestOptions } from "./options.ts";
import { isSameServer } from "./same-server.ts";

/** What a user did in a trace that is still going on. */
export type LiveRun = Omit<TracedRun, "events" | "recording"> & { events: TraceEvent[] };

export interface SaveCheck {
  /** The mistakes of the draft, and what keeps it out of the file, at their places in the draft. */
  problems: Problem[];
  warnings: string[];
  /** The draft as it was read, if it could be. */
  draft?: Suite;
  /** All that the file is to hold, if there is no problem. */
  text?: string;
}

const OTHER_FILE = "Choose another file";

/** A real model's turns need a recording beside the test. */
export function recordingFor(
  { events }: LiveRun,
  path: string,
  overwrite: boolean = false,
): string | undefined {
  if (!events.some((one) => one.type === "model-request" && one.provider !== "mock")) return;
  const stem = path.replace(/(?:\.mcp)?\.ya?ml$/, "");
  for (let count = 1;; count++) {
    const name = `${stem}${count > 1 ? `-${count}` : ""}.jsonl`;
    if (overwrite || !infoOf(name)) return name;
  }
}

export function draftFor(
  workspace: Workspace,
  run: LiveRun,
  path: string,
  options: TestOptions,
  overwrite?: boolean,
): Promise<TestDraft> {
  const recording = recordingFor(run, path, overwrite);
  return draftTests(workspace, { ...run, recording }, path, options);
}

function serversOf(workspace: Workspace, suite: Suite): ServerSpec[] {
  return new FileEnvironment(workspace, suite, "auto", {}).writtenServers();
}

/** Whether the file names each of `specs`, and no other server. */
export function isForServers(workspace: Workspace, file: Suite, specs: ServerSpec[]): boolean {
  const own = serversOf(workspace, file);
  return own.length === specs.length && areAmong(specs, own);
}

function areAmong(specs: ServerSpec[], others: ServerSpec[]): boolean {
  return specs.every((spec) => others.some((other) => isSameServer(spec, other)));
}

/** The settings of `file` that may change what the tests of `draft` get. */
function warningsAbout(workspace: Workspace, file: Suite, draft: Suite): string[] {
  const path = file.yaml.file;
  const [theirs, ours] = [file, draft].map(({ protocol = "auto" }) => protocol);
  const own = serversOf(workspace, file);
  const hasOtherVariables = serversOf(workspace, draft).some((spec) => {
    const same = own.find((other) => isSameServer(spec, other));
    return same && canonicalJson(same.env ?? {}) !== canonicalJson(spec.env ?? {});
  });
  return [
    ...theirs === ours ? [] : [
      `${path} runs with protocol ${theirs}, and the test was made with ${ours}. Errors can differ between protocol versions.`,
    ],
    ...hasOtherVariables ? [`${path} starts the server with other variables than the draft.`] : [],
  ];
}

/** The settings of `file` under which the tests of `draft` would do something else. */
function conflicts(workspace: Workspace, file: Suite, draft: Suite): Problem[] {
  const paths = (suite: Suite, key: "roots" | "provider"): string =>
    many(suite[key] ?? (key === "provider" ? "mock" : [])).map((path) => resolve(path)).join();
  const [steps, specs] = [draft.tests.flatMap(({ steps }) => steps), serversOf(workspace, draft)];
  const asks = steps.some((step) => "ask" in step);
  const differs = {
    // A further server would change which tools a model has, and which server is read from.
    server: asks || steps.some((step) => "read" in step)
      ? !isForServers(workspace, file, specs)
      : !areAmong(specs, serversOf(workspace, file)),
    roots: draft.roots !== undefined && paths(file, "roots") !== paths(draft, "roots"),
    provider: asks && paths(file, "provider") !== paths(draft, "provider"),
  };
  const nouns = { server: "another server", roots: "other roots", provider: "another provider" };
  return (["server", "roots", "provider"] as const).filter((key) => differs[key]).map((key) => ({
    message: `${file.yaml.file} is for ${nouns[key]}.`,
    hint: `${OTHER_FILE}, or give the draft the same "${key}" as that file.`,
    place: draft.yaml.placeOf([key]),
  }));
}

/** Changes nothing. Throws if the file at `path` has mistakes of its own. */
export function checkSave(
  workspace: Workspace,
  path: string,
  yaml: string,
  overwrite: boolean = false,
): SaveCheck {
  const draft = parseSuite(path, yaml);
  if (Array.isArray(draft)) return { problems: draft, warnings: [] };
  if (overwrite || !isFile(path)) return { problems: [], warnings: [], draft, text: yaml };
  const before = readTextFile(path, MAX_FILE_MB, { keepBom: true });
  const parse = (text: string): Suite => {
    const suite = parseSuite(path, text.replace(/^\ufeff/, ""));
    if (Array.isArray(suite)) throw fileProblems(suite, workspace.trace.secrets);
    return suite;
  };
  // A file with no test yet takes the settings that it lacks.
  const own = settingsOfEmpty(before);
  const earlier = own ? [] : parse(before).tests;
  const lacking = Object.keys(draft.yaml.value as object).filter((key) =>
    own && key !== "tests" && !own.includes(key)
  );
  const text = appendTests(before, yaml, lacking);
  const file = parse(text);
  if (JSON.stringify(file.tests) !== JSON.stringify([...earlier, ...draft.tests])) {
    throw usage(
      `The tests of ${path} are written in a way that cannot be added to.`,
      `${OTHER_FILE}, or paste the test in yourself.`,
    );
  }
  const problems = conflicts(workspace, file, draft);
  const warnings = problems.length > 0 ? [] : warningsAbout(workspace, file, draft);
  return { problems, warnings, draft, text: problems.length > 0 ? undefined : text };
}

/**
 * Gives the files that it wrote. The file is read at this moment, so no change on disk is lost.
 * `run` is recorded beside it, if the draft replays that.
 */
export function saveTests(
  workspace: Workspace,
  path: string,
  yaml: string,
  { run, overwrite = false }: { run?: LiveRun; overwrite?: boolean } = {},
): string[] {
  const { problems, draft, text } = checkSave(workspace, path, yaml, overwrite);
  if (text === undefined) throw fileProblems(problems, workspace.trace.secrets);
  const options = { overwrite: overwrite || isFile(path) };
  checkWritable(path, options);
  const written = [path];
  const recording = run && recordingFor(run, path, overwrite);
  if (recording && resolve(dirname(path), draft!.provider ?? "") === resolve(recording)) {
    const lines = [headerJson(new Date(run.began).toISOString()), ...run.events.map(eventJson)];
    replaceFile(recording, lines.map((line) => `${line}\n`), { overwrite, mode: 0o600 });
    written.push(recording);
  }
  replaceFile(path, text, options);
  return written;
}
