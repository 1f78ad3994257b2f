import { ManagedServer } from "../../app/targets/managed-server.ts";
import type { NamedSpec, ServerSpec } from "../../app/targets/server-spec.ts";
import { runsPackage } from "../../app/targets/source-watch.ts";
import type { ConnectOptions, Workspace } from "../../app/workspace.ts";
import { webUrl } from "../../client/answers.ts";
import type { Catalog } from "../../client/catalog.ts";
import type { Session } from "../../client/session.ts";
import { listenForListChanges } from "../../client/subscription.ts";
import { Failure, messageOf } from "../../failure.ts";
import { shellWord } from "../../report/text.ts";
import { EXAMPLE_QUESTIONS } from "../../server/examples/questions.ts";
import type { NoteEvent } from "../../trace/event.ts";
import type { Secrets } from "../../trace/secrets.ts";
import type { Review } from "../../verify/check/review.ts";
import type { ServerView } from "../state.ts";
import type { Context } from "./context.ts";

const MOST_WARNINGS = 20;
const MOST_SIGN_IN_STEPS = 12;

type Why = NonNullable<ServerView["changes"]>["why"];

function addressOf(spec: ServerSpec, secrets: Secrets): string {
  if ("url" in spec) return secrets.redactUrl(spec.url);
  if ("command" in spec) return secrets.redactCommand(spec.command).map(shellWord).join(" ");
  return "session" in spec
    ? `--session ${spec.session}`
    : spec.name === undefined
    ? ""
    : `--server ${spec.name}`;
}

/** For a server in this process. */
function examplesOf(spec: ServerSpec): Pick<ServerView, "isLab" | "examples"> {
  const { name } = spec as NamedSpec;
  const isLab = name === undefined;
  return { isLab, examples: EXAMPLE_QUESTIONS.filter(({ server }) => isLab || server === name) };
}

/** One server of the workbench: its connection, its catalog, and what pages show of them. */
export class OpenServer implements AsyncDisposable {
  readonly spec: ServerSpec;
  readonly view: ServerView;
  readonly managed: ManagedServer;
  /** The last one that was read. It outlasts a crash. */
  catalog: Catalog | undefined;
  readonly #context: Context;
  readonly #workspace: Workspace;
  readonly options: ConnectOptions;
  readonly #closed = new AbortController();
  #listening = new AbortController();
  #review: Promise<Review> | undefined;
  #why: Why = "restarted";
  #reading: Promise<void> = Promise.resolve();
  #isReadingDue = false;

