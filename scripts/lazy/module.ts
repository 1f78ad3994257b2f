/** The bundler makes a `require` function as the program starts, and few commands call it. */
export function createRequire(from: string): (name: string) => unknown {
  return (name) => process.getBuiltinModule("node:module").createRequire(from)(name);
}
