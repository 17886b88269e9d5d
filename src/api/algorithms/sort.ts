/** A radix sort from the least digit up. For each digit, groups count, a scan makes offsets of that, and groups scatter. */
import type { Submitter } from '../compute';
import { mismatch, requireOptions } from '../compute/checks';
import { isFloating } from '../compute/elements';
import { type Elements, requireApart, requireLength, type Span, submit } from './job';
import { combinerOf } from './operators';
import { bitsOf, offsetScanner } from './scan';

export interface SortOptions {
  /** One for each key, of any type. They move with their keys. */
  readonly values?: Span | undefined;
  readonly descending?: boolean | undefined;
}

/** Sorts in place, in the order of a typed array's `sort`. Equal keys keep their order. */
export function sort<Submitted>(
  queue: Submitter<Submitted>,
  keys: Span,
  options: SortOptions = {},
  ...surplus: []
): Submitted {
  return submit(queue, 'sort(queue, keys, { values, descending })', surplus, (job) => {
    const { values, descending = false } = requireOptions(options, 'the options object', [
      'values',
      'descending',
    ]);
    if (typeof descending !== 'boolean') throw mismatch('descending', 'true or false', descending);
    const sorted = job.use('readWrite', keys, 'keys');
    const moved = values === undefined ? null : job.use('readWrite', values, 'values');
    const { length } = sorted;
    if (moved) {
      requireLength(moved, length, ', as keys does');
      requireApart(sorted, moved);
    }
    // The number of passes is even, so the last one ends in the user's buffers.
    const keyBits = 8 * sorted.type.BYTES_PER_ELEMENT;
    const digitBits = job.layout.group === 1 && keyBits > 8 ? 8 : 4;
    const sum = combinerOf('sum', 'uint');
    const { count_digits, scatter } = job.kernels<'count_digits' | 'scatter'>(
      sum.functions,
      sum.helpers + sortSource(sorted, moved, digitBits),
    );
    const toOffsets = offsetScanner(job);
    const countsLength = job.groupsFor(length) << digitBits;
    const counts = job.scratch(Uint32Array, countsLength);
    const arrays = moved ? [sorted, moved] : [sorted];
    let from = arrays.flatMap(({ args }) => args);
    let to = arrays.flatMap(({ type }) => [job.scratch(type, length), 0]);
    for (let shift = 0; shift < keyBits; shift += digitBits) {
      const pass = [shift, descending ? 2 ** digitBits - 1 : 0, counts];
      job.launch(count_digits, length, [...pass, ...from.slice(0, 2)]);
      toOffsets(counts, countsLength);
      job.launch(scatter, length, [...pass, ...from, ...to]);
      [from, to] = [to, from];
    }
  });
}

/** Turns a key's bits into an unsigned number of the same order. */
function rankOf({ type, scalar }: Elements): string {
  if (!isFloating(type)) return scalar.startsWith('u') ? 'key' : 'key ^ SIGN';
  const infinity = scalar === 'float' ? '0x7f800000u' : '0x7ff0000000000000ul';
  return `(key & ~SIGN) > ${infinity} ? ~(Key)0 : key ^ (SIGN | -(key / SIGN))`;
}

function sortSource(keys: Elements, values: Elements | null, digitBits: number): string {
  const withValues = (text: string) => (values ? text : '');
  return `
#define DIGITS ${2 ** digitBits}
#define SIGN ((Key)1 << ${8 * keys.type.BYTES_PER_ELEMENT - 1})
#define KEY(i) ((global const Key *)keys + keys_start)[i]
#define DIGIT(key) digit_of(key, shift, flip)
#define COUNT(digit) counts[(digit) * (uint)get_num_groups(0) + group]
typedef ${bitsOf(keys.type)} Key;
${values ? `typedef ${bitsOf(values.type)} Value;` : ''}

uint digit_of(Key key, uint shift, uint flip) {
  Key rank = ${rankOf(keys)};
  return ((uint)(rank >> shift) & (DIGITS - 1)) ^ flip;
}

KERNEL count_digits(uint length, uint chunk, uint shift, uint flip, global uint *counts,
                    global const void *keys, uint keys_start) {
  CHUNK;
  local uint tallies[DIGITS * GROUP];
  for (uint digit = 0; digit < DIGITS; digit++) tallies[digit * GROUP + item] = 0;
  for (uint i = first + item; i < end; i += GROUP) tallies[DIGIT(KEY(i)) * GROUP + item]++;
#if GROUP > 1
  SYNC;
#endif
  for (uint digit = item; digit < DIGITS; digit += GROUP) {
    uint count = 0;
    for (uint k = 0; k < GROUP; k++) count += tallies[digit * GROUP + (k + item) % GROUP];
    COUNT(digit) = count;
  }
}

KERNEL scatter(uint length, uint chunk, uint shift, uint flip, global const uint *counts,
               global const void *keys, uint keys_start, ${withValues('global const void *values, uint values_start,')}
               global void *new_keys, uint new_keys_start ${withValues(', global void *new_values, uint new_values_start')}) {
#define MOVE(key, i, place) \\
  ((global Key *)new_keys + new_keys_start)[place] = key; \\
  ${withValues('((global Value *)new_values + new_values_start)[place] = ((global const Value *)values + values_start)[i]')}
  CHUNK;
  // Where the group's next key with each digit goes.
  local uint places[DIGITS];
  for (uint digit = item; digit < DIGITS; digit += GROUP) places[digit] = COUNT(digit);
#if GROUP == 1
  for (uint i = first; i < end; i++) {
    Key key = KEY(i);
    uint place = places[DIGIT(key)]++;
    MOVE(key, i, place);
  }
#else
  // Each tile is first ordered in local memory, so that neighbouring work-items write neighbouring places.
  local uint tallies[DIGITS * GROUP], order[TILE], sums[GROUP], starts[DIGITS + 1];
  for (uint tile = first; tile < end; tile += TILE) {
    // Padding has the last digit, so it ends up behind every key.
    for (uint at = item; at < TILE; at += GROUP) order[at] = tile + at < end ? DIGIT(KEY(tile + at)) : DIGITS - 1;
    for (uint digit = 0; digit < DIGITS; digit++) tallies[digit * GROUP + item] = 0;
    SYNC;
    uint digits[RUN];
    #pragma unroll
    for (uint k = 0; k < RUN; k++) {
      digits[k] = order[item * RUN + k];
      tallies[digits[k] * GROUP + item]++;
    }
    SYNC;
    // The sum of the tallies before one is the slot of that work-item's first key with that digit.
    uint own = 0, all;
    for (uint k = 0; k < DIGITS; k++) own += tallies[item * DIGITS + (k + item) % DIGITS];
    uint slot = scan_group(sums, own, &all);
    for (uint k = 0; k < DIGITS; k++) {
      uint tally = tallies[item * DIGITS + k];
      tallies[item * DIGITS + k] = slot;
      slot += tally;
    }
    SYNC;
    if (item <= DIGITS) starts[item] = item < DIGITS ? tallies[item * GROUP] : TILE;
    SYNC;
    #pragma unroll
    for (uint k = 0; k < RUN; k++) order[tallies[digits[k] * GROUP + item]++] = item * RUN + k;
    SYNC;
    for (uint at = item; at < TILE && tile + at < end; at += GROUP) {
      uint i = tile + order[at];
      Key key = KEY(i);
      uint digit = DIGIT(key), place = places[digit] + at - starts[digit];
      MOVE(key, i, place);
    }
    SYNC;
    if (item < DIGITS) places[item] += starts[item + 1] - starts[item];
  }
#endif
}`;
}
