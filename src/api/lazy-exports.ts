/**
 * C spells a constant `CL_TRUE`, and the drop-in APIs `TRUE`. The wrong spelling would be undefined, and silently act
 * as 0, so each API also answers to the other's. Programs test for `CL_VERSION_*`, and those that are absent must stay
 * so.
 */
const otherSpellings = new Proxy(
  {},
  {
    get(base, name, api: Record<string, unknown>) {
      if (typeof name !== 'string' || name in base || /^(CL_)?VERSION_\d/.test(name))
        return Reflect.get(base, name, api);
      const other = name.startsWith('CL_') ? name.slice('CL_'.length) : `CL_${name}`;
      return Object.hasOwn(api, other) ? api[other] : undefined;
    },
  },
);

/**
 * An object with these properties, which loads their values when the first of them is used. The front end is about a
 * hundred files, and reading them takes longer than starting Node: a program that only may use OpenCL should not pay that.
 */
export function lazyExports(names: readonly string[], load: () => Record<string, unknown>): object {
  // Made without a prototype, V8 keeps it as a hash table. Otherwise each redefinition would rebuild its whole shape.
  const exported: object = Object.setPrototypeOf(Object.create(null), otherSpellings);
  let values: Record<string, unknown> | undefined;
  const settle = (): Record<string, unknown> => {
    if (values) return values;
    values = load();
    // This fails quietly on an object that the user has frozen, whose getters then go on working.
    for (const name of names) Reflect.defineProperty(exported, name, { value: values[name], writable: true });
    return values;
  };
  for (const name of names) {
    Object.defineProperty(exported, name, {
      enumerable: true,
      configurable: true,
      get: () => settle()[name],
      set(value) {
        settle();
        Reflect.defineProperty(exported, name, { value });
      },
    });
  }
  return exported;
}
