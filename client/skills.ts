/** Reads from a server that offers skills. A file of a skill is given only if it fits the skill's entry. */
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { filesOf, fingerprintOf, folderOf, SKILL_FILE } from "../protocol/skills.ts";
import { percentDecoded } from "../system/urls.ts";
import type { Fault } from "../transport/transport.ts";
import type { SkillInfo } from "./catalog.ts";
import { RpcFailure } from "./failures.ts";

export interface SkillServer {
  list(): Promise<SkillInfo[]>;
  request(method: string, params: JsonObject): Promise<JsonObject>;
  onFault(fault: Fault): void;
}

/** How many folders above a file are asked for a skill that is not listed. */
const MAX_LOOKUPS = 8;

/** The same for two spellings of one file's URI. */
function keyOf(uri: unknown): string {
  return percentDecoded((URL.parse(String(uri))?.href ?? String(uri)).split("#")[0]!);
}

function bytesOf({ text, blob }: JsonObject): Uint8Array<ArrayBuffer> | undefined {
  if (typeof text === "string") return new TextEncoder().encode(text);
  try {
    return Uint8Array.fromBase64(blob as string);
  } catch {
    return undefined;
  }
}

async function problemOf(
  skill: SkillInfo,
  uri: string,
  contents: unknown[],
): Promise<string | undefined> {
  const key = keyOf(uri);
  const [content] = contents;
  if (contents.length !== 1) {
    return `the reply has ${contents.length} contents, where a file has one`;
  }
  const bytes = isObject(content) ? bytesOf(content) : undefined;
  if (!bytes) return "the reply has neither text nor a valid blob";
  if (skill.resources !== "dynamic") {
    const listed = filesOf(skill).find((file) => keyOf(file.uri) === key);
    if (!listed) return "the skill does not list this file";
    const { digest, size } = await fingerprintOf(bytes);
    if (digest !== listed.digest) {
      return `its digest is ${digest}, but the skill lists ${String(listed.digest).slice(0, 80)}`;
    }
    if (size !== listed.size) {
      return `it has ${size} bytes, but the skill lists ${JSON.stringify(listed.size)}`;
    }
  }
  if (key === keyOf(skill.uri)) {
    const { frontmatterProblem } = await import("./skill-frontmatter.ts");
    return frontmatterProblem(skill, new TextDecoder().decode(bytes));
  }
}

/** The skill that a file is in, if any. Of nested skills, it is the innermost. */
function skillOf(skills: SkillInfo[], uri: string): SkillInfo | undefined {
  const key = keyOf(uri);
  return skills.filter((skill) =>
    skill.uri.endsWith(`/${SKILL_FILE}`) && key.startsWith(folderOf({ uri: keyOf(skill.uri) }))
  )
    .sort((a, b) => b.uri.length - a.uri.length)[0];
}

/** A server need not list every skill, so a URI that looks like a skill's is asked about. */
async function unlistedSkillOf(server: SkillServer, uri: string): Promise<SkillInfo | undefined> {
  const isManifest = uri.endsWith(`/${SKILL_FILE}`);
  if (!isManifest && !uri.startsWith("skill://")) return undefined;
  const folders = uri.split("/").slice(0, -1);
  for (let asked = 0; folders.length > 2 && asked < (isManifest ? 1 : MAX_LOOKUPS); asked++) {
    const wanted = [...folders, SKILL_FILE].join("/");
    try {
      const { skill } = await server.request("skills/get", { uri: wanted });
      if (isObject(skill)) return { ...skill, uri: wanted };
    } catch (error) {
      if (!(error instanceof RpcFailure)) throw error;
    }
    folders.pop();
  }
}

/** Holds one session's listing, so that a read costs no second request. */
export class SkillVerifier {
  #held: SkillInfo[] | undefined;

  /** Throws if `contents` are a file of a skill, and not what the skill lists. */
  async verify(server: SkillServer, uri: string, contents: unknown[]): Promise<void> {
    // The skill may have changed since it was listed, so only a new listing can show that a file is wrong.
    const held = this.#held && skillOf(this.#held, uri);
    if (held && !await problemOf(held, uri, contents)) return;
    const skills = this.#held && !held ? this.#held : this.#held = await this.#list(server);
    const skill = skillOf(skills, uri) ?? await unlistedSkillOf(server, uri);
    const problem = skill && await problemOf(skill, uri, contents);
    if (problem) {
      throw new Failure("protocol", `The skill file ${uri} cannot be used: ${problem}.`, {
        hint:
          "The server must list each file of a skill as it serves it. --trace shows what it sent.",
      });
    }
  }

  async #list(server: SkillServer): Promise<SkillInfo[]> {
    try {
      return await server.list();
    } catch (error) {
      // The resource that is being read may have nothing to do with skills.
      if (!(error instanceof RpcFailure)) throw error;
      const message =
        `The skills cannot be listed, so their files may go unverified. ${error.message}`;
      server.onFault({ rule: "broken-capability", subject: "skills/list", message });
      return [];
    }
  }
}