  constructor(
    context: Context,
    spec: ServerSpec,
    options: ConnectOptions,
    rename: (label: string) => string,
  ) {
    const id = context.store.newId("server");
    const address = addressOf(spec, context.workspace.trace.secrets);
    this.spec = spec;
    this.#context = context;
    this.options = options;
    this.view = {
      id,
      label: address.replace(/^--\w+ /, "") || "lab",
      address,
      state: "starting",
      catalogVersion: 0,
      isWatched: false,
      canSignIn: false,
      signInSteps: [],
      warnings: [],
    };
    this.#workspace = context.workspaceFor(id, {
      // The page says the same in its own way.
      notice: () => {},
      warn: (text) => this.warn(text),
      openUrl: (url) => this.update({ signInUrl: webUrl(url).href }),
    }, this.#closed.signal);
    this.managed = new ManagedServer(this.#workspace, spec, {
      ...options,
      onNotification: (method) => method.endsWith("/list_changed") && this.readCatalog("announced"),
      onRenewal: () => this.readCatalog("restarted"),
    });
    this.managed.rename = (suggested) => {
      const label = rename(suggested);
      this.update({ label });
      return label;
    };
    this.managed.onChange = (session) => this.#onChange(session);
  }

  update(fields: Partial<ServerView>): void {
    if (!this.#closed.signal.aborted) {
      this.#context.store.set("servers", Object.assign(this.view, fields));
    }
  }

  warn(text: string): void {
    this.update({ warnings: [...new Set([...this.view.warnings, text])].slice(-MOST_WARNINGS) });
  }

  /** A failure becomes part of the view. */
  start(): void {
    this.#why = "restarted";
    this.#asOwn(() => this.managed.start()).catch(() => {});
  }

  noteSignIn({ step, text }: NoteEvent): void {
    if (!step) return;
    const earlier = step.name === "challenge" ? [] : this.view.signInSteps;
    this.update({
      signInSteps: [...earlier, { ...step, text }].slice(-MOST_SIGN_IN_STEPS),
      signInUrl: undefined,
    });
  }

  /** Signs in anew, and connects with the new token. */
  async signIn(): Promise<void> {
    const { login } = await import("../../app/targets/login.ts");
    this.update({ signInSteps: [] });
    await using workspace = this.#workspace.child();
    await this.#asOwn(() => login(workspace, this.managed.target!, this.options)).finally(() =>
      this.update({ signInUrl: undefined })
    );
    this.start();
  }

  async signOut(): Promise<void> {
    await (await import("../../app/targets/login.ts")).logout(
      this.#workspace,
      this.managed.target!,
    );
    this.start();
  }

  /** Reads it once more, however often this is asked for while a reading is under way. */
  readCatalog(why: Why): Promise<void> {
    if (this.#isReadingDue) return this.#reading;
    this.#isReadingDue = true;
    return this.#reading = this.#reading.then(() => this.#asOwn(() => this.#read(why)));
  }

  review(catalog: Catalog): Promise<Review> {
    return this.#review ??= import("../../verify/check/review.ts").then(({ reviewCatalog }) =>
      reviewCatalog(catalog)
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed.abort();
    this.#listening.abort();
    this.#context.store.remove("servers", this.view.id);
    await this.managed[Symbol.asyncDispose]();
    await this.#workspace.resources.disposeAsync();
  }

  #asOwn<Result>(work: () => Result): Result {
    return this.#context.owners.workFor(this.view.id, work);
  }

  #onChange(session: Session | undefined): void {
    const { managed, view } = this;
    const { state, failure, target } = managed;
    // A server may answer a request that is still open with an error when it is stopped.
    this.#listening.abort();
    const { signal } = this.#listening = new AbortController();
    // Even a server that fails to start is watched, since the next save may mend it.
    const hasSource = (): boolean =>
      managed.canWatch && !(target?.kind === "stdio" && runsPackage(target));
    if (state !== "starting" && !view.isWatched && hasSource() && !this.#closed.signal.aborted) {
      try {
        this.#asOwn(() => managed.watch(() => this.#why = "saved"));
        view.isWatched = true;
      } catch (error) {
        this.warn(`Its source is not watched: ${messageOf(error)}`);
      }
    }
    this.update({
      state,
      failure: this.#context.failureData(failure),
      canSignIn: target?.kind === "http" && target.oauth !== undefined,
      signInUrl: undefined,
      ...state === "starting" && { warnings: [] },
      ...target?.kind === "http" && target.inProcess && examplesOf(this.spec),
    });
    if (!session) return;
    this.readCatalog(this.#why);
    this.#asOwn(() => listenForListChanges(session, ["tools", "prompts", "resources"], signal));
  }

  async #read(why: Why): Promise<void> {
    this.#isReadingDue = false;
    try {
      const [before, catalog] = [this.catalog, await (await this.managed.session()).catalog()];
      const list = before &&
        (await import("../../verify/diff/diff.ts")).diffCatalogs(before, catalog);
      [this.catalog, this.#review] = [catalog, undefined];
      this.update({
        catalogVersion: this.view.catalogVersion + 1,
        failure: undefined,
        ...list?.length && { changes: { why, list } },
      });
      if (list?.length === 0 && why === "saved") {
        this.#context.notice(`A save restarted ${this.view.label}. Its catalog is the same.`);
      }
    } catch (error) {
      if (this.managed.state === "open") {
        this.update({ failure: this.#context.failureData(Failure.from(error)) });
      }
    }
  }
}
