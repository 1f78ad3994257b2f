import { runWithin } from "../../system/time-limit.ts";
import { type Path, StepFailure } from "./result.ts";

const MAX_SEARCH_MS = 2000;
const QUICK_STEPS = 1e8;

/** JavaScript's syntax, with flags in front as other languages write them: `(?i)word`. */
export function regexOf(written: string): RegExp {
  const [, flags = "", source = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(written)!;
  return new RegExp(source, /\\[pP]\{/.test(source) ? `${flags}u` : flags);
}

/**
 * True if the search cannot take long, which spares it the time limit: that starts a thread. Each
 * quantifier or backreference multiplies the steps by at most the text's length, unless it repeats a group.
 */
function isSurelyQuick(source: string, text: string): boolean {
  if (/\)[*+{]/.test(source)) return false;
  const count = (sign: RegExp): number => source.match(sign)?.length ?? 0;
  const ways = (text.length + 2) ** (1 + count(/[*+?{]|\\[1-9k]/g)) * 2 ** count(/\|/g);
  return source.length * ways <= QUICK_STEPS;
}

export function search(written: string, text: string, at: Path): RegExpExecArray | null {
  const regex = regexOf(written);
  if (isSurelyQuick(regex.source, text)) return regex.exec(text);
  const tooSlow = (): Error =>
    new StepFailure(at, `The regular expression took more than ${MAX_SEARCH_MS / 1000} s.`, {
      hint: "Avoid a repetition within a repetition, such as (a+)+.",
    });
  return runWithin(MAX_SEARCH_MS, () => regex.exec(text), tooSlow);
}
