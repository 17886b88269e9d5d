import type { Specialisation } from '../../../compiler/specialisation';
import { readList, readVariable } from '../../../host/environment';

const OPTIONAL_CHECKS = ['races', 'uninit', 'async', 'images'] as const;

export type Checks = Readonly<Record<'races' | 'uninit' | 'async', boolean>> & {
  /** Whether STRICTCL_CHECK adds any to the standing ones. */
  readonly any: boolean;
  readonly notices: Specialisation['notices'];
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
    any: words.length > 0,
    // `uninit` must know an async copy from a read, as it may move what is unset.
    notices: { async: has('async') || has('uninit'), images: has('images') },
    strayReadsGiveZero: strayReads.toLowerCase() === 'zero',
  };
}
