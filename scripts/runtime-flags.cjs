// CommonJS, because bin/ runs on Node.
const V8_FLAGS = [
  // Deno's code cache holds only what was compiled at loading, and this makes that every function.
  "--no-lazy",
  // Otherwise the first stack trace, even of an error that is caught, parses its file again.
  "--no-enable-lazy-source-positions",
  // A young generation that is large from the start spares a short command its collections.
  "--min-semi-space-size=8",
  "--max-semi-space-size=8",
  // Slow growth of the old one keeps a busy server small.
  "--heap-growing-percent=30",
];

/** The flags with which Deno runs the bundle. */
exports.RUNTIME_FLAGS = [
  "--allow-all",
  "--no-config",
  "--no-lock",
  // A request's signal then fires only if its caller has left. deno.json sets this too.
  "--unstable-no-legacy-abort",
  `--v8-flags=${V8_FLAGS.join(",")}`,
];
