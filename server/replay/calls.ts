/** Finds the recorded outcome of a request, or the nearest request that has one. */
import { canonicalJson, type JsonObject } from "../../protocol/json.ts";
import { ErrorCode, type RpcError } from "../../protocol/jsonrpc.ts";
import type { InputRequest, TracedRequest } from "../../trace/requests.ts";
import { fitsRedacted } from "../../trace/redacted-match.ts";
import { REDACTED, Secrets } from "../../trace/secrets.ts";
import { withNumbers } from "./redacted-numbers.ts";

export type RecordedReply = Pick<TracedRequest, "result" | "error" | "task">;
/** The client's result for a question, or null where it gave an error. */
export type Answer = JsonObject | null;

const COMPARED_LENGTH = 1000;
const SHOWN_LENGTH = 2000;

/** The recorded calls that are the same as far as some number of answers. */
interface Branch {
  requests: TracedRequest[];
  /** None before this one is still to be played. */
  next: number;
  isUniform?: boolean;
}

function comparedParams(params: JsonObject): JsonObject {
  const { _meta, inputResponses: _responses, requestState: _state, task: _task, ...rest } = params;
  return { ...rest, arguments: rest.arguments ?? {} };
}

function withoutMeta(answer: Answer | undefined): Answer {
  // Of a sampled reply, what was said counts, and not who said it.
  const { _meta, model: _model, stopReason: _reason, ...rest } = answer ?? {};
  return answer ? rest : null;
}

function describe(method: string, params: JsonObject, answers: Answer[]): string {
  const { name, uri, arguments: args, ...rest } = comparedParams(params);
  const values = [args, rest].map(canonicalJson)
    .filter((text, index) => text !== "{}" || index === 0 && name !== undefined);
  const answered = answers.length > 0 ? [`answered with ${canonicalJson(answers)}`] : [];
  const text = [method, name, uri, ...values, ...answered].filter(Boolean).join(" ");
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
}

function answersOf({ questions }: TracedRequest): Answer[] {
  return questions.map(({ answer }) => withoutMeta(answer));
}

function pairAt(text: string, at: number): number {
  return text.charCodeAt(at) << 16 | text.charCodeAt(at + 1);
}

/** Rates texts from 0 to 1, by the pairs of letters that they share with `wanted`. */
function likenessTo(wanted: string): (text: string) => number {
  const length = Math.min(wanted.length, COMPARED_LENGTH);
  const pairs = new Set(Array.from({ length }, (_, at) => pairAt(wanted, at)));
  return (text) => {
    const end = Math.min(text.length, COMPARED_LENGTH);
    let shared = 0;
    for (let at = 0; at < end; at++) if (pairs.has(pairAt(text, at))) shared++;
    return shared / Math.max(length, end);
  };
}

function notRecorded(message: string): { error: RpcError } {
  return { error: { code: ErrorCode.invalidParams, message } };
}

export class RecordedCalls {
  /** The time, in the recording, of the latest call that has been played. */
  position = -Infinity;
  readonly #branches = new Map<string, Branch>();
  readonly #played = new Set<TracedRequest>();
  readonly #secrets = new Secrets();
  /** The branches in whose request something is redacted, each with that request. */
  readonly #redacted = new Map<Branch, unknown>();
  readonly #warn: (text: string) => void;
  readonly #outputSchemas: Map<unknown, unknown>;

  /** `outputSchemas` are by tool. `warn` hears of each reply that depends on a redacted value. */
  constructor(
    requests: TracedRequest[],
    outputSchemas: Map<unknown, unknown>,
    warn: (text: string) => void,
  ) {
    this.#outputSchemas = outputSchemas;
    this.#warn = warn;
    for (const traced of requests) {
      const { method, params } = traced;
      const answers = answersOf(traced);
      for (let count = 0; count <= answers.length; count++) {
        const request = [method, comparedParams(params), answers.slice(0, count)];
        const key = canonicalJson(request);
        const branch = this.#branches.getOrInsert(key, { requests: [], next: 0 });
        branch.requests.push(traced);
        if (key.includes(REDACTED)) this.#redacted.set(branch, request);
      }
    }
  }

  /** Gives the outcome, or the question that the server asked next. `miss` marks a call unknown. */
  play(
    method: string,
    params: JsonObject,
    given: Answer[],
  ): RecordedReply & { question?: InputRequest; miss?: true } {
    const request = [comparedParams(params), given.map(withoutMeta)] as const;
    const [redacted, answers] = this.#secrets.redactValue(request);
    const branch = this.#branches.get(canonicalJson([method, ...request])) ??
      this.#branches.get(canonicalJson([method, redacted, answers])) ??
      this.#redacted.entries().find(([, recorded]) => fitsRedacted(recorded, [method, ...request]))
        ?.[0];
    if (!branch) return { ...this.#miss(method, redacted, answers), miss: true };
    const { requests } = branch;
    while (this.#played.has(requests[branch.next]!)) branch.next++;
    const traced = requests[branch.next] ?? requests.at(-1)!;
    const question = traced.questions[given.length];
    if (question) return { question };
    if (branch.next === requests.length && !this.#isUniform(branch)) {
      const what = describe(method, redacted, answers);
      const message =
        `${what} was recorded ${requests.length} times, with different results, and all have been played.`;
      return { ...notRecorded(message), miss: true };
    }
    if (!this.#played.has(traced)) this.#allowForRedaction(branch, traced);
    this.#played.add(traced);
    this.position = Math.max(this.position, traced.at);
    return traced;
  }

  #allowForRedaction(branch: Branch, traced: TracedRequest): void {
    const { method, params, result, error } = traced;
    const what = [method, params.name ?? params.uri].filter(Boolean).join(" ");
    if (this.#redacted.has(branch)) {
      this.#warn(
        `The recorded ${what} has ${REDACTED} in its request, and any value matches there. Its reply may be for another value.`,
      );
    }
    if (JSON.stringify(result ?? error ?? null).includes(REDACTED)) {
      this.#warn(`The recorded reply to ${what} has ${REDACTED} in place of a secret.`);
      if (result) traced.result = withNumbers(result, this.#outputSchemas.get(params.name));
    }
  }

  #isUniform(branch: Branch): boolean {
    const outcomeOf = ({ result, error }: TracedRequest): string =>
      canonicalJson([{ ...result, _meta: undefined }, error]);
    return branch.isUniform ??= new Set(branch.requests.map(outcomeOf)).size === 1;
  }

  #miss(method: string, params: JsonObject, answers: Answer[]): RecordedReply {
    const likeness = likenessTo(canonicalJson([method, params, answers]));
    let nearest: TracedRequest | undefined;
    let best = -1;
    for (const [key, { requests: [traced] }] of this.#branches) {
      if (traced!.method !== method) continue;
      const rating = Number(traced!.params.name === params.name) + likeness(key);
      if (rating > best) [nearest, best] = [traced, rating];
    }
    const start = `The recording has no ${describe(method, params, answers)}.`;
    if (nearest) {
      const text = describe(method, nearest.params, answersOf(nearest));
      return notRecorded(`${start} The nearest is ${text}.`);
    }
    const { error } = notRecorded(`${start} It has no ${method} at all.`);
    return {
      error: method === "tools/call" ? error : { ...error, code: ErrorCode.methodNotFound },
    };
  }
}
