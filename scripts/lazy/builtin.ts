/** Forwards to one of Node's modules, which is loaded when a member is first used. */
export function lazyBuiltin(name: string): object {
  const real = (): object => process.getBuiltinModule(name)!;
  return new Proxy({}, {
    get: (_, key) => Reflect.get(real(), key),
    set: (_, key, value) => Reflect.set(real(), key, value),
    has: (_, key) => key in real(),
  });
}
