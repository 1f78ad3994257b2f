export type Step = string | number;

export const ROOT_PATH = "$";

/** One step further, in the notation of JSONPath (RFC 9535): `$.rows[0]["first name"]`. */
export function pathTo(path: string, step: Step): string {
  const isName = typeof step === "string" && /^[a-z_]\w*$/i.test(step);
  return isName ? `${path}.${step}` : `${path}[${JSON.stringify(step)}]`;
}
