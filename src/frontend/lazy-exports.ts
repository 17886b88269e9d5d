/**
 * An object with these properties, which loads their values when the first of them is used. The front end is about a
 * hundred files, and reading them takes longer than starting Node: a program that only may use OpenCL should not pay that.
 */
export function lazyExports(names: readonly string[], load: () => Record<string, unknown>): object {
  // Made without a prototype, V8 keeps it as a hash table. Otherwise each redefinition would rebuild its whole shape.
  const exported: object = Object.setPrototypeOf(Object.create(null), Object.prototype);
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
