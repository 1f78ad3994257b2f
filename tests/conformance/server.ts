/** `deno task conformance:server`: the official suite against `serve everything`. */
import { listen } from "../support/process.ts";
import { runSkills, serverConforms } from "./suite.ts";

await using server = await listen(["serve", "everything", "--quiet"]);
const verdicts = [
  await serverConforms(server.url),
  await runSkills("server", ["--url", server.url]),
];
if (verdicts.includes(false)) {
  console.log(`The server's log:\n${server.seen.stderr}`);
  Deno.exitCode = 1;
}
