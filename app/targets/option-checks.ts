import { usage } from "../../failure.ts";
import { isRemote, type Target } from "../../transport/target.ts";
import { isUsed, needsCommand, type ServerSpec } from "./server-spec.ts";

/** An option that none of the servers can use is a mistake. */
export function checkOptions(specs: ServerSpec[], targets: Target[]): void {
  const has = (key: "headers" | "env" | "cwd" | "oauth" | "tls"): boolean =>
    specs.some((spec) => isUsed(spec[key]));
  if (
    targets.every(({ kind }) => kind === "session") &&
    (["headers", "env", "cwd", "oauth", "tls"] as const).some(has)
  ) {
    throw usage(
      "A session keeps the headers, variables and credentials that it was opened with.",
      "Give them to mcplab session open, and leave them out here.",
    );
  }
  const remote = targets.filter(isRemote);
  if (remote.length === 0 && has("headers")) {
    throw usage(
      "-H is for a server at a URL.",
      "Add --url, or pass a variable to a command with -e.",
    );
  }
  if (remote.length === 0 && has("tls")) {
    throw usage(
      "--cacert, --cert and --key are for a server at a URL.",
      "Add --url, or leave them out.",
    );
  }
  if ((has("env") || has("cwd")) && !targets.some(({ kind }) => kind === "stdio")) {
    throw needsCommand();
  }
  // A client's secret is for one server, and must not reach the others.
  const count =
    targets.filter((target, index) =>
      "oauth" in target && target.oauth && isUsed(specs[index]!.oauth)
    ).length;
  if (count === 1 || !has("oauth")) return;
  throw count === 0
    ? usage(
      "The OAuth flags are for a server at a URL that is sent no Authorization header.",
      "Leave them out, or give --url without that header.",
    )
    : usage(
      "It is not clear which server the OAuth flags are for.",
      "Run mcplab login for each server first, and leave the flags out here.",
    );
}
