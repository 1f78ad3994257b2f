/** The test file that repeats a recording. */
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "../../failure.ts";
import { isObject } from "../../protocol/json.ts";
import { oneLine } from "../../report/text.ts";
import { readRecording } from "../../trace/recording.ts";
import { Drafter } from "../../verify/test/from/draft.ts";
import { type Scenes, scenesOf } from "../../verify/test/from/scenes.ts";
import { Values } from "../../verify/test/from/values.ts";
import { yamlLines } from "../../verify/test/from/writing.ts";
import type { Scope } from "../scope.ts";
import type { TestOptions } from "./options.ts";
import { pathFrom, serversFor } from "./recorded-servers.ts";

/** Tests, a test, its steps and a step. */
const OPEN_LEVELS = 4;

function rootsIn({ scenes }: Scenes): string[] {
  const exchanges = scenes.flatMap((scene) => "question" in scene ? scene.exchanges : [scene]);
  const uris = exchanges.flatMap(({ questions }) => questions).flatMap(({ answer }) =>
    answer?.roots
  )
    .filter(isObject).map(({ uri }) => String(uri));
  return [...new Set(uris)].filter((uri) => uri.startsWith("file:///")).map((uri) =>
    fileURLToPath(uri)
  );
}

/** `destination` is the file that it will be saved as, to which its paths are relative. */
export async function draftTests(
  scope: Scope,
  path: string,
  destination: string = ".",
  options: TestOptions = {},
): Promise<{ yaml: string; warnings: string[] }> {
  const recording = readRecording(path, scope.warn);
  const scenes = await scenesOf(recording);
  const values = new Values(Date.parse((await recording.header()).started ?? ""), scenes.lasted);
  const drafter = new Drafter(scenes, values);
  const tests = await drafter.tests();
  const { warnings } = drafter;
  if (tests.length === 0) {
    throw new Failure(
      "usage",
      `${path} holds no call, read, prompt or question that a test can repeat.`,
      {
        details: [...warnings],
        hint: "Record one, as with mcplab call TOOL --record FILE.",
      },
    );
  }
  const folder = dirname(destination);
  const servers = serversFor(scenes.servers, path, scope.settings, options, {
    folder,
    values,
    warnings,
  });
  const methods = new Set(scenes.others.map(({ method }) => method));
  const roots = (options.connect?.roots ?? rootsIn(scenes)).map((root) => pathFrom(folder, root));
  const hadModel = scenes.scenes.some((scene) => "provider" in scene && scene.provider !== "mock");
  const settings = {
    server: servers.length > 1 ? servers : servers[0],
    // Error codes and wording differ between the eras, so one that was chosen is kept.
    protocol: options.protocol ??
      (methods.has("initialize") && !methods.has("server/discover") ? "legacy" : undefined),
    roots: roots.length > 0 ? roots : undefined,
    provider: hadModel ? pathFrom(folder, path) : undefined,
  };
  if (values.variables.size > 0) {
    warnings.add(
      `The recording hides secrets. To run the tests, set ${[...values.variables].join(", ")}.`,
    );
  }
  const yaml = [
    ...[`Made from ${basename(path)}. Delete the expectations that do not matter.`, ...warnings]
      .map((note) => `# ${oneLine(note)}`),
    ...yamlLines(settings, 0),
    ...yamlLines({ tests }, OPEN_LEVELS),
  ].join("\n") + "\n";
  return { yaml, warnings: [...warnings] };
}
