import { useLayoutEffect, useState } from "preact/hooks";
import { Failure } from "../../../failure.ts";

export interface Loaded<Value> {
  value?: Value;
  failure?: Failure;
  /** `value` is still that of the earlier `inputs`, if there is one. */
  isLoading: boolean;
}

/** Runs `load` whenever `inputs` change. A result that comes too late is dropped. */
export function useAsync<Value>(
  load: () => Promise<Value> | Value,
  inputs: unknown[],
): Loaded<Value> {
  const [state, setState] = useState<{ value?: Value; failure?: Failure; inputs?: unknown[] }>({});
  // An ordinary effect would wait for the next frame before it asked.
  useLayoutEffect(() => {
    let isWanted = true;
    (async () => await load())().then(
      (value) => isWanted && setState({ value, inputs }),
      (error) => isWanted && setState({ failure: Failure.from(error), inputs }),
    );
    return () => void (isWanted = false);
  }, inputs);
  const isLoading = !state.inputs?.every((input, index) => input === inputs[index]);
  return { value: state.value, failure: isLoading ? undefined : state.failure, isLoading };
}
