/** Puts the name of a variable in the place of each secret of a server. */
import {
  secretsInCommand,
  secretsInHeader,
  secretsInUrl,
  secretsInValue,
} from "../../trace/given-secrets.ts";
import { kindOfName } from "../../trace/secret-names.ts";
import { SCHEME, type Span } from "../../trace/secret-places.ts";
import { isOrdinary } from "../../trace/secret-shapes.ts";
import type { Variables } from "./entry.ts";
import type { Launch } from "./launch.ts";
import { variableName } from "./variables.ts";

/** The redactor takes this form for a reference, and no host has it. */
export const STAND_IN = /\$\{stand_in:(\w+)\}/g;

export function standIn(variable: string): string {
  return `\${stand_in:${variable.replace(/\W/g, "_")}}`;
}

/** The variable of the first stand-in. */
export function variableIn(text: string): string | undefined {
  return text.matchAll(STAND_IN).next().value?.[1];
}

/** In order, with none that overlaps another or cuts a stand-in. */
function secretSpans(text: string, found: Span[]): Span[] {
  const standIns = [...text.matchAll(STAND_IN)].map(({ 0: all, index }) => ({
    start: index,
    end: index + all.length,
  }));
  const secrets = found.filter(({ start, end }) =>
    !standIns.some((one) => one.start <= start && end <= one.end)
  );
  const cut = standIns.filter((one) =>
    secrets.some(({ start, end }) => start < one.end && one.start < end)
  );
  const merged: Span[] = [];
  for (const { start, end } of [...secrets, ...cut].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

export interface WithStandIns {
  server: Launch;
  /** From each variable that is new to the place of the secret that it must hold. */
  variables: Variables;
}

/** A secret that `shell` holds gets the name that it has there. */
export function withStandIns(
  name: string,
  launch: Launch,
  shell: ReadonlyMap<string, string>,
): WithStandIns {
  const variables: Variables = {};
  const names = new Map<string, string>();
  const nameOf = (secret: string, wanted: string, place: string): string =>
    names.getOrInsertComputed(secret, () => {
      const known = !isOrdinary(secret) && [...shell].find(([, value]) => value === secret);
      if (known) return known[0];
      const base = variableName(`${name}_${wanted}`).replace(/_+/g, "_").replace(/^(?=\d)/, "_");
      let variable = base;
      for (let count = 2; variable in variables || shell.has(variable); count++) {
        variable = `${base}_${count}`;
      }
      variables[variable] = place;
      return variable;
    });
  const hide = (text: string, found: Span[], wanted: string, place: string): string => {
    // A secret that is known from one place may stand unmarked in another.
    const repeated = [...names.keys()].filter((secret) => !isOrdinary(secret)).flatMap((secret) =>
      [...text.matchAll(new RegExp(RegExp.escape(secret), "g"))].map(({ index }) => ({
        start: index,
        end: index + secret.length,
      }))
    );
    return secretSpans(text, [...found, ...repeated]).reduceRight(
      (rest, { start, end }) =>
        rest.slice(0, start) + standIn(nameOf(text.slice(start, end), wanted, place)) +
        rest.slice(end),
      text,
    );
  };
  const mapValues = (
    values: Variables,
    change: (key: string, value: string) => string,
  ): Variables =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(key, value)]));

  if ("url" in launch) {
    const headers = mapValues(
      launch.headers,
      (key, value) =>
        hide(
          value,
          (kindOfName(key) === "public" ? secretsInValue : secretsInHeader)(key, value),
          SCHEME.test(value) ? "token" : key.replace(/^x-/i, ""),
          `the ${key} header`,
        ),
    );
    const secret = launch.oauth?.clientSecret;
    const oauth = secret
      ? {
        ...launch.oauth,
        clientSecret: hide(
          secret,
          [{ start: 0, end: secret.length }],
          "client_secret",
          "the OAuth client",
        ),
      }
      : launch.oauth;
    const url = hide(launch.url, secretsInUrl(launch.url), "key", "the URL");
    return { server: { ...launch, url, headers, oauth }, variables };
  }
  const env = mapValues(launch.env, (key, value) => {
    if (secretSpans(value, secretsInValue(key, value)).length === 0) return value;
    names.set(value, key);
    if (shell.get(key) !== value) variables[key] = `the server's ${key}`;
    return standIn(key);
  });
  const command = secretsInCommand(launch.command).map((found, index) => {
    const word = launch.command[index]!;
    const [, flag] = /^-*([\w-]+)=(?!=*$)/.exec(word) ??
      /^--([\w-]+)$/.exec(launch.command[index - 1] ?? "") ?? [];
    const isPlain = flag !== undefined && secretsInValue("", flag).length === 0;
    return hide(word, found, isPlain ? flag : "secret", `argument ${index}`);
  });
  const again = mapValues(env, (key, value) => hide(value, [], key, `the server's ${key}`));
  return { server: { ...launch, command, env: again }, variables };
}
