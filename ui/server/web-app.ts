/** The page's files, and its API under /api/. */
import { Hono } from "hono";
import type { PageFiles } from "../build-page.ts";
import { Failure } from "../../failure.ts";
import { tryParseJson } from "../../protocol/json.ts";
import { Deadlines } from "../../server/deadlines.ts";
import { readBody } from "../../server/http/body.ts";
import type { Action } from "./action.ts";
import type { Context } from "./context.ts";
import { ownOriginOnly, pageHeaders, refusal, requireSecret } from "./guards.ts";

export const MAX_REQUEST_MB = 64;
const BODY_SECONDS = 30;

const ICON =
  `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='4' fill='%231d5bd6'/><path d='M4 11V6h8v5M8 6v5' fill='none' stroke='white' stroke-width='1.6'/></svg>`;

/** It names what `main.js` imports, so that the browser fetches all of that at once. */
function indexPage(script: string): string {
  const preloads = [...script.matchAll(/\b(?:import|from)"\.(\/[\w-]+\.js)"/g)]
    .map(([, path]) => `<link rel="modulepreload" href="${path}">\n`);
  return `<!doctype html><html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcplab</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="/main.css">
<script type="module" src="/main.js"></script>
${preloads.join("")}<body><noscript>The workbench needs JavaScript.</noscript></body>
</html>
`;
}

export interface WebAppOptions {
  files: Promise<PageFiles>;
  actions: Record<string, Action>;
  secret: string;
  /** Can be exchanged for the secret, once. */
  ticket: string;
  /** Gives the origin on which apps run. */
  sandboxOrigin?(): string;
}

export function webApp(
  context: Context,
  { files, actions, secret, ticket, sandboxOrigin }: WebAppOptions,
): Hono {
  const { store, workspace } = context;
  const deadlines = new Deadlines(BODY_SECONDS);
  const asJson = (value: unknown): string => workspace.trace.secrets.jsonWithoutGiven(value);
  const json = (value: unknown, status = 200): Response =>
    new Response(asJson(value), { status, headers: { "content-type": "application/json" } });
  let isTicketUsed = false;

  async function* stateLines(signal: AbortSignal): AsyncGenerator<Uint8Array> {
    for await (const changes of store.follow(AbortSignal.any([signal, workspace.signal]))) {
      yield new TextEncoder().encode(`${asJson(changes)}\n`);
    }
  }

  return new Hono()
    .use(pageHeaders(sandboxOrigin), ownOriginOnly)
    .post("/ticket", requireSecret(ticket), () => {
      if (isTicketUsed) {
        return refusal(
          401,
          "This address has been used.",
          "Open the address that mcplab ui printed.",
        );
      }
      isTicketUsed = true;
      return Response.json({ value: secret });
    })
    .use("/api/*", requireSecret(secret))
    .get(
      "/api/state",
      ({ req }) =>
        new Response(ReadableStream.from(stateLines(req.raw.signal)), {
          headers: { "content-type": "application/jsonl" },
        }),
    )
    .post("/api/:name", async ({ req }) => {
      const name = req.param("name");
      if (!Object.hasOwn(actions, name)) return refusal(404, `There is no action called ${name}.`);
      const body = await readBody(req.raw, MAX_REQUEST_MB * 2 ** 20, deadlines);
      if (body === "large") {
        return refusal(413, `The request is larger than the limit of ${MAX_REQUEST_MB} MB.`);
      }
      const value = await actions[name]!.run(
        typeof body === "string" ? undefined : tryParseJson(body.text),
        req.raw.signal,
      );
      if (value instanceof Response) return value;
      return actions[name]!.isUnredacted ? Response.json({ value }) : json({ value });
    })
    .get("/", async (reply) => reply.html(indexPage((await files)["main.js"]!)))
    .get("/:file{[\\w.-]+\\.(?:js|css)}", async ({ req }) => {
      const name = req.param("file");
      const text = (await files)[name];
      if (text === undefined) return refusal(404, `There is no file called ${name}.`);
      return new Response(text, {
        headers: {
          "content-type": `text/${name.endsWith(".js") ? "javascript" : "css"}; charset=utf-8`,
        },
      });
    })
    .onError((error) =>
      json(
        { failure: context.failureData(Failure.from(error)) },
        error instanceof Failure ? 400 : 500,
      )
    );
}
