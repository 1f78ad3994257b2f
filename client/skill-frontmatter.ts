/** Compares the frontmatter of a SKILL.md with the one that the server lists. */
// A static import: in the bundle, import("yaml") gives only a default export.
import { parse } from "yaml";
import { messageOf } from "../failure.ts";
import { canonicalJson, isObject } from "../protocol/json.ts";
import { frontmatterOf } from "../protocol/skills.ts";
import { quote } from "../transport/failures.ts";
import type { SkillInfo } from "./catalog.ts";

const FRONTMATTER = /^\uFEFF?---[ \t]*\r?\n(.*?)(?<=\n)---[ \t]*(?:\r?\n|$)/s;

export function frontmatterProblem(skill: SkillInfo, markdown: string): string | undefined {
  const yaml = FRONTMATTER.exec(markdown)?.[1];
  if (yaml === undefined) return "it does not begin with frontmatter";
  let parsed: unknown;
  try {
    parsed = parse(yaml, { logLevel: "error" });
  } catch (error) {
    return `its frontmatter is not YAML: ${messageOf(error).split("\n")[0]}`;
  }
  // YAML gives doubles, so the entry's numbers are compared as doubles too.
  const listed = JSON.parse(JSON.stringify(frontmatterOf(skill)));
  const written = isObject(parsed) ? parsed : {};
  const field = Object.keys({ ...listed, ...written })
    .find((key) => canonicalJson(listed[key]) !== canonicalJson(written[key]));
  return field === undefined
    ? undefined
    : `the ${quote(field)} of its frontmatter is not the one that is listed`;
}
