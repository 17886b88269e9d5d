/**
 * Inlines larger functions than `inline-calls` does, and those that return early, for a target that inlines nothing
 * itself. A call there saves every vector register, and hides from the callee which operands are uniform.
 *
 *   y = exp(a);   =>   the whole of exp
 */

import { inlineWhere } from '../ir/inline';
import type { Pass } from '../ir/pass';
import { codeSize, countCalls, reachableFrom } from '../ir/walk';

/** In statements and operations: what all the copies of one function may add up to. */
const BUDGET = 3000;
/** Keeps the growth in step with the source. */
const MAX_COPIES = 24;

export const inlineWidely: Pass = {
  name: 'inline-widely',
  optional: true,
  isFor: ({ isSerial }) => isSerial,
  run(entry, { specialisation }) {
    if (specialisation?.monitored === 'all') return entry;
    const calls = countCalls(reachableFrom(entry).map(({ body }) => body));
    return inlineWhere(entry, ({ body }, original) => {
      const copies = calls.get(original)!;
      return copies <= MAX_COPIES && copies * codeSize(body) <= BUDGET;
    });
  },
};
