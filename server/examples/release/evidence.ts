/** Reads the test record that CI wrote, and says what keeps it from vouching for a commit. */
import { messageOf } from "../../../failure.ts";
import { isObject, parseJson } from "../../../protocol/json.ts";
import { readTextFile } from "../../../system/text-file.ts";

export interface Evidence {
  commit: string;
  outcome: string;
  time: string;
}

export interface Verdict {
  evidence?: Evidence;
  reasons: string[];
}

const MAX_EVIDENCE_BYTES = 16 * 1024 * 1024;
const PASSING = /^(pass|passed|passing|success|succeeded|successful)$/i;

function readEvidence(path: string): Evidence {
  const stat = Deno.statSync(path);
  if (!stat.isFile || stat.size > MAX_EVIDENCE_BYTES) {
    throw new Error(`it is not a file of at most ${MAX_EVIDENCE_BYTES / 2 ** 20} MB`);
  }
  const record = parseJson(readTextFile(path));
  if (!isObject(record)) throw new Error("it is not a JSON object");
  const field = (name: string): string => {
    const [entry, other] = Object.entries(record).filter(([key]) => key.toLowerCase() === name);
    const value = ["string", "number"].includes(typeof entry?.[1]) && String(entry?.[1]).trim();
    if (!value || other) throw new Error(`it needs one "${name}", as text`);
    return value.slice(0, 100);
  };
  const [commit, outcome, time] = [field("commit").toLowerCase(), field("outcome"), field("time")];
  if (!/^\d{4}-\d\d-\d\d|^\d{10}/.test(time) || Number.isNaN(Number(time) || Date.parse(time))) {
    throw new Error(`its time "${time}" is neither ISO 8601 nor Unix time`);
  }
  return { commit, outcome, time };
}

/** Read at each call, as CI replaces the file while the server runs. */
export function judgeEvidence(path: string, commit: string): Verdict {
  let evidence: Evidence;
  try {
    evidence = readEvidence(path);
  } catch (error) {
    const reason = error instanceof Deno.errors.NotFound
      ? "The test evidence is missing: CI has written no record."
      : error instanceof SyntaxError
      // The parser's message would quote the file to the caller.
      ? "The test evidence is unusable: it is not valid JSON."
      : `The test evidence is unusable: ${messageOf(error).replace(/\.$/, "")}.`;
    return { reasons: [reason] };
  }
  const reasons: string[] = [];
  if (evidence.commit !== commit) {
    reasons.push(
      commit.startsWith(evidence.commit)
        ? `The test evidence abbreviates its commit to ${evidence.commit}: it needs the full hash.`
        : `The test evidence is stale: it is for commit ${evidence.commit}, not ${commit}.`,
    );
  }
  if (!PASSING.test(evidence.outcome)) {
    reasons.push(`The tests did not pass: the recorded outcome is "${evidence.outcome}".`);
  }
  return { evidence, reasons };
}
