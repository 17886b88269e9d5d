/**
 * Lets a `continue` leave one switch at most. lavapipe gives wrong results where one leaves two and the outer switch
 * has a `break`. Other drivers may share the fault, so every shader gets this.
 *
 * Leaves: the same effects in the same order.
 *
 *   switch (a) { default: switch (b) { default: continue; } A; }
 *   =>   switch (a) { default: skips = false; switch (b) { default: skips = true; break; } if (skips) continue; A; }
 */
import { assign, constant, onlyIf, read } from '../ir/build';
import type { Block, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { jumpsOut, mapBlocks, rewriteFunctions } from '../ir/walk';

export const shortenContinues: Pass = {
  name: 'shorten-continues',
  isFor: ({ needsShortContinues }) => needsShortContinues === true,
  run: (entry) => rewriteFunctions(entry, ({ body }) => shorten(body, false, null)),
};

/**
 * @param isInSwitch Whether a switch lies between the block and its loop.
 * @param skips If there are several, the flag of the innermost.
 */
function shorten(block: Block, isInSwitch: boolean, skips: Local | null): Block {
  const leave: Block = skips
    ? [assign(skips, constant('bool', 1)), { kind: 'break' }]
    : [{ kind: 'continue' }];
  const output = block.flatMap((statement): Block => {
    const inside = (inSwitch: boolean, flag: Local | null): Statement =>
      mapBlocks(statement, (nested) => shorten(nested, inSwitch, flag));
    if (statement.kind === 'continue') return skips ? leave : [statement];
    if (statement.kind === 'loop') return [inside(false, null)];
    if (statement.kind !== 'switch') return [inside(isInSwitch, skips)];
    if (!isInSwitch || !jumpsOut([statement], 'continue')) return [inside(true, null)];
    const own: Local = { name: 'skips', type: 'bool' };
    return [assign(own, constant('bool', 0)), inside(true, own), onlyIf(read(own), leave)];
  });
  return output.every((statement, at) => statement === block[at]) ? block : output;
}
