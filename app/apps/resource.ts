/** Reads the `ui://` resource of an MCP App. */
import { uiMetaOf } from "../../client/apps.ts";
import type { Session } from "../../client/session.ts";
import { Failure } from "../../failure.ts";
import { APP_MIME_TYPE, APP_SCHEME } from "../../protocol/apps.ts";
import { asText, isObject, type JsonObject } from "../../protocol/json.ts";

export interface AppResource {
  html: string;
  /** Its `_meta.ui`. What the content says goes before what the listing says. */
  meta: JsonObject;
}

function broken(uri: string, why: string): Failure {
  return new Failure("protocol", `The app ${uri} cannot be shown: ${why}.`, {
    hint: "mcplab check lists the faults of a server's apps.",
  });
}

function htmlOf(uri: string, { text, blob }: JsonObject): string {
  if (typeof text === "string") return text;
  if (typeof blob !== "string") throw broken(uri, 'its content has no "text" and no "blob"');
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(blob));
  } catch {
    throw broken(uri, 'its "blob" is not base64');
  }
}

/** `listed` is the resource's entry in the catalog, which it need not have. */
export async function readApp(
  session: Session,
  uri: string,
  listed: JsonObject = {},
  signal?: AbortSignal,
): Promise<AppResource> {
  if (!uri.startsWith(APP_SCHEME)) throw broken(uri, `its URI does not begin with ${APP_SCHEME}`);
  const [content] = [(await session.readResource(uri, { signal })).contents].flat();
  if (!isObject(content)) throw broken(uri, "it has no content");
  if (content.mimeType !== APP_MIME_TYPE) {
    const type = asText(content.mimeType ?? "missing");
    throw broken(uri, `its MIME type is ${type}, not ${APP_MIME_TYPE}`);
  }
  return { html: htmlOf(uri, content), meta: { ...uiMetaOf(listed), ...uiMetaOf(content) } };
}
