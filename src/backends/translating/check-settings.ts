/** What STRICTCL_CHECK and STRICTCL_STRAY_READS ask for. */
import { readList, readVariable } from '../../host/environment';

const OPTIONAL_CHECKS = ['races', 'uninit', 'async', 'images', 'bounds'] as const;

export type Checks = Readonly<Record<(typeof OPTIONAL_CHECKS)[number], boolean>> & {
  /** The words of STRICTCL_CHECK that only `cpu` can serve. */
  readonly namedForCpu: readonly string[];
  readonly strayReadsGiveZero: boolean;
};

export function readChecks(): Checks {
  const words = readList('STRICTCL_CHECK');
  const names: readonly string[] = [...OPTIONAL_CHECKS, 'all'];
  const unknown = words.find((word) => !names.includes(word.toLowerCase()));
  if (unknown) throw new Error(`STRICTCL_CHECK names "${unknown}", but the checks are ${names.join(', ')}`);
  const has = (name: string): boolean => words.some((word) => [name, 'all'].includes(word.toLowerCase()));

  const strayReads = readVariable('STRICTCL_STRAY_READS') ?? 'report';
  if (!/^(report|zero)$/i.test(strayReads))
    throw new Error(`STRICTCL_STRAY_READS is "${strayReads}", but it may be report or zero`);
  return {
    races: has('races'),
    uninit: has('uninit'),
    async: has('async'),
    images: has('images'),
    bounds: has('bounds'),
    namedForCpu: words.filter((word) => !/^(bounds|all)$/i.test(word)),
    strayReadsGiveZero: strayReads.toLowerCase() === 'zero',
  };
}
