/** Associative operators, and how a work-group applies one. */
import { isRecord } from '../../frontend/decode/is-record';
import { choose, requireOptions } from '../compute/checks';
import { enclose } from './expression';

/** A custom one is in OpenCL C, such as `{ combine: 'a | b', neutral: '0' }`. It need not commute: `a` comes first. */
export type Operator =
  'sum' | 'product' | 'min' | 'max' | { readonly combine: string; readonly neutral: string };

export interface Combiner {
  /** Defines `combine` and `neutral`. */
  readonly functions: string;
  /** Defines `scan_group` and `Total`, as a macro: on `native`, a parameter's typedef would take our compiler to look up. */
  readonly helpers: string;
  /** Statements that leave in `total` of every work-item the combined values from `from` up to `to`. */
  fold(valueAt: (index: string) => string, from: string, to: string): string;
}

function namedOperators(type: string): Record<string, readonly [combine: string, neutral: string]> {
  if (type === 'float' || type === 'double') {
    return {
      sum: ['a + b', '0'],
      product: ['a * b', '1'],
      min: ['fmin(a, b)', 'INFINITY'],
      max: ['fmax(a, b)', '-INFINITY'],
    };
  }
  // Signed overflow is undefined, so sums and products wrap as unsigned numbers.
  const unsigned = type.endsWith('long') ? 'ulong' : 'uint';
  return {
    sum: [`(${unsigned})a + (${unsigned})b`, '0'],
    product: [`(${unsigned})a * (${unsigned})b`, '1'],
    min: ['min(a, b)', `${type.toUpperCase().replace('SHORT', 'SHRT')}_MAX`],
    max: ['max(a, b)', type.startsWith('u') ? '0' : `${type.toUpperCase().replace('SHORT', 'SHRT')}_MIN`],
  };
}

export function combinerOf(operator: Operator, type: string): Combiner {
  const isCustom = isRecord(operator);
  if (isCustom) requireOptions(operator, 'the operator', ['combine', 'neutral']);
  const [combine, neutral] = isCustom
    ? [enclose(operator.combine, 'combine'), enclose(operator.neutral, 'neutral')]
    : choose(namedOperators(type), operator, 'the operator');
  return {
    functions: `${type} combine(${type} a, ${type} b) { return ${combine}; }
${type} neutral(void) { return ${neutral}; }\n`,
    helpers: `#define Total ${type}${scanGroup}`,
    fold: isCustom ? foldInOrder : foldInAnyOrder,
  };
}

const scanGroup = `
// Combines the values of the work-items before this one, and those of the whole group into *all.
Total scan_group(local Total *sums, Total own, Total *all) {
#if GROUP == 1
  *all = own;
  return neutral();
#else
  uint item = get_local_id(0);
  sums[item] = own;
  SYNC;
  for (uint gap = 1; gap < GROUP; gap *= 2) {
    if (item >= gap) own = combine(sums[item - gap], own);
    SYNC;
    sums[item] = own;
    SYNC;
  }
  Total before = item > 0 ? sums[item - 1] : neutral();
  *all = sums[GROUP - 1];
  SYNC;
  return before;
#endif
}
`;

/** Neighbouring work-items read neighbouring elements, and meet once at the end. On a CPU, the lanes become a vector. */
const foldInAnyOrder: Combiner['fold'] = (valueAt, from, to) => `
  Total total = neutral(), lanes[RUN];
  int next = ${from};
  #pragma unroll
  for (int k = 0; k < RUN; k++) lanes[k] = total;
  for (; (int)${to} - next >= TILE; next += TILE) {
    #pragma unroll
    for (int k = 0; k < RUN; k++) lanes[k] = combine(lanes[k], ${valueAt('next + (int)item + k * GROUP')});
  }
  for (uint i = next + item; i < ${to}; i += GROUP) total = combine(total, ${valueAt('i')});
  #pragma unroll
  for (int k = 0; k < RUN; k++) total = combine(total, lanes[k]);
  scan_group(sums, total, &total);`;

/** Each work-item takes a run of neighbours, and they meet after each tile. */
const foldInOrder: Combiner['fold'] = (valueAt, from, to) => `
  Total total = neutral();
  for (uint next = ${from}; next < ${to}; next += TILE) {
    Total own = neutral();
    for (uint i = next + item * RUN, stop = min(i + RUN, ${to}); i < stop; i++) own = combine(own, ${valueAt('i')});
    scan_group(sums, own, &own);
    total = combine(total, own);
  }`;

/** The first launch of a reduction or a scan, which stores each chunk's total. */
export const foldChunksSource = (
  { helpers, fold }: Combiner,
  parameters: string,
  valueAt: (index: string) => string,
) => `${helpers}
KERNEL fold_chunks(uint length, uint chunk, global Total *totals${parameters}) {
  CHUNK;
  local Total sums[GROUP];
  ${fold(valueAt, 'first', 'end')}
  if (item == 0) totals[group] = total;
}
`;
