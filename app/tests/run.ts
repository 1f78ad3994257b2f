/** Runs test files. */
import type { ProtocolChoice } from "../../client/handshake.ts";
import { usage } from "../../failure.ts";
import { protectRecording } from "../../trace/recorder.ts";
import { hasTeardown, many, type Test } from "../../verify/test/format.ts";
import type { TestResult } from "../../verify/test/result.ts";
import { runSuite } from "../../verify/test/run.ts";
import type { Suite } from "../../verify/test/suite.ts";
import { checkEntries } from "../models/model-choice.ts";
import type { Workspace } from "../workspace.ts";
import { FileEnvironment } from "./environment.ts";
import type { TestOptions } from "./options.ts";

/** A filter is a part of the name or, failing that, a regular expression. Case is ignored. */
export function chooser(filters: string[] = [""]): (test: Test) => boolean {
  const patterns = filters.flatMap((filter) => {
    const literal = new RegExp(RegExp.escape(filter), "i");
    try {
      return [literal, new RegExp(filter, "i")];
    } catch {
      return [literal];
    }
  });
  return ({ name }) => patterns.some((pattern) => pattern.test(name));
}

/** A credential among the options is for one server, and the files may name several. */
function checkOneServer(suites: Suite[], { servers, serverOptions = {} }: TestOptions): void {
  const { headers, oauth } = serverOptions;
  const isForOne = headers ?? oauth?.clientId ?? oauth?.clientSecret ?? oauth?.clientKey ??
    oauth?.jwtBearer ?? oauth?.jwtFile ?? oauth?.idp;
  const named = new Set(
    suites.flatMap(({ server = "" }) => many(server))
      .map((one) => typeof one === "object" && "url" in one ? one.url : JSON.stringify(one)),
  );
  if (!isForOne || named.size <= 1 || servers) return;
  throw usage(
    "The files name several servers, so it is not clear which one -H or the OAuth client is for.",
    "Add --url, run one file at a time, or write headers: with ${env:NAME} in the file.",
  );
}

/** Call it before recording starts, so that no file's recording is recorded over. */
export function protectReplayed(workspace: Workspace, suites: Suite[]): void {
  for (const suite of suites) {
    new FileEnvironment(workspace, suite, "auto", {}).recordings().forEach(protectRecording);
  }
}

/** Gives each result as soon as its test is over. */
export async function* runTests(
  workspace: Workspace,
  suites: Suite[],
  options: TestOptions = {},
): AsyncGenerator<TestResult> {
  const { filter, repeat = 1, passRate = 1, bail, coverage, keepsRuns } = options;
  const isChosen = options.isChosen ?? chooser(filter);
  const plan = { isChosen, repeat, passRate, bail, coverage, keepsRuns };
  checkOneServer(suites, options);
  checkEntries(workspace, options.model ?? {}, options.models ?? []);
  if (!suites.some(({ tests }) => tests.some(plan.isChosen))) {
    throw usage(
      `No test has a name that matches "${filter?.join('" or "')}".`,
      "Give --filter a part of a test's name.",
    );
  }
  workspace.drains ||= suites.some(hasTeardown);
  let hasFailed = false;
  for (const suite of suites) {
    const choice = options.protocol ?? suite.protocol ?? "auto";
    const eras: ProtocolChoice[] = choice === "both" ? ["modern", "legacy"] : [choice];
    for (const era of eras) {
      for await (
        const result of runSuite(suite, new FileEnvironment(workspace, suite, era, options), plan)
      ) {
        yield result;
        hasFailed ||= result.status === "failed";
      }
      if (bail && hasFailed) return;
    }
  }
}
