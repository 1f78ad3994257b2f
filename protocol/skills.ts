/** The names and forms that the Skills extension fixes. */
import { isObject, type JsonObject, objectsOf } from "./json.ts";

export const SKILLS_EXTENSION = "io.modelcontextprotocol/skills";
export const SKILL_FILE = "SKILL.md";

export function offersSkills({ extensions }: JsonObject): boolean {
  return isObject(extensions) && isObject(extensions[SKILLS_EXTENSION]);
}

export function frontmatterOf({ frontmatter }: JsonObject): JsonObject {
  return isObject(frontmatter) ? frontmatter : {};
}

/** A skill that is generated lists none. */
export function filesOf({ resources }: JsonObject): JsonObject[] {
  return objectsOf(resources);
}

/** The URI of a skill's folder, with its last slash. */
export function folderOf({ uri }: JsonObject): string {
  const text = String(uri);
  return text.slice(0, text.lastIndexOf("/") + 1);
}

/** What a skill's entry says of a file with this content. */
export async function fingerprintOf(
  bytes: Uint8Array<ArrayBuffer>,
): Promise<{ digest: string; size: number }> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return { digest: `sha256:${hash.toHex()}`, size: bytes.length };
}
