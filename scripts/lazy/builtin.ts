/** Forwards to one of Node's modules, which is loaded when a member is first used. */
export function lazyBuiltin(name: string): object {
  const real = (): object => process.getBuiltinModule(name)!;
  return new Proxy({}, {
    get: (_, key) => Reflect.get(real(), key),
    set: (_, key, value) => Reflect.set(real(), key, value),
    has: (_, key) => key in real(),
  });
}

type Functions = Record<string, (...args: unknown[]) => unknown>;

/** The same for functions that are imported by name. */
export function lazyFunctions(name: string): Functions {
  const module = lazyBuiltin(name) as Functions;
  return new Proxy({}, { get: (_, key: string) => (...args: unknown[]) => module[key]!(...args) });
}
