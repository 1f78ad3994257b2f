/** From a URI template and values to the URI of a resource. */
import { ownNameOf } from "../../client/catalog.ts";
import type { RequestOptions } from "../../client/operation.ts";
import type { Session } from "../../client/session.ts";
import { EXPRESSION, templateSchema } from "../../client/uri-template.ts";
import { usage } from "../../failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { folderOf } from "../../protocol/skills.ts";
import { assign, type Assignment } from "../../schema/coerce.ts";
import { describeViolations, validateTyped } from "../../schema/validate.ts";
import { argumentAdvice } from "./argument-advice.ts";

export async function expandTemplate(
  template: string,
  given: Assignment[],
  whole?: JsonObject,
): Promise<string> {
  const schema = templateSchema(template);
  const values = assign(schema, given, whole);
  const violations = await validateTyped(schema, values);
  if (violations.length > 0) {
    throw usage(
      `Bad values for ${template}: ${describeViolations(violations)}.`,
      argumentAdvice(template, schema, violations),
    );
  }
  const { parseTemplate } = await import("url-template");
  // Without a prototype, a variable called "constructor" has no value unless it is given one.
  return parseTemplate(template).expand(Object.assign(Object.create(null), values));
}

/** `written` is the name of a skill, perhaps with the path of one of its files after it. */
async function skillUri(
  session: Session,
  written: string,
  options?: RequestOptions,
): Promise<string | undefined> {
  const [name, ...path] = written.split("/");
  const named = (await session.list("skills", options)).filter((skill) =>
    ownNameOf(skill) === name
  );
  if (named.length > 1) {
    throw usage(
      `Several skills are called ${name}.`,
      `Give one of: ${named.map(({ uri }) => uri).join(", ")}`,
    );
  }
  const [skill] = named;
  return skill &&
    (path.length > 0 ? folderOf(skill) + path.map(encodeURIComponent).join("/") : skill.uri);
}

/** `written` is a URI, a template, or the name of one of the server's templates or skills. */
export async function resourceUri(
  session: Session,
  written: string,
  given: Assignment[] = [],
  options?: RequestOptions,
): Promise<string> {
  const [hasVariables, hasValues] = [written.search(EXPRESSION) >= 0, given.length > 0];
  if (hasVariables && hasValues) return await expandTemplate(written, given);
  if (!hasVariables && !hasValues) {
    return !written.includes(":") && await skillUri(session, written, options) || written;
  }
  const listed = (await session.list("resourceTemplates", options))
    .find(({ uriTemplate, name }) => uriTemplate === written || name === written);
  if (listed) return await expandTemplate(listed.uriTemplate, given);
  // A URI may have braces of its own.
  if (!hasValues) return written;
  throw usage(
    `${written} is not a URI template, so it takes no values.`,
    "mcplab inspect --kind resources lists the templates.",
  );
}
