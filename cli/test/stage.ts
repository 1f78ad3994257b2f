/** From a test file's settings, and the flags that override them, to its servers and its model. */
import { dirname, isAbsolute, join, resolve } from "node:path";
import { DEFAULT_TIMEOUT_MS } from "../../client/connection.ts";
import type { ProtocolChoice } from "../../client/handshake.ts";
import type { Target } from "../../client/target.ts";
import type { Provider } from "../../providers/provider.ts";
import type { Trace } from "../../trace/trace.ts";
import { many, type Server } from "../../verify/test/format.ts";
import { fillText } from "../../verify/test/references.ts";
import type { Path } from "../../verify/test/result.ts";
import type { Running, TestEnvironment } from "../../verify/test/run.ts";
import type { Suite } from "../../verify/test/suite.ts";
import type { TestFlags } from "../commands/test.ts";
import { Invocation } from "../invocation.ts";
import { chooseProvider } from "../model-flags.ts";
import { parseAnswers } from "../questions.ts";
import { isModule, isRecording } from "../server-sources.ts";
import { setting } from "../settings.ts";
import { connectOptions, open, type Placed, type TargetFlags } from "../target-flags.ts";
import { namesTarget, resolveTargets } from "../targets.ts";

/** A part of a run, whose servers are closed before the run ends. */
class Stint extends Invocation {
  override readonly trace: Trace;
  readonly #outer: Invocation;

  constructor(outer: Invocation, serverCommand: string[] = outer.serverCommand) {
    super(serverCommand);
    this.trace = (this.#outer = outer).trace;
  }

  override get signal(): AbortSignal {
    return this.#outer.signal;
  }
}

function placed(...values: string[]): Placed[] {
  return values.map((value) => ({ value, position: 0 }));
}

export class FileStage implements TestEnvironment {
  readonly trace: Trace;
  readonly signal: AbortSignal;
  readonly protocol: ProtocolChoice;
  readonly usesOwnServer: boolean;
  readonly allow: string[];
  readonly answers: TestEnvironment["answers"];
  readonly #suite: Suite;
  readonly #invocation: Invocation;
  readonly #flags: TestFlags;

  constructor(suite: Suite, protocol: ProtocolChoice, invocation: Invocation, flags: TestFlags) {
    ({ trace: this.trace, signal: this.signal } = invocation);
    [this.#suite, this.protocol, this.#invocation, this.#flags] = [
      suite,
      protocol,
      invocation,
      flags,
    ];
    this.usesOwnServer = suite.server !== undefined && !namesTarget(invocation, flags);
    this.allow = flags.allow ?? [];
    this.answers = parseAnswers(flags.answer ?? []);
  }

  readonly variable = (name: string): string | undefined => {
    const value = setting(name);
    if (value !== undefined) this.trace.secrets.addNamed(name, value);
    return value;
  };

