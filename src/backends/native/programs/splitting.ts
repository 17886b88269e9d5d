/**
 * Whether a program's kernels know nothing of their range but their global ids. The driver's compiler builds them, with
 * macros that we cannot see. So this goes by the names in all branches of the source, not by our own compiler's result.
 */
import { CLError } from '../../../common/error';
import { possibleNames } from '../../../compiler/front/preprocess/names';
import { parseCompileOptions } from '../../../compiler/options';
import { hasVendorOptions } from './build-options';
import type { SourceUnit } from './program';

const RANGE_QUERIES = [
  'get_global_size',
  'get_global_offset',
  'get_global_linear_id',
  'get_local_id',
  'get_local_linear_id',
  'get_local_size',
  'get_enqueued_local_size',
  'get_group_id',
  'get_num_groups',
];
const KEYWORDS = ['barrier', 'local', '__local', 'asm', '__asm', '__asm__'];
/** Of group functions and attributes, and of the compilers' own built-ins. */
const NAME_PARTS = ['work_group', 'sub_group', 'subgroup', '__builtin_', '__nvvm_', '__ockl_', '__spirv_'];

function revealsRange(name: string): boolean {
  return (
    RANGE_QUERIES.includes(name) || KEYWORDS.includes(name) || NAME_PARTS.some((part) => name.includes(part))
  );
}

/** False where it cannot be known, as for a binary, which has no units. */
export function seesOnlyGlobalIds(units: readonly SourceUnit[]): boolean {
  return (
    units.length > 0 &&
    units.every(({ text, options }) => {
      const definitions = definitionsIn(options);
      return definitions !== null && [text, ...definitions].every(hidesRange);
    })
  );
}

function hidesRange(text: string): boolean {
  const names = possibleNames(text);
  return names !== null && ![...names].some(revealsRange);
}

/** Null if an option that we do not understand may add code, as `-include` does. */
function definitionsIn(options: string): readonly string[] | null {
  if (hasVendorOptions(options)) return null;
  try {
    return parseCompileOptions(options, 'foreign').definitions;
  } catch (error) {
    if (error instanceof CLError) return null;
    throw error;
  }
}
