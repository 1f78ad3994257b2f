/** `deno task conformance:client`: the official suite against the adapter in client.ts. */
import { ROOT } from "../support/process.ts";
import { REVISIONS, runSkills, runSuite } from "./suite.ts";

// The suite hands this to a shell, and starts every scenario at once, so they are slow to start.
// They yield the processor to the suite, whose servers would otherwise seem to ignore the probe.
const command =
  `nice -n 19 "${Deno.execPath()}" run -A --quiet "--config=${ROOT}deno.json" "${ROOT}tests/conformance/client.ts"`;
const args = ["--command", command, "--timeout", "120000"];
for (const revision of REVISIONS) {
  if (!await runSuite("client", revision, args)) Deno.exitCode = 1;
}
if (!await runSkills("client", args)) Deno.exitCode = 1;
