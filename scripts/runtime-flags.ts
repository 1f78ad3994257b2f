/** The flags with which Deno runs the bundle. */
export const RUNTIME_FLAGS: string[] = [
  "--allow-all",
  "--no-config",
  "--no-lock",
  // A request's signal then fires only if its caller has left. deno.json and bin/ set this too.
  "--unstable-no-legacy-abort",
  // A young generation that is large from the start spares a short command its collections, and
  // slow growth of the old one keeps a busy server small.
  "--v8-flags=--min-semi-space-size=8,--max-semi-space-size=8,--heap-growing-percent=30",
];
