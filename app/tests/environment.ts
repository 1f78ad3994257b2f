/** From a test file's settings, and the options that override them, to its servers and its model. */
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { ProtocolChoice } from "../../client/handshake.ts";
import { DEFAULT_TIMEOUT_MS } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import type { Trace } from "../../trace/trace.ts";
import { expectsLogs, hasTeardown, many, type Server, stepsIn } from "../../verify/test/format.ts";
import { columnsIn, fillText } from "../../verify/test/references.ts";
import type { Path } from "../../verify/test/result.ts";
import type { Running, TestEnvironment, TestModel } from "../../verify/test/runner.ts";
import { type Suite, textsIn } from "../../verify/test/suite.ts";
import { readUnquoted } from "../../verify/test/unquoted.ts";
import { readDataFile } from "../data-file.ts";
import { entryOptions, labelOf } from "../models/model-choice.ts";
import { guardProcess } from "../modules.ts";
import { chooseProvider, type ModelOptions, wantsModel } from "../models/providers.ts";
import { plannedSampling } from "../models/sampling-plan.ts";
import { isModule, isRecording } from "../targets/server-names.ts";
import type { ServerSpec, Variables } from "../targets/server-spec.ts";
import { resolveTargets } from "../targets/targets.ts";
import type { Workspace } from "../workspace.ts";
import type { TestOptions } from "./options.ts";

export class FileEnvironment implements TestEnvironment {
  readonly trace: Trace;
  readonly signal: AbortSignal;
  readonly protocol: ProtocolChoice;
  readonly usesOwnServer: boolean;
  readonly allow: string[];
  readonly answers: TestEnvironment["answers"];
  readonly sample: TestEnvironment["sample"];
  readonly warn: TestEnvironment["warn"];
  readonly #suite: Suite;
  readonly #workspace: Workspace;
  readonly #options: TestOptions;
  #rows: unknown[] | undefined;

  constructor(workspace: Workspace, suite: Suite, protocol: ProtocolChoice, options: TestOptions) {
    this.#workspace = workspace;
    this.#suite = suite;
    this.#options = options;
    this.trace = workspace.trace;
    this.signal = workspace.signal;
    this.warn = workspace.warn;
    this.protocol = protocol;
    this.usesOwnServer = suite.server !== undefined && !options.servers;
    this.allow = options.allow ?? [];
    this.answers = options.connect?.answers ?? { fields: [] };
    const plan = options.connect?.sampling;
    this.sample = plan && plannedSampling(workspace, "The server", plan).handle;
  }

  readonly variable = (name: string): string | undefined => {
    const value = this.#workspace.settings.get(name);
    if (value !== undefined) this.trace.secrets.addNamed(name, value);
    return value;
  };

