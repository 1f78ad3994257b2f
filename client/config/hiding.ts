/** An entry as `servers` shows it. */
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import type { Entry, Variables } from "./entry.ts";
import { referencesOf } from "./variables.ts";
import type { App } from "./hosts.ts";

/** A reference says where a secret comes from, not what it is. */
function holdsOnlyReferences(value: string, app: App): boolean {
  // A password may begin with a dollar sign, too.
  const rest = value.replace(referencesOf(app), (found) => /^\$\w*[a-z]/.test(found) ? found : "");
  return rest !== value && /^(?:(?:Bearer|Basic|Token) )?$/i.test(rest) && !value.includes(":-");
}

function withoutLiterals(value: string, app: App): string {
  const bare = value.replace(/(\$\{[\w:]+):-[^{}]*\}/g, "$1}");
  if (value === "" || holdsOnlyReferences(value, app)) return value;
  return holdsOnlyReferences(bare, app) ? value.replace(/:-[^{}]+\}/g, `:-${REDACTED}}`) : REDACTED;
}

/** Any variable, header or query parameter may be a secret, so none shows its value. */
export function withoutSecrets(entry: Entry, app: App = "other"): Entry {
  const hideValue = (value: string): string => withoutLiterals(value, app);
  const hideValues = (values: Variables): Variables =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, hideValue(value)]));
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
      : /^(?:-e|--env)=\w+=/.test(words[index]!)
      ? words[index]!.replace(/(?<=^[\w-]+=\w+=).*/s, hideValue)
      : hideQuery(word)
  );
  return { ...entry, command: command!, args, env: hideValues(entry.env) };
}
