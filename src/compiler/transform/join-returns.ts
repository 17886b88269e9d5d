/**
 * Gives a function one return, where that only takes nesting its rest. Dawn would keep a flag for "has returned", and
 * test it again after each branch.
 *
 *   if (c) return a; B; return b;   =>   if (c) r = a; else { B; r = b; } return r;
 */
import { withNestedRest } from '../ir/inline';
import type { Pass } from '../ir/pass';
import { rewriteFunctions } from '../ir/walk';

export const joinReturns: Pass = {
  name: 'join-returns',
  optional: true,
  isFor: ({ isSerial }) => !isSerial,
  run: (entry) => rewriteFunctions(entry, (fn) => (fn !== entry && withNestedRest(fn)) || fn.body),
};
