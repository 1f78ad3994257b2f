import { isObject } from "../../protocol/json.ts";
import { filesOf, fingerprintOf } from "../../protocol/skills.ts";
import type { TracedRequest } from "../../trace/requests.ts";
import { REDACTED } from "../../trace/secrets.ts";

/** A skill's file that had a secret in it is replayed without, so its entry gets the digest of that text. */
export async function fitSkillsToRedaction(requests: TracedRequest[]): Promise<void> {
  const files = requests.filter(({ method }) => method.startsWith("skills/"))
    .flatMap(({ result }) => result?.skills ?? result?.skill).filter(isObject).flatMap(filesOf);
  const byUri = Map.groupBy(files, ({ uri }) => uri);
  for (const { method, params, result } of requests) {
    const [content] = method === "resources/read" && Array.isArray(result?.contents)
      ? result.contents
      : [];
    const text = isObject(content) && content.text;
    if (!byUri.has(params.uri) || typeof text !== "string" || !text.includes(REDACTED)) continue;
    const fingerprint = await fingerprintOf(new TextEncoder().encode(text));
    for (const file of byUri.get(params.uri)!) Object.assign(file, fingerprint);
  }
}
