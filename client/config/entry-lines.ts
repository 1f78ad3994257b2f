import type { Entry, Variables } from "./entry.ts";

function pairs(values: Variables = {}, separator: string): string[] {
  return Object.entries(values).map(([name, value]) => name + separator + value);
}

/** The command or URL, and then one line for each setting. */
export function entryLines(entry: Entry): string[] {
  if (entry.transport !== "stdio") {
    return [
      entry.url,
      ...pairs(entry.headers, ": "),
      ...pairs(entry.envHeaders, ": $"),
      ...entry.bearerVariable ? [`Authorization: Bearer $${entry.bearerVariable}`] : [],
      ...entry.oauth?.clientId ? [`OAuth client ${entry.oauth.clientId}`] : [],
    ];
  }
  return [
    [entry.command, ...entry.args].map((word) => /\s|^$/.test(word) ? `'${word}'` : word).join(" "),
    ...pairs(entry.env, "="),
    ...entry.envVars?.map((name) => `${name}=$${name}`) ?? [],
    ...entry.envFile ? [`variables from ${entry.envFile}`] : [],
    ...entry.cwd ? [`in ${entry.cwd}`] : [],
  ];
}
