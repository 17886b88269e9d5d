/**
 * Puts a check before each access that could be at fault, unless the back end monitors it.
 *
 * Needs:  resolved pointers, and saturated offsets.
 * Leaves: accesses that later passes may split, join or remove, as the checks stay as they are.
 *
 *   x = load [&a + i];   =>   check read [&a + i]; x = load [&a + i];
 */
import { isMonitored, isWrite, touchesOf } from '../analysis/accesses';
import { provenAlignmentsIn } from '../analysis/alignment';
import { placeOf } from '../ir/build';
import type { Check } from '../ir/ir';
import type { Pass } from '../ir/pass';
import { isMemoryStatement, reachableFrom, rewriteFunctions, rewriteStatements } from '../ir/walk';

export const insertChecks: Pass = {
  name: 'insert-checks',
  isFor: ({ reportsFaults }) => reportsFaults,
  run(entry, { kernel, specialisation }) {
    const alignmentOf = provenAlignmentsIn(reachableFrom(entry));
    return rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (statement) => {
        if (!isMemoryStatement(statement)) return statement;
        const { align, location } = statement;
        const checks = touchesOf(statement)
          .filter(({ pointer }) => !isMonitored(placeOf(pointer).region, kernel, specialisation))
          .map((touch): Check => {
            const isAligned = alignmentOf(placeOf(touch.pointer).bytes) >= align;
            return { kind: 'check', ...touch, align, isAligned, location };
          });
        return [...checks.filter((check) => !alwaysPasses(check)), statement];
      }),
    );
  },
};

function alwaysPasses({ pointer, access, size, align }: Check): boolean {
  const { region, bytes } = placeOf(pointer);
  if (region.kind !== 'allocation') return false;
  if (region.isScratch) return true;
  if (bytes.kind !== 'constant' || (region.space === 'constant' && isWrite(access))) return false;
  return Number(bytes.value) % align === 0 && Number(bytes.value) + size <= region.size;
}
