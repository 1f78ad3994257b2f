const V8_FLAGS = [
  // Deno's code cache holds only what was compiled at loading, and this makes that every function.
  "--no-lazy",
  // A young generation that is large from the start spares a short command its collections.
  "--min-semi-space-size=8",
  "--max-semi-space-size=8",
  // Slow growth of the old one keeps a busy server small.
  "--heap-growing-percent=30",
];

/** The flags with which Deno runs the bundle. */
export const RUNTIME_FLAGS: string[] = [
  "--allow-all",
  "--no-config",
  "--no-lock",
  // A request's signal then fires only if its caller has left. deno.json and bin/ set this too.
  "--unstable-no-legacy-abort",
  `--v8-flags=${V8_FLAGS.join(",")}`,
];
