/** The test files of the working folder, and their runs. */
import { z } from "zod";
import { action } from "./action.ts";
import type { Context } from "./context.ts";
import type { Servers } from "./servers.ts";
import type { EventSource, TestDrafts } from "./test-drafts.ts";
import type { TestFiles } from "./test-files.ts";

const path = z.string();
const index = z.number().int().min(0);
const owners = z.array(z.string()).min(1);

/** The code behind these actions is large, so it is loaded at the first of them. */
export class Tests {
  readonly #load: () => Promise<{ files: TestFiles; drafts: TestDrafts }>;

  readonly actions = {
    listTests: action({}, async () => (await this.#load()).files.list()),
    runTests: action(
      { files: z.array(z.object({ path, runs: z.array(z.string()), test: index.optional() })) },
      async ({ files }) => (await this.#load()).files.run(files),
    ),
    stopTests: action({}, async () => (await this.#load()).files.stop()),
    testDetails: action(
      { path, test: index },
      async ({ path, test }) => (await this.#load()).files.detailsOf(path, test),
    ),
    testStep: action(
      { path, test: index, step: index },
      async ({ path, test, step }) => (await this.#load()).files.formOfStep(path, test, step),
    ),
    connectTestServers: action(
      { path, runs: z.array(z.string()) },
      async (file) => (await this.#load()).files.connect(file),
    ),
    draftTest: action(
      { owners, file: path.optional() },
      async ({ owners, file }) => (await this.#load()).drafts.draft(owners, file),
    ),
    checkTest: action(
      { file: path, yaml: z.string() },
      async ({ file, yaml }) => (await this.#load()).drafts.check(file, yaml),
    ),
    saveTest: action(
      { owners, file: path, yaml: z.string() },
      async ({ owners, file, yaml }) => (await this.#load()).drafts.save(owners, file, yaml),
    ),
  };

  constructor(context: Context, servers: Servers, source: EventSource) {
    const load = async (): Promise<{ files: TestFiles; drafts: TestDrafts }> => {
      const [{ TestFiles }, { TestDrafts }] = await Promise.all([
        import("./test-files.ts"),
        import("./test-drafts.ts"),
      ]);
      const files = context.workspace.resources.use(new TestFiles(context, servers));
      return { files, drafts: new TestDrafts(context, servers, source, files.folder) };
    };
    let loaded: ReturnType<typeof load> | undefined;
    this.#load = () => loaded ??= load();
  }

  async files(): Promise<TestFiles> {
    return (await this.#load()).files;
  }
}
