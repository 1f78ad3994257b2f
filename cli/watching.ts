/** `serve --watch`: reloads modules on save, and keeps the last good version. */
import { registerHooks } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure, messageOf } from "../failure.ts";
import { plural } from "../report/text.ts";
import type { Host } from "../server/host.ts";
import { createRegistry, type Member } from "../server/registry.ts";
import type { Invocation } from "./invocation.ts";
import { notice, warn } from "./output.ts";
import { isModule, loadMember } from "./server-sources.ts";

/** An editor's save is several events, and the file is not whole until the last. */
const SETTLE_MS = 50;

export class ModuleWatcher {
  readonly #invocation: Invocation;
  readonly #files = new Set<string>();
  readonly #folders = new Set<string>();
  #onSave = (): void => {};

  /** Made before the modules load, so that it sees which files they import. */
  constructor(invocation: Invocation, sources: string[]) {
    this.#invocation = invocation;
    for (const source of sources.filter(isModule)) {
      try {
        this.#watch(Deno.realPathSync(source));
      } catch { /* Loading it reports the cause. */ }
    }
    registerHooks({
      resolve: (specifier, context, next) => {
        const parent = URL.parse(context.parentURL ?? "");
        const isOwn = /^\.\.?\//.test(specifier) && parent?.protocol === "file:" &&
          this.#files.has(fileURLToPath(parent));
        if (!isOwn) return next(specifier, context);
        const resolved = next(specifier, context);
        this.#watch(fileURLToPath(resolved.url));
        // The version in the query makes the runtime read an imported file anew, too.
        return { ...resolved, url: resolved.url + parent.search };
      },
    });
  }

  start(host: Host, members: Member[]): void {
    let version = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reload = async (): Promise<void> => {
      const mine = ++version;
      try {
        const loaded = await Promise.all(
          members.map((member) =>
            isModule(member.source) ? loadMember(member.source, {}, mine) : member
          ),
        );
        const registry = await createRegistry(loaded, true);
        if (mine !== version) return;
        host.replace(registry);
        notice(`Reloaded: ${plural(registry.tools.size, "tool")}.`);
      } catch (error) {
        const details = error instanceof Failure ? error.details : [];
        warn(
          [messageOf(error), ...details, "The last good version is still being served."].join("\n"),
        );
      }
    };
    this.#onSave = () => {
      clearTimeout(timer);
      timer = setTimeout(reload, SETTLE_MS);
    };
  }

  /** Watches the folder, because many editors save by putting a new file in the old one's place. */
  #watch(file: string): void {
    this.#files.add(file);
    const folder = dirname(file);
    if (this.#folders.has(folder)) return;
    const events = Deno.watchFs(folder, { recursive: false });
    this.#folders.add(folder);
    this.#invocation.defer(() => events.close());
    (async () => {
      for await (const { kind, paths } of events) {
        if (kind !== "access" && paths.some((path) => this.#files.has(path))) this.#onSave();
      }
    })();
  }
}
