/** Answers a server's sampling requests: with a fixed text, a typed one, or a model's. */
import type { Sample } from "../../client/handlers.ts";
import { parseSampling, samplingText, textResult } from "../../client/sampling.ts";
import { Failure, usage } from "../../failure.ts";
import { type JsonObject, objectsOf } from "../../protocol/json.ts";
import type { Provider } from "../../providers/provider.ts";
import { oneLine } from "../../report/text.ts";
import type { ModelOptions } from "./providers.ts";
import type { Scope } from "../scope.ts";

/** Plain JSON, so that a lasting session can keep it for its commands. */
export interface SamplingPlan {
  /** The reply to every request. Without it the user replies, or lets the model. */
  text?: string;
  model?: ModelOptions;
  /** The model replies without approval. */
  isAllowed?: boolean;
  /** The user did not ask for it, so a session that cannot offer it is no error. */
  isOptional?: boolean;
}

/** Of one connection, without a person's approval of each. Each may cost money. */
export const MAX_UNASKED_SAMPLES = 100;

export function sampleFrom(scope: Scope, server: string, plan: SamplingPlan): Sample {
  let isAllowed = plan.isAllowed === true;
  let unasked = 0;
  /** The workbench changes the plan's model. A provider that failed to load is tried again. */
  let loaded: { options?: ModelOptions; provider: Promise<Provider> } | undefined;
  return async (params, signal): Promise<JsonObject> => {
    const request = parseSampling(params);
    if (plan.text !== undefined) return textResult(plan.text);
    const [{ labelOf }, { chooseProvider, defaultProvider }, { sampleModel }] = await Promise.all([
      import("./model-choice.ts"),
      import("./providers.ts"),
      import("../../agent/sampling.ts"),
    ]);
    const given = plan.model;
    const options = given ?? {};
    const { name, host, isMock } = labelOf(scope, options);
    const model = isMock ? "the offline mock" : host ? `${name} at ${host}` : name;
    if (!isAllowed || ++unasked > MAX_UNASKED_SAMPLES) {
      const { prompts } = scope.interaction;
      if (!prompts) throw isAllowed ? tooMany(server) : unapproved(server);
      const shown = scope.trace.secrets.redactValue(request);
      const answer = await prompts.sample({ server, request: shown, model }, signal);
      if (typeof answer === "object") return textResult(answer.text);
      if (answer === "no") throw new Failure("refused", "The user declined the sampling request.");
      [isAllowed, unasked] = [answer === "always", 0];
    }
    if (!loaded || loaded.options !== given) {
      const chosen = options.provider ?? defaultProvider(scope.settings, options);
      const provider = chooseProvider(scope, options, chosen).then((load) => load());
      provider.catch(() => loaded = undefined);
      loaded = { options: given, provider };
    }
    const result = await sampleModel(await loaded.provider, request, signal);
    const said = scope.redact(objectsOf([result.content].flat()).map(samplingText).join(" "));
    scope.notice(`${server} asked for sampling, and ${model} replied: ${oneLine(said, 300)}`);
    return result;
  };
}

function unapproved(server: string): Failure {
  return usage(
    `${server} asks for sampling, and there is no terminal to approve it on.`,
    "Add --allow-sampling to let the model reply without approval, or give the reply with --sample TEXT.",
  );
}

function tooMany(server: string): Failure {
  const message =
    `${server} asks for sampling more than mcplab's limit of ${MAX_UNASKED_SAMPLES} times.`;
  return new Failure("refused", message, { hint: "On a terminal you can approve more." });
}
