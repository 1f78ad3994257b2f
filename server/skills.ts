/** The skills of a server, from any number of folders, as one catalog of the SDK. */
import { basename, dirname, join, resolve } from "node:path";
import {
  memorySkillFiles,
  SkillCatalog,
  SkillCatalogError,
  type SkillFileEntry,
  type SkillFiles,
} from "@modelcontextprotocol/server/ext/skills";
import { nodeSkillFiles } from "@modelcontextprotocol/server/ext/skills/node";
import { Failure, usage } from "../failure.ts";
import { SKILL_FILE } from "../protocol/skills.ts";
import { isFile } from "../system/file-info.ts";
import { fileFailure } from "../system/text-file.ts";
import type { SkillSource } from "./definition.ts";

const LAYOUT =
  `A skill is a folder with a ${SKILL_FILE}, whose frontmatter has the folder's name and a description.`;

/** Where a folder at the top of the catalog comes from. */
interface Mount {
  files: SkillFiles;
  entry: SkillFileEntry;
  /** The folder that holds it, unless it is in memory. */
  parent?: string;
}

function isPublished(name: string): boolean {
  return !name.startsWith(".") && name !== "node_modules";
}

async function mountsOf(source: SkillSource): Promise<Mount[]> {
  if (typeof source !== "string") {
    const files = memorySkillFiles(source);
    return (await files.list("")).map((entry) => ({ files, entry }));
  }
  try {
    const folder = await Deno.realPath(source);
    const isOneSkill = isFile(join(folder, SKILL_FILE));
    const parent = isOneSkill ? dirname(folder) : folder;
    const files = nodeSkillFiles(parent);
    const entries: SkillFileEntry[] = isOneSkill
      ? [{ name: basename(folder), kind: "directory" }]
      : await files.list("");
    return entries.filter(({ name, kind }) => kind !== "file" && isPublished(name))
      .map((entry) => ({ files, entry, parent }));
  } catch (error) {
    throw fileFailure("read the skills in", source, error);
  }
}

export class PublishedSkills {
  /** The same one after a reload, so that a client that stays connected gets the new skills. */
  catalog!: SkillCatalog;
  /** Every folder that was read. */
  readonly folders = new Set<string>();
  #mounts = new Map<string, Mount>();

  readonly #files: SkillFiles = {
    list: async (path) => {
      if (path === "") return Array.from(this.#mounts.values(), ({ entry }) => entry);
      const { files, parent } = this.#mountOf(path);
      if (parent) this.folders.add(resolve(parent)).add(resolve(parent, path));
      return (await files.list(path)).filter(({ name }) => isPublished(name));
    },
    read: (path) => this.#mountOf(path).files.read(path),
  };

  /** After a failure, the skills that were loaded last are still served. */
  async load(sources: SkillSource[]): Promise<this> {
    const earlier = this.#mounts;
    const found = await Promise.all([...new Set(sources)].map(mountsOf));
    const mounts = new Map<string, Mount>();
    for (const mount of found.flat()) {
      const { name } = mount.entry;
      const first = mounts.getOrInsert(name, mount);
      if (first === mount || first.parent && first.parent === mount.parent) continue;
      const places = [first, mount].map(({ parent }) => parent ?? "a module").join(" and ");
      throw usage(
        `The skills folder "${name}" is in both ${places}.`,
        "Rename one of them, or serve them separately.",
      );
    }
    this.#mounts = mounts;
    try {
      if (this.catalog) {
        await this.catalog.reload();
        return this;
      }
      // A file that has changed or gone is reported to the client that reads it.
      this.catalog = await SkillCatalog.load(this.#files, { strict: true, onWarning: () => {} });
    } catch (error) {
      const failure = error instanceof SkillCatalogError ? this.#refusal(error) : error;
      this.#mounts = earlier;
      throw failure;
    }
    const published = new Set(
      this.catalog.entries.map(({ uri }) => decodeURIComponent(uri.split("/")[2]!)),
    );
    const empty = found.findIndex((mounts) =>
      !mounts.some(({ entry }) => published.has(entry.name))
    );
    if (empty < 0) return this;
    const source = [...new Set(sources)][empty];
    throw usage(
      `There is no skill in ${typeof source === "string" ? source : "the module's files"}.`,
      LAYOUT,
    );
  }

  #mountOf(path: string): Mount {
    return this.#mounts.get(path.split("/")[0]!)!;
  }

  #refusal({ problems }: SkillCatalogError): Failure {
    const [first, ...details] = problems.map(({ path, message }) =>
      `${join(this.#mounts.get(path.split("/")[0]!)?.parent ?? "", path)}: ${
        message.replace(/ \((?:skill )?skipped\)$/, "")
      }`
    );
    return new Failure("usage", `Cannot serve the skill at ${first}`, { details, hint: LAYOUT });
  }
}
