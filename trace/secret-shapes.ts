/** What a value's own characters say of whether it is a secret. */

export const REDACTED = "[redacted]";

/** Keys whose issuers mark them, so that they are known anywhere. */
export const MARKED_KEY = new RegExp(
  // The check on what stands before a prefix follows it, so that the search can skip ahead.
  [
    ["sk-", String.raw`(?=[\w-]{0,40}[A-Za-z\d]{16})[\w-]{20,}`],
    ["[sr]k_(?:live|test)_", String.raw`\w{16,}`],
    ["(?:gh[opsur]|hf|npm|ntn|sbp|gsk|whsec|shpat|lin_api|dop_v1)_", String.raw`[A-Za-z\d]{30,}`],
    ["(?:github_pat_|glpat-|xox[abeprs]-|xapp-|GOCSPX-|pypi-AgE|ATATT3)", String.raw`[\w=-]{20,}`],
    ["A[KS]IA", String.raw`[A-Z\d]{16}\b`],
    ["AIza", String.raw`[\w-]{35}(?![\w+/-])`],
    [String.raw`ya29\.`, String.raw`[\w.-]{20,}`],
    [String.raw`SG\.`, String.raw`[\w-]{22}\.[\w-]{43}`],
    ["eyJ", String.raw`[\w-]{10,}\.eyJ[\w-]{6,}\.[\w-]{10,}`],
  ].map(([prefix, rest]) => String.raw`${prefix}(?<![\w-](?<!\\[nrt])${prefix})${rest}`).join("|"),
  "g",
);

const KEY_PREFIX = /^(?:[sprx]k[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|sbp_|hf_|ntn_)/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const COMMIT = /^[\da-f]{40}$/;
const TIMESTAMP = /^\d{8}T\d{4,9}Z?$/;
/** Where random text changes between letters and digits, or between cases with no word to follow. */
const CHANGE = /\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))/g;

function changesIn(text: string): number {
  return text.match(CHANGE)?.length ?? 0;
}

function mixes(run: string): boolean {
  return /\d\D*\d/.test(run) && /[a-z]/i.test(run) && !TIMESTAMP.test(run);
}

/** Too many changes for any name, whatever punctuation lies between them. */
export function looksRandom(text: string): boolean {
  return text.length >= 16 && changesIn(text) >= Math.max(6, text.length / 4);
}

/** Unlike the name of a package or a model, a key has a long stretch that is no word. */
export function looksLikeKey(text: string): boolean {
  return KEY_PREFIX.test(text) || UUID.test(text) || looksRandom(text) ||
    text.split(/[^a-z\d]/i).some((run) =>
      run.length >= 12 && (mixes(run) || changesIn(run) >= 4 || /[b-df-hj-np-tv-xz]{7}/.test(run))
    );
}

/** Enough for a value whose name already hints at a secret: `hunter22`, but not `PROJ-1`. */
export function looksOpaque(text: string): boolean {
  return looksLikeKey(text) || text.split(/[^a-z\d]/i).some((run) => run.length >= 8 && mixes(run));
}

/** Some keys have these forms, but most values that have them are identifiers. */
export function looksLikeIdentifier(text: string): boolean {
  return UUID.test(text) || COMMIT.test(text);
}

/** A word or a small number, which also occurs in ordinary data. */
export function isOrdinary(text: string): boolean {
  return /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|\d{1,7})$/.test(text) && !/[^aeiouy\d]{5}/i.test(text);
}

export function isFilePath(text: string): boolean {
  return /^(?:[.~]*[/\\]|[a-z]:[/\\])\S*$/i.test(text) &&
    !/^\/[\w+/]*(?:\+[\w+/]*|=)=?$/.test(text);
}

/** It says where a secret comes from, not what it is. */
export function isReference(text: string): boolean {
  return text === REDACTED || /^\$[A-Z_]+$/.test(text) ||
    /^(?:\$\{[^{}]+\})+$/.test(text) && !text.includes(":-");
}

/** What documentation, templates and other redactors write in a secret's place. */
export function isPlaceholder(text: string): boolean {
  return isReference(text) ||
    /^(?:|string|true|false|null|none|undefined|[*•.…x]+|<[^<>]*>|\{\{?[\w. ]+\}\}?|%s|your[_ -][a-z_ -]+)$/i
      .test(text);
}
