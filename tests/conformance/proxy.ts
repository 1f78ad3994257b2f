/** `deno task conformance:proxy`: the official suite through `proxy`, before `serve everything`. */
import { listen, MCPLAB } from "../support/process.ts";
import { type Also, serverConforms } from "./suite.ts";

await using server = await listen(["serve", "everything", "--quiet"]);
const targets = {
  "an HTTP server": ["--url", server.url],
  "a stdio server": ["--", ...MCPLAB, "serve", "everything", "--stdio", "--quiet"],
};
for (const [name, target] of Object.entries(targets)) {
  console.log(`Before ${name}:`);
  await using proxy = await listen(["proxy", "--record", "run.jsonl", ...target]);
  // A stdio server has no event stream that it could close.
  const applies: Also = ({ scenario }) =>
    target[0] === "--url" || scenario !== "server-sse-polling";
  if (await serverConforms(proxy.url, applies)) continue;
  console.log(`The proxy's log:\n${proxy.seen.stderr}`);
  Deno.exitCode = 1;
}
