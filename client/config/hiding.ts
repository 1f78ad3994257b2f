/** An entry as `servers` shows it. */
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import type { Entry, Variables } from "./entry.ts";
import { REFERENCE } from "./variables.ts";

/** A reference says where a secret comes from, not what it is. */
function holdsOnlyReferences(value: string): boolean {
  return value.includes("${") &&
    /^(?:(?:Bearer|Basic|Token) )?$/i.test(value.replace(REFERENCE, "")) &&
    !value.includes(":-");
}

function hideValue(value: string): string {
  const bare = value.replace(/(\$\{[\w:]+):-[^{}]*\}/g, "$1}");
  if (value === "" || holdsOnlyReferences(value)) return value;
  return holdsOnlyReferences(bare) ? value.replace(/:-[^{}]+\}/g, `:-${REDACTED}}`) : REDACTED;
}

function hideValues(values: Variables): Variables {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, hideValue(value)]),
  );
}

/** Any variable, header or query parameter may be a secret, so none shows its value. */
export function withoutSecrets(entry: Entry): Entry {
  const secrets = new Secrets();
  const hideQuery = (word: string): string =>
    word.replace(/([?&#][\w.-]+=)([^&#\s"']+)/g, (_, name, value) => name + hideValue(value));
  if (entry.transport !== "stdio") {
    const url = hideQuery(secrets.redactUrl(entry.url));
    const oauth = entry.oauth?.clientSecret
      ? { ...entry.oauth, clientSecret: hideValue(entry.oauth.clientSecret) }
      : entry.oauth;
    return { ...entry, url, headers: hideValues(entry.headers), oauth };
  }
  const words = [entry.command, ...entry.args];
  secrets.addCommand(words);
  for (const [name, value] of Object.entries(entry.env)) secrets.addNamed(name, value);
  const [command, ...args] = secrets.redactCommand(words).map((word, index) =>
    // Docker's way to give a variable.
    /^(?:-e|--env)$/.test(words[index - 1] ?? "")
      ? words[index]!.replace(/(?<==).*/s, hideValue)
      : hideQuery(word)
  );
  return { ...entry, command: command!, args, env: hideValues(entry.env) };
}
