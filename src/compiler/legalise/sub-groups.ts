/**
 * Carries out the sub-group operations that the target lacks, through local memory and barriers of the whole group.
 * That is always the sub-group barrier, which WGSL does not have; and the others if the device's own sub-groups are
 * smaller than the kernel's, or there are none.
 *
 * Needs:  resolved pointers.
 * Leaves: `ballot` and `shuffle` at most, and those only where `Capabilities.subGroupLanes` allows.
 *
 *   y = subGroup shuffle(x, n);   =>   lanes[item] = x; barrier; y = lanes[first + n]; barrier;
 */

import { stopsAtFaults } from '../capabilities';
import { apply, assign, compare, onlyIf, read, select, u32 } from '../ir/build';
import { IDLE } from '../ir/flags';
import type { Block, Expr, Local, Statement, SubGroup } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { countStatements, reachableFrom, rewriteFunctions, rewriteStatements } from '../ir/walk';
import { subGroupSizeOf } from '../sub-group-size';
import { GroupMemory, keepStep, word } from './group-memory';
import { type GroupCode, inLockstep } from './lockstep';

export const lowerSubGroups: Pass = {
  name: 'lower-sub-groups',
  run(entry, context) {
    if (
      !reachableFrom(entry).some(({ body }) => countStatements(body, ({ kind }) => kind === 'subGroup') > 0)
    )
      return entry;
    const isUnchecked = (each: Statement): boolean =>
      each.kind === 'subGroup' && each.op === 'expectAll' && !stopsAtFaults(context.capabilities);
    const checked = rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) => (isUnchecked(each) ? [] : each)),
    );
    const code = new ThroughLocalMemory(context);
    const lowered = inLockstep(checked, code);
    const first = code.prepareVotes();
    return first.length > 0 ? { ...lowered, body: [...first, ...lowered.body] } : lowered;
  },
};

const ALL_FENCES = 7;

class ThroughLocalMemory extends GroupMemory implements GroupCode<SubGroup> {
  private readonly size: number;
  private readonly isChecked: boolean;
  private readonly hasOwnOperations: boolean;

  constructor({ kernel, capabilities, specialisation }: PassContext) {
    super(specialisation);
    this.size = subGroupSizeOf(kernel.signature, capabilities.subGroupLanes);
    this.isChecked = stopsAtFaults(capabilities);
    this.hasOwnOperations = this.size <= capabilities.subGroupLanes;
  }

  isJoint(statement: Statement): statement is SubGroup {
    return statement.kind === 'subGroup' && (statement.op === 'barrier' || !this.hasOwnOperations);
  }

  carryOut({ op, operands, targets, location }: SubGroup, isActive: Local): Block {
    const active = read(isActive);
    const [first, second] = operands as [Expr, Expr];
    const start = apply('and', this.item, u32(-this.size));
    const exchange = (value: Expr, gather: Block): Block => [
      this.publish(this.lanes, this.item, value),
      keepStep(location),
      onlyIf(active, gather),
      keepStep(location),
    ];
    switch (op) {
      case 'shuffle': {
        const source = apply('or', start, apply('and', second, u32(this.size - 1)));
        const existing = apply('min', source, apply('sub', this.items, u32(1)));
        return exchange(first, [this.fetch(targets[0]!, this.lanes, existing)]);
      }
      case 'ballot': {
        const own = apply('shl', u32(1), apply('and', this.item, u32(this.size - 1)));
        return exchange(select(apply('and', active, first), own, u32(0)), this.union(targets[0]!, start));
      }
      default: {
        const fences = op === 'barrier' ? apply('and', first, u32(ALL_FENCES)) : u32(0);
        const flags = this.isChecked ? select(active, fences, u32(IDLE)) : fences;
        return [{ kind: 'barrier', flags, location, forSubGroups: true }];
      }
    }
  }

  private union(target: Local, start: Expr): Block {
    const [at, bit] = [word('at'), word('bit')];
    const end = apply('min', apply('add', start, u32(this.size)), this.items);
    const body = [
      this.fetch(bit, this.lanes, read(at)),
      assign(target, apply('or', read(target), read(bit))),
      assign(at, apply('add', read(at), u32(1))),
    ];
    return [
      assign(target, u32(0)),
      assign(at, start),
      { kind: 'loop', body, continuing: [], exitIf: compare('eq', read(at), end) },
    ];
  }
}
