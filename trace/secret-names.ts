/** What the name of a field, variable, flag, header or parameter says of its value. */

/**
 * - `credential`: any value is a secret, as under `password` or `GITHUB_TOKEN`.
 * - `token`: a secret, unless it is as short as a tokenizer's token or a currency's symbol.
 * - `possible`: a secret if the user gave it to reach a server, or if it looks like one.
 * - `public`: no secret even if it looks random, as under `commit` or `nextPageToken`.
 */
type NameKind = "credential" | "token" | "possible" | "public" | "neutral";

/** These are matched against a name in lower case, with `_` between its words. */
const CREDENTIAL =
  /(?:pass_?(?:word|wd|phrase|code)|secret|(?:api|private|secret|access|license|encryption|signing|master|account|subscription)_?key|(?:access|refresh|auth|api|bearer|session|subject)_?token|(?:^|_)(?:id_token|code_verifier|client_assertion)|^(?:proxy_|http_)?authorization|_pwd|(?:db|smtp|mail|user|admin|auth|require|ssh)_?pass)$/;
const SECRET_WORD =
  /pass_?(?:word|wd|phrase)|(?:secret|token|credential|cookie|apikey)s?(?:_|$)|(?:^|_)(?:(?:app|auth)?keys?|o?auth|authorization|bearer|pass|pwd|pw|pin|pat|sig|signature|assertion|jwt|dpop)(?:_|$)/;
const OTHER_TOKEN =
  /(?:^|_)(?:next|prev|previous|page|paging|pagination|continuation|continue|cursor|progress|sync|delta|resume|resumption|start|starting|scroll|skip|change|cancellation|idempotency|eos|bos|pad|unk|sep|stop|first|last|per|max|design)_?(?:page_?)?token$/;
const OTHER_KEY =
  /(?:^|_)(?:public|project|issue|space|sort|partition|primary|foreign|cache|idempotency|object|s3|row|routing|group|item|parent)_key$/;
const PUBLIC_ENDING =
  /(?:^|_)(?:ids?|uuid|sha|sha256|commit|rev|revision|ref|hash|digest|checksum|branch|tag|version|model|deployment|image|name|user|username|region|bucket|host|port|tenant|project|workspace|org|database|file|path|dir|root|ttl|timeout|mode|type|method|format|transport|toolsets|features|locale|lang|level|scopes?|count|limit|length|budget|usage|policy|provider|enabled|required|at|in|(?:max|min|num|total|input|output|prompt|completion|remaining|limit|reset)_tokens)$/;
const ADDRESS_ENDING = /(?:^|_)(?:url|uri|endpoint)$/;
const MAX_NAME_LENGTH = 80;
const MAX_REMEMBERED = 4096;

const kinds = new Map<string, NameKind>();

function classify(name: string): NameKind {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase()
    .replace(/[^a-z\d]+/g, "_").replace(/^_|_$/g, "");
  if (/^(?:has|is|use|needs|requires?)_/.test(words)) return "public";
  if (CREDENTIAL.test(words)) return "credential";
  if (OTHER_TOKEN.test(words) || OTHER_KEY.test(words) || PUBLIC_ENDING.test(words)) {
    return "public";
  }
  if (words.endsWith("token")) return /^[A-Z\d_]+$/.test(name) ? "credential" : "token";
  return SECRET_WORD.test(words) && !ADDRESS_ENDING.test(words) ? "possible" : "neutral";
}

export function kindOfName(name: string): NameKind {
  if (name.length > MAX_NAME_LENGTH) return "neutral";
  if (kinds.size >= MAX_REMEMBERED) kinds.clear();
  return kinds.getOrInsertComputed(name, classify);
}

export function suggestsSecret(name: string): boolean {
  const kind = kindOfName(name);
  return kind !== "public" && kind !== "neutral";
}
