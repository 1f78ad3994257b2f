/** What earlier calls of the conversation can give to a follow-up question. */
import type { JsonObject } from "../../protocol/json.ts";
import type { Parameter } from "./parameters.ts";
import { type Candidate, candidatesIn, echoedBy, narrowed, placeIn, singledOut } from "./pick.ts";
import type { Question } from "./question.ts";
import { type Reading, readResult } from "./results.ts";
import type { Tool } from "./tools.ts";
import { best } from "./words.ts";

export interface Exchange {
  tool: Tool;
  sent: JsonObject;
  reading: Reading;
}

export interface Recollection {
  /** More than one is a tie. */
  candidates: Candidate[];
  /** The words of the question that point at them. */
  echoed: string[];
}

export const REMEMBERED_CALLS = 8;

/** The newest exchange that offers a value, unless the question describes that of an older one. */
export function recall(
  exchanges: readonly Exchange[],
  parameter: Parameter,
  question: Question,
): Recollection | undefined {
  if (["text", "query", "boolean", "json"].includes(parameter.kind)) return undefined;
  const offers = exchanges.slice(-REMEMBERED_CALLS).reverse().flatMap(({ tool, sent, reading }) => {
    const given = reading.denies
      ? []
      : candidatesIn(readResult(JSON.stringify(sent)), parameter, tool.nouns);
    const returned = candidatesIn(reading, parameter, tool.nouns);
    return [given, returned].filter((all) => all.length > Math.max(0, placeIn(question))).map(
      (all) => {
        const candidates = narrowed(all, question);
        const isPlaced = all.length > 1 && singledOut(all, question) !== undefined;
        const echoed = echoedBy(candidates[0]!.row, question);
        return {
          candidates,
          echoed,
          score: (isPlaced ? 9 : 0) + (all.length > 1 ? echoed.length : echoed.length / 2),
        };
      },
    );
  });
  return best(offers, ({ score }) => Math.floor(score));
}
