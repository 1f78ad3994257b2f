import { effect, type Signal, signal } from "@preact/signals";

/** A signal that outlasts a reload. A page in a sandbox has no storage, and then it does not. */
export function storedSignal<Value>(
  key: string,
  initial: Value,
  storage: "localStorage" | "sessionStorage" = "localStorage",
): Signal<Value> {
  const stored = signal(initial);
  try {
    stored.value = JSON.parse(globalThis[storage].getItem(`mcplab.${key}`) ?? "null") ?? initial;
  } catch { /* The initial value holds. */ }
  effect(() => {
    const text = JSON.stringify(stored.value ?? null);
    try {
      globalThis[storage].setItem(`mcplab.${key}`, text);
    } catch { /* It holds until the next load. */ }
  });
  return stored;
}
