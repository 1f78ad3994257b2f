/** `serve --watch`: reloads modules and skills on save, and keeps the last good version. */
import { dirname } from "node:path";
import { Failure, messageOf } from "../../failure.ts";
import { plural } from "../../report/text.ts";
import type { LoadedSource } from "../../server/definition.ts";
import type { Host } from "../../server/host.ts";
import { createRegistry } from "../../server/registry.ts";
import { infoOf } from "../../system/file-info.ts";
import { FileWatcher } from "../../system/watch.ts";
import type { Scope } from "../scope.ts";
import { isModule } from "../targets/server-names.ts";
import { loadSource } from "./server-sources.ts";

export class Reloader {
  readonly #scope: Scope;
  readonly #files = new Set<string>();
  #skillFolders = new Set<string>();
  readonly #watcher: FileWatcher;
  #onSave = (): void => {};

  constructor(scope: Scope) {
    this.#scope = scope;
    this.#watcher = scope.resources.use(
      new FileWatcher(
        (path) => this.#files.has(path) || this.#skillFolders.has(dirname(path)),
        () => this.#onSave(),
      ),
    );
  }

  /** To be told of each file that the modules import, as they load. */
  readonly onFile = (path: string): void => {
    this.#files.add(path);
    this.#watcher.add([dirname(path)]);
  };

  start(host: Host, loadedSources: LoadedSource[]): void {
    const scope = this.#scope;
    let latest = 0;
    this.#watchSkills(host);
    this.#onSave = async () => {
      const imports = { version: ++latest, onFile: this.onFile };
      try {
        const loaded = await Promise.all(
          loadedSources.map((loadedSource) =>
            isModule(loadedSource.source)
              ? loadSource(scope, loadedSource.source, { imports })
              : loadedSource
          ),
        );
        const registry = await createRegistry(loaded, true, host.registry);
        if (imports.version !== latest) return;
        host.replace(registry);
        const skills = registry.skills
          ? ` and ${plural(registry.skills.catalog.entries.length, "skill")}`
          : "";
        scope.notice(`Reloaded: ${plural(registry.tools.size, "tool")}${skills}.`);
      } catch (error) {
        const details = error instanceof Failure ? error.details : [];
        scope.warn(
          [messageOf(error), ...details, "The last good version is still being served."].join("\n"),
        );
      }
      this.#watchSkills(host);
    };
  }

  #watchSkills({ registry: { skills } }: Host): void {
    if (!skills) return;
    this.#skillFolders = skills.folders;
    this.#watcher.add(skills.folders.values().filter((folder) => infoOf(folder)));
  }
}
