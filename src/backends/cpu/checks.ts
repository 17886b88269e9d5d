/** The checks that STRICTCL_CHECK adds to the standing ones. */
export interface Checks {
  readonly races: boolean;
  readonly uninit: boolean;
}

const names: readonly string[] = ['races', 'uninit'] satisfies (keyof Checks)[];

export function parseChecks(setting: string): Checks {
  const words = setting.split(/[\s,]+/).filter(Boolean);
  const unknown = words.find((word) => !names.includes(word.toLowerCase()));
  if (unknown) throw new Error(`STRICTCL_CHECK names "${unknown}", but the checks are ${names.join(', ')}`);
  const has = (name: keyof Checks): boolean => words.some((word) => word.toLowerCase() === name);
  return { races: has('races'), uninit: has('uninit') };
}
