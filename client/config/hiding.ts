/** Finds the secrets that people write into an entry, so that it can be shown. */
import { learnSecrets } from "../../trace/command-secrets.ts";
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import type { Entry, Variables } from "./entry.ts";
import { REFERENCE } from "./variables.ts";

/** A reference says where a secret comes from, not what it is. */
function holdsOnlyReferences(value: string): boolean {
  return value.includes("${") &&
    /^(?:(?:Bearer|Basic|Token) )?$/i.test(value.replace(REFERENCE, "")) &&
    !value.includes(":-");
}

class LiteralSecrets extends Secrets {
  override add(value: string): void {
    if (!holdsOnlyReferences(value)) super.add(value);
  }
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
  const secrets = new LiteralSecrets();
  const hide = (word: string): string =>
    secrets.redactText(
      word.replace(/([?&#][\w.-]+=)([^&#\s"']+)/g, (_, name, value) => name + hideValue(value)),
    );
  if (entry.transport !== "stdio") {
    learnSecrets([entry.url], secrets);
    const oauth = entry.oauth?.clientSecret
      ? { ...entry.oauth, clientSecret: hideValue(entry.oauth.clientSecret) }
      : entry.oauth;
    return { ...entry, url: hide(entry.url), headers: hideValues(entry.headers), oauth };
  }
  learnSecrets([entry.command, ...entry.args], secrets);
  for (const [name, value] of Object.entries(entry.env)) secrets.addNamed(name, value);
  const args = entry.args.map((word, index) =>
    // Docker's way to give a variable.
    /^(?:-e|--env)$/.test(entry.args[index - 1] ?? "")
      ? word.replace(/(?<==).*/s, hideValue)
      : hide(word)
  );
  return { ...entry, command: hide(entry.command), args, env: hideValues(entry.env) };
}
