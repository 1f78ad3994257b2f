/** The test file that repeats a recording, or the events of a trace so far. */
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Listings } from "../../client/catalog.ts";
import { Failure } from "../../failure.ts";
import { oneLine } from "../../report/text.ts";
import type { TraceEvent } from "../../trace/event.ts";
import { readRecording } from "../../trace/recording.ts";
import { Drafter } from "../../verify/test/from/draft.ts";
import { activityOf } from "../../verify/test/from/activity.ts";
import { Values } from "../../verify/test/from/values.ts";
import { yamlLines } from "../../verify/test/from/writing.ts";
import type { Scope } from "../scope.ts";
import type { TestOptions } from "./options.ts";
import { pathFrom, serversFor } from "./recorded-servers.ts";

/** Tests, a test, its steps and a step. */
const OPEN_LEVELS = 4;

/** What a user did, in a recording or in a trace that is still going on. */
export interface TracedRun {
  /** From the connection's first event on. Leave out a call's events to leave out its step. */
  events: AsyncIterable<TraceEvent> | Iterable<TraceEvent>;
  /** When the trace began, in ms since 1970. It tells a clock's time from a stored one. */
  began: number;
  /** The file that holds the events, from which a real model's turns can be repeated. */
  recording?: string;
  /** What each server lists, by its label, for events that do not hold the listings. */
  catalogs?: ReadonlyMap<string, Partial<Listings>>;
}

export interface TestDraft {
  yaml: string;
  /** What a reader must know or supply. The file begins with the same, as comments. */
  warnings: string[];
}

export async function draftFromRecording(
  scope: Scope,
  path: string,
  destination?: string,
  options?: TestOptions,
): Promise<TestDraft> {
  const events = readRecording(path, scope.warn);
  const began = Date.parse((await events.header()).started ?? "");
  return await draftTests(scope, { events, began, recording: path }, destination, options);
}

/**
 * `destination` is the file that it will be saved as, to which its paths are relative.
 * `options.servers` takes the place of the servers that the events show.
 */
export async function draftTests(
  scope: Scope,
  { events, began, recording: path, catalogs }: TracedRun,
  destination: string = ".",
  options: TestOptions = {},
): Promise<TestDraft> {
  const activity = await activityOf(events);
  const values = new Values(began, activity.lasted);
  const drafter = new Drafter(activity, values, catalogs);
  const tests = await drafter.tests();
  const { warnings } = drafter;
  if (tests.length === 0) {
    throw new Failure(
      "usage",
      `${path ?? "The trace"} holds no call, read, prompt or question that a test can repeat.`,
      {
        details: [...warnings],
        hint: path ? "Record one, as with mcplab call TOOL --record FILE." : "Make a call first.",
      },
    );
  }
  const folder = dirname(destination);
  const servers = serversFor(activity.servers, path, scope.settings, options, {
    folder,
    values,
    warnings,
  });
  const methods = new Set(activity.others.map(({ method }) => method));
  const offered = activity.roots.filter((uri) => uri.startsWith("file:///"))
    .map((uri) => fileURLToPath(uri));
  const roots = (options.connect?.roots ?? offered).map((root) => pathFrom(folder, root));
  const hadModel = activity.actions.some((action) =>
    "provider" in action && action.provider !== "mock"
  );
  const settings = {
    server: servers.length > 1 ? servers : servers[0],
    // Error codes and wording differ between the eras, so one that was chosen is kept.
    protocol: options.protocol === "auto" ? undefined : options.protocol ??
      (methods.has("initialize") && !methods.has("server/discover") ? "legacy" : undefined),
    roots: roots.length > 0 ? roots : undefined,
    provider: hadModel && path ? pathFrom(folder, path) : undefined,
  };
  if (hadModel && !path) {
    warnings.add(
      "A real model answered in this recording. Set provider in the test file, or the offline mock will answer.",
    );
  }
  if (values.variables.size > 0) {
    warnings.add(
      `Some values were not recorded. To run the tests, set ${[...values.variables].join(", ")}.`,
    );
  }
  const yaml = [
    ...[
      ...path ? [`Made from ${basename(path)}. Delete the expectations that do not matter.`] : [],
      ...warnings,
    ]
      .map((note) => `# ${oneLine(note)}`),
    ...yamlLines(settings, 0),
    ...yamlLines({ tests }, OPEN_LEVELS),
  ].join("\n") + "\n";
  return { yaml, warnings: [...warnings] };
}
