/** Whether sampling is offered. The code that answers it is loaded at the first request. */
import { type Handler, type Sample, samplingHandler } from "../../client/handlers.ts";
import { usage } from "../../failure.ts";
import { MODERN_VERSION } from "../../protocol/versions.ts";
import type { Target } from "../../transport/target.ts";
import type { SamplingPlan } from "./sampling.ts";
import type { Scope } from "../scope.ts";

export type { SamplingPlan };

export function plannedSampling(scope: Scope, server: string, plan: SamplingPlan): Handler {
  let sample: Promise<Sample> | undefined;
  return samplingHandler(async (params, signal) => {
    sample ??= import("./sampling.ts").then(({ sampleFrom }) => sampleFrom(scope, server, plan));
    return await (await sample)(params, signal);
  });
}

/** A command on a lasting session has that session's plan, unless it gives its own. */
export function samplingPlanFor(target: Target, own?: SamplingPlan): SamplingPlan | undefined {
  if (target.kind !== "session") return own;
  const kept = target.sampling as SamplingPlan | undefined;
  if (own && !own.isOptional && !kept && target.protocolVersion !== MODERN_VERSION) {
    throw usage(
      `The session ${target.name} was opened without sampling, and sampling cannot be added later.`,
      "Close it, and give --sampling or --sample TEXT to mcplab session open.",
    );
  }
  return own ?? kept;
}
