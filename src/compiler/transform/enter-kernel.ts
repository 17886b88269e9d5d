/**
 * Puts the kernel's own function in the place of the entry's call to it, however large it is.
 *
 * Needs: an entry whose last act is that call, so that the kernel's `return` may end the entry too.
 *
 *   entry() { scale(arg0); }   =>   entry() { x = arg0; the body of scale }
 */
import type { Pass } from '../ir/pass';
import { withFixedParameters } from './specialise-calls';

export const enterKernel: Pass = {
  name: 'enter-kernel',
  optional: true,
  run(entry) {
    const call = entry.body.at(-1);
    if (call?.kind !== 'call') return entry;
    return {
      ...entry,
      body: [...entry.body.slice(0, -1), ...withFixedParameters(call.callee, call.operands).body],
    };
  },
};
