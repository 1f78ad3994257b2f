/** Makes a test of calls or of chat turns, and saves it in the working folder. */
import { dirname } from "node:path";
import { LAB } from "../../app/targets/server-names.ts";
import { namesServer } from "../../app/targets/server-spec.ts";
import { ownTestPath, type TestFolder } from "../../app/tests/folder.ts";
import type { TestOptions } from "../../app/tests/options.ts";
import {
  checkSave,
  draftFor,
  isForServers,
  type LiveRun,
  recordingFor,
  saveTests,
} from "../../app/tests/save.ts";
import { Failure, usage } from "../../failure.ts";
import { textStyle } from "../../report/text-style.ts";
import { excerpt } from "../../report/tests.ts";
import { infoOf, isFile } from "../../system/file-info.ts";
import { fileFailure } from "../../system/text-file.ts";
import type { Problem } from "../../verify/test/result.ts";
import type { Context } from "./context.ts";
import type { OpenServer } from "./open-server.ts";
import type { Servers } from "./servers.ts";
import type { Timeline } from "./timeline.ts";

const PROBLEMS_SHOWN = 5;
const WIDTH = 80;

export interface EventSource {
  timeline: Timeline;
  /** The server of a call, even if it has been closed. */
  serverOf(owner: string): OpenServer | undefined;
}

export interface Draft {
  file: string;
  yaml: string;
  /** The file that is to hold a real model's turns. */
  recording?: string;
}

export interface DraftCheck {
  problems: (Problem & { excerpt: string })[];
  warnings: string[];
  isNew: boolean;
  /** Of the draft's first test. */
  name?: string;
}

function freeName(label: string): string {
  const stem = label.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "") || "server";
  for (let count = 1;; count++) {
    const path = `${stem}${count > 1 ? `-${count}` : ""}.mcp.yaml`;
    if (!infoOf(path)) return path;
  }
}

export class TestDrafts {
  readonly #context: Context;
  readonly #servers: Servers;
  readonly #source: EventSource;
  readonly #folder: TestFolder;

  constructor(context: Context, servers: Servers, source: EventSource, folder: TestFolder) {
    [this.#context, this.#servers, this.#source, this.#folder] = [context, servers, source, folder];
  }

  /** Without `typed`, it is for a file that has tests of the same server, or else for a new one. */
  async draft(owners: string[], typed?: string): Promise<Draft> {
    const { run, options, label } = this.#runOf(owners);
    const draftAt = async (file: string): Promise<Draft> => {
      const { yaml } = await draftFor(this.#context.workspace, run, file, options);
      return { file, yaml, recording: recordingFor(run, file) };
    };
    if (typed !== undefined) return await draftAt(ownTestPath(typed));
    this.#folder.read();
    // A file has one provider, so a model's recording needs a file of its own.
    for (const [path, suite] of recordingFor(run, label) ? [] : this.#folder.files) {
      if (suite instanceof Failure) continue;
      if (!isForServers(this.#context.workspace, suite, options.servers ?? [])) continue;
      const draft = await draftAt(path);
      if (this.#fits(draft)) return draft;
    }
    return await draftAt(freeName(label));
  }

  check(typed: string, yaml: string): DraftCheck {
    const file = ownTestPath(typed);
    const { problems, warnings, draft } = checkSave(this.#context.workspace, file, yaml);
    return {
      problems: problems.slice(0, PROBLEMS_SHOWN).map((problem) => ({
        ...problem,
        excerpt: excerpt(problem.place, textStyle(false, WIDTH)),
      })),
      warnings,
      isNew: !isFile(file),
      name: draft?.tests[0]?.name,
    };
  }

  /** Gives the files that it wrote. */
  save(owners: string[], typed: string, yaml: string): string[] {
    const { run } = this.#runOf(owners);
    const file = ownTestPath(typed);
    try {
      if (this.check(file, yaml).problems.length === 0) {
        Deno.mkdirSync(dirname(file), { recursive: true });
      }
    } catch (error) {
      throw error instanceof Failure ? error : fileFailure("make", dirname(file), error);
    }
    const written = saveTests(this.#context.workspace, file, yaml, { run });
    this.#folder.read();
    return written;
  }

  #fits({ file, yaml }: Draft): boolean {
    try {
      const { problems, warnings } = this.check(file, yaml);
      return problems.length + warnings.length === 0;
    } catch {
      return false;
    }
  }

  #runOf(owners: string[]): { run: LiveRun; options: TestOptions; label: string } {
    const events = this.#source.timeline.eventsOf(owners);
    // The timeline drops its oldest events first.
    const oldest = owners.slice(0, 1);
    const labels = new Set(events.map((event) => "server" in event && event.server));
    const offered = new Set(
      events.flatMap((event) => event.type === "model-request" && event.tools || [])
        .map(({ name }) => name),
    );
    const called = owners.flatMap((owner) => this.#source.serverOf(owner) ?? []);
    const used = called.length > 0
      ? called
      : this.#servers.all().filter(({ view, catalog }) =>
        labels.has(view.label) || catalog?.tools.some(({ name }) => offered.has(name))
      );
    const servers = [...new Map(used.map((server) => [server.view.label, server])).values()];
    if (this.#source.timeline.eventsOf(oldest).length === 0) {
      throw usage(
        "The timeline does not hold the messages that this test would repeat.",
        "Run it again, and save that.",
      );
    }
    const specs = servers.flatMap(({ spec }) =>
      namesServer(spec) || servers.length === 1 ? [spec] : LAB.map((name) => ({ name }))
    );
    const { protocol = "auto", roots } = servers[0]?.options ?? {};
    return {
      run: {
        events,
        began: this.#source.timeline.began,
        catalogs: new Map(servers.map(({ view, catalog }) => [view.label, catalog ?? {}])),
      },
      options: {
        servers: specs,
        protocol,
        connect: { roots },
      },
      label: servers[0]?.view.label ?? "chat",
    };
  }
}