  /** A cell of a CSV file is text unless it is wanted as something else, as a variable is. */
  rows(): unknown[] {
    const { data } = this.#suite;
    if (data === undefined || this.#rows) return this.#rows ?? [];
    const path = this.#options.data ?? this.#beside(this.#fill(data, ["data"]));
    const named = [...textsIn(stepsIn(this.#suite), [])].flatMap(([text]) => columnsIn(text));
    const { isText, rows } = readDataFile(path, { required: [...new Set(named)] }, this.warn);
    const scalar = ([name, cell]: [string, unknown]): [string, unknown] => [
      name,
      readUnquoted(cell as string, true),
    ];
    return this.#rows = rows.map(({ values }) =>
      isText ? Object.fromEntries(Object.entries(values).map(scalar)) : values
    );
  }

  models(): TestModel[] {
    const { model = {}, models = [{}] } = this.#options;
    return models.map((entry) => {
      const options = (): ModelOptions & { provider: string } =>
        this.#modelOptions(entryOptions(this.#workspace, model, entry));
      return {
        label: entry.label ?? this.#labelOf(options),
        provider: async () => {
          const chosen = options();
          return await (await chooseProvider(this.#workspace, chosen, chosen.provider))();
        },
      };
    });
  }

  async start(hooks: Parameters<TestEnvironment["start"]>[0]): Promise<Running> {
    const { roots, timeout = DEFAULT_TIMEOUT_MS / 1000 } = this.#suite;
    const { servers, serverOptions = {}, connect } = this.#options;
    const steps = stepsIn(this.#suite);
    const longest = steps.reduce((most, step) => Math.max(most, step.timeout ?? 0), timeout);
    const options = {
      ...connect,
      ...hooks,
      protocol: this.protocol,
      // Servers differ in what they send unasked.
      logLevel: connect?.logLevel ?? (steps.some(expectsLogs) ? "debug" : undefined),
      timeoutMs: connect?.timeoutMs ?? longest * 1000,
      roots: connect?.roots ?? many(roots).map((root) => this.#beside(this.#fill(root, ["roots"]))),
    };
    const specs: ServerSpec[] = this.usesOwnServer ? this.ownServers() : servers ?? [serverOptions];
    await using stack = new AsyncDisposableStack();
    // A teardown needs the sessions after an interruption, which then ends only their start.
    const { signal } = this;
    const starting = new AbortController();
    const interrupt = (): void => starting.abort(signal.reason);
    signal.addEventListener("abort", interrupt);
    using _ = { [Symbol.dispose]: () => signal.removeEventListener("abort", interrupt) };
    const child = stack.use(
      this.#workspace.child(hasTeardown(this.#suite) ? starting.signal : signal),
    );
    // In a test, an error that nothing caught is a crash, as it would be in a process of its own.
    const hasModule = specs.some((spec) => "name" in spec && isModule(spec.name ?? ""));
    const crashed = hasModule ? guardProcess({ signal, resources: child.resources }) : undefined;
    const targets = await resolveTargets(child, specs, options);
    const connectAgain = async (): Promise<Session[]> => {
      const sessions = [];
      for (const target of targets) sessions.push(await child.open(target, options));
      return sessions;
    };
    const sessions = await connectAgain();
    const running = stack.move();
    return { sessions, crashed, connectAgain, close: () => running.disposeAsync() };
  }

  /** The file's servers, to be started. */
  ownServers(): ServerSpec[] {
    const { server } = this.#suite;
    return many(server).map((one, index) =>
      this.#specOf(one, ["server", ...Array.isArray(server) ? [index] : []])
    );
  }

  /** The file's servers, to be compared. A variable that is not set stays as it is written. */
  writtenServers(): ServerSpec[] {
    const { server } = this.#suite;
    return server === undefined ? [{}] : many(server).map((one) => {
      try {
        return this.#filledSpec(one, [], this.variable);
      } catch {
        return this.#filledSpec(one, [], (name) => this.variable(name) ?? `\${env:${name}}`);
      }
    });
  }

  /** The recordings that the file names as a server, in a server's command or as its model. */
  recordings(): string[] {
    const { server, provider } = this.#suite;
    const words = many(server).flatMap((one) =>
      typeof one === "string" ? one : "command" in one ? [one.command, one.args ?? []].flat() : []
    );
    return [...words, ...many(provider)].flatMap((word) => {
      try {
        return this.#beside(this.#fill(word, []).replace(/(?<=\.jsonl)#.+$/is, ""));
      } catch {
        // The test that needs the missing variable reports it.
        return [];
      }
    }).filter(isRecording);
  }

  /** A key in the environment is no reason to spend it: only the file or an option names a model. */
  #modelOptions(given: ModelOptions): ModelOptions & { provider: string } {
    const { provider: written = "mock", model } = this.#suite;
    const own = this.#fill(written, ["provider"]);
    const isFile = own !== "mock" && own !== "openai";
    const provider = given.provider ??
      (wantsModel(given) && (own === "mock" || isRecording(own))
        ? "openai"
        : isFile
        ? this.#beside(own)
        : own);
    return { ...given, provider, model: given.model ?? (model && this.#fill(model, ["model"])) };
  }

  #labelOf(options: () => ModelOptions): string {
    try {
      const chosen = options();
      return chosen.provider !== "mock" && chosen.model || labelOf(this.#workspace, chosen).name;
    } catch {
      // The test that needs the missing variable reports it.
      return this.#suite.model ?? this.#suite.provider ?? "mock";
    }
  }

  #fill(text: string, at: Path): string {
    return fillText(text, { saved: new Map(), variable: this.variable }, at);
  }

  #beside(path: string): string {
    return isAbsolute(path) ? path : join(dirname(this.#suite.yaml.file), path);
  }

  /** A file from elsewhere does not answer for the `.env` that fills in its variables. */
  #specOf(server: Server, at: Path): ServerSpec {
    const { settings } = this.#workspace;
    const used: string[] = [];
    const spec = this.#filledSpec(server, at, (name) => {
      used.push(name);
      return this.variable(name);
    });
    const project = settings.dotenvChoice(used, {
      destination: "url" in spec && URL.parse(spec.url)?.origin || "the test file's server",
      flags: "those variables to the shell",
    });
    const secrets = used.filter((name) => settings.isFromShell(name)).map((name) => `$${name}`);
    return { ...spec, origins: { project, secrets, testFile: this.#suite.yaml.file } };
  }

  #filledSpec(server: Server, at: Path, variable: TestEnvironment["variable"]): ServerSpec {
    const { serverOptions: given = {} } = this.#options;
    const fill = (text: string, ...path: string[]): string => {
      return fillText(text, { saved: new Map(), variable }, [
        ...at,
        ...typeof server === "string" ? [] : path,
      ]);
    };
    /** An entry that an option replaces is not filled in, so its variable need not be set. */
    const filled = (key: "headers" | "env", entries: Variables = {}): Variables => {
      const replaced = Object.keys(given[key] ?? {}).map((name) => name.toLowerCase());
      const kept = Object.entries(entries).filter(([name]) =>
        !replaced.includes(name.toLowerCase())
      );
      return Object.fromEntries(kept.map(([name, value]) => [name, fill(value, key, name)]));
    };
    if (typeof server === "string") {
      const name = fill(server, "url");
      if (/^https?:\/\//i.test(name)) return { ...given, url: name };
      return { ...given, name: isModule(name) || isRecording(name) ? this.#beside(name) : name };
    }
    if ("config" in server) {
      return {
        ...given,
        name: fill(server.name, "name"),
        config: this.#beside(fill(server.config, "config")),
      };
    }
    if ("url" in server) {
      return {
        ...given,
        url: fill(server.url, "url"),
        headers: { ...filled("headers", server.headers), ...given.headers },
      };
    }
    const cwd = given.cwd ?? this.#beside(fill(server.cwd ?? ".", "cwd"));
    const command = [...many(server.command), ...many(server.args)].map((word) =>
      fill(word, "command")
    );
    if (/[/\\]/.test(command[0]!) && !/\s/.test(command[0]!)) {
      command[0] = resolve(cwd, command[0]!);
    }
    return { ...given, command, cwd, env: { ...filled("env", server.env), ...given.env } };
  }
}