  /** A key in the environment is no reason to spend it: only the file or a flag names a model. */
  async provider(): Promise<Provider> {
    const [flags, { provider: written = "mock", model }] = [this.#flags, this.#suite];
    const own = this.#fill(written, ["provider"]);
    const wantsModel = (flags.model ?? flags.baseUrl ?? flags.api ?? flags.apiKeyEnv) !== undefined;
    const isFile = own !== "mock" && own !== "openai";
    const name = flags.provider ??
      (wantsModel && (own === "mock" || isRecording(own))
        ? "openai"
        : isFile
        ? this.#beside(own)
        : own);
    const settings = { ...flags, model: flags.model ?? (model && this.#fill(model, ["model"])) };
    return await chooseProvider(this.#invocation, settings, name)();
  }

  async start(hooks: Parameters<TestEnvironment["start"]>[0]): Promise<Running> {
    const { server, roots, timeout, tests } = this.#suite;
    const stint = new Stint(this.#invocation);
    const longestStep = tests.flatMap(({ steps }) => steps).reduce(
      (most, step) => Math.max(most, step.timeout ?? 0),
      0,
    );
    const flags: TargetFlags = {
      ...this.#flags,
      protocol: this.protocol,
      timeout: this.#flags.timeout ?? Math.max(timeout ?? DEFAULT_TIMEOUT_MS / 1000, longestStep),
      root: this.#flags.root ??
        many(roots).map((root) => this.#beside(this.#fill(root, ["roots"]))),
    };
    try {
      const ways = !this.usesOwnServer
        ? [{ flags, command: stint.serverCommand }]
        : many(server).map((one, index) =>
          this.#asFlags(one, flags, ["server", ...Array.isArray(server) ? [index] : []])
        );
      const modules = ways.flatMap((way) => way.flags.server ?? []).map(({ value }) => value)
        .filter(isModule);
      const guard = modules.length > 0 ? await import("./modules.ts") : undefined;
      for (const path of modules) guard!.forgetModule(path);
      const crashed = guard?.watchForCrash(stint);
      const targets: Target[] = [];
      for (const way of ways) {
        const part = new Stint(stint, way.command);
        stint.defer(() => part.close());
        for (const target of await resolveTargets(part, way.flags)) {
          const isTwin = targets.some(({ label }) => label === target.label);
          targets.push(
            isTwin ? { ...target, label: `${target.label}-${targets.length + 1}` } : target,
          );
        }
      }
      const connections = [];
      for (const target of targets) {
        connections.push(
          await open(target, stint, { ...connectOptions(target, stint, flags), ...hooks }),
        );
      }
      return { connections, crashed, close: () => stint.close() };
    } catch (error) {
      await stint.close();
      throw error;
    }
  }

  #fill(text: string, at: Path): string {
    return fillText(text, { saved: new Map(), variable: this.variable }, at);
  }

  #beside(path: string): string {
    return isAbsolute(path) ? path : join(dirname(this.#suite.yaml.file), path);
  }

  /** The command line that would name the file's server. -H, -e and --cwd add to it. */
  #asFlags(
    server: Server,
    given: TargetFlags,
    at: Path,
  ): { flags: TargetFlags; command: string[] } {
    const fill = (text: string, ...path: Path): string => this.#fill(text, [...at, ...path]);
    /** An entry that a flag replaces is not filled in, so its variable need not be set. */
    const lines = (
      key: string,
      entries: Record<string, string> = {},
      mark: string,
      others: string[],
    ): string[] => [
      ...Object.entries(entries)
        .filter(([name]) =>
          !others.some((other) => other.split(mark)[0]!.trim().toLowerCase() === name.toLowerCase())
        )
        .map(([name, value]) => name + mark + fill(value, key, name)),
      ...others,
    ];
    if (typeof server === "string") {
      const name = fill(server);
      if (/^https?:\/\//i.test(name)) {
        return { flags: { ...given, url: placed(name) }, command: [] };
      }
      const isPath = isModule(name) || isRecording(name);
      return {
        flags: { ...given, server: placed(isPath ? this.#beside(name) : name) },
        command: [],
      };
    }
    if ("config" in server) {
      const config = this.#beside(fill(server.config, "config"));
      return {
        flags: { ...given, server: placed(fill(server.name, "name")), config },
        command: [],
      };
    }
    if ("url" in server) {
      const header = placed(
        ...lines("headers", server.headers, ":", many(given.header).map(({ value }) => value)),
      );
      return { flags: { ...given, url: placed(fill(server.url, "url")), header }, command: [] };
    }
    const cwd = given.cwd ?? this.#beside(fill(server.cwd ?? ".", "cwd"));
    const command = [...many(server.command), ...many(server.args)].map((word) =>
      fill(word, "command")
    );
    if (/[/\\]/.test(command[0]!) && !/\s/.test(command[0]!)) {
      command[0] = resolve(cwd, command[0]!);
    }
    return {
      flags: { ...given, env: lines("env", server.env, "=", given.env ?? []), cwd },
      command,
    };
  }
}
