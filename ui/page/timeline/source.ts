import type { ReadonlySignal } from "@preact/signals";
import { seconds } from "../../../report/view/row.ts";
import type {
  Filter,
  FoundStep,
  StepDetails,
  StepWindow,
  Target,
  WindowRequest,
} from "../../../report/view/steps.ts";

/** Where the steps come from: a file's own data, or the workbench's process. */
export interface StepSource {
  window(request: WindowRequest, signal: AbortSignal): Promise<StepWindow>;
  find(filter: Filter, target: Target, signal: AbortSignal): Promise<FoundStep | undefined>;
  details(index: number): Promise<StepDetails | undefined> | StepDetails | undefined;
  /** Only for steps that keep coming. Their times count from `began`, in ms since 1970. */
  live?: ReadonlySignal<{ version: number; began: number } | undefined>;
}

/** A live step has the time of day, and a recorded one the seconds since the start. */
export function timeOf({ live }: StepSource, at: number): string {
  if (!live) return seconds(at);
  const date = new Date((live.peek()?.began ?? 0) + at);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}
