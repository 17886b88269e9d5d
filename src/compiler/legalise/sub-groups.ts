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
import { knownValue } from '../analysis/launch-constants';
import type { Location } from '../diagnostics';
import {
  apply,
  assign,
  compare,
  IDLE,
  offset,
  onlyIf,
  pointerTo,
  read,
  select,
  u32,
  withoutWrap,
} from '../ir/build';
import type { Allocation, Block, Dimension, Expr, Local, Statement, SubGroup } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { countStatements, reachableFrom, rewriteFunctions, rewriteStatements } from '../ir/walk';
import { MAX_GROUP_SIZE } from '../specialisation';
import { subGroupSizeOf } from '../sub-group-size';
import { type GroupCode, inLockstep } from './lockstep';

export const lowerSubGroups: Pass = {
  name: 'lower-sub-groups',
  run(entry, context) {
    if (
      !reachableFrom(entry).some(({ body }) => countStatements(body, ({ kind }) => kind === 'subGroup') > 0)
    )
      return entry;
    const isUnchecked = (each: Statement): boolean =>
      each.kind === 'subGroup' && each.op === 'expectAll' && !context.capabilities.reportsFaults;
    const checked = rewriteFunctions(entry, ({ body }) =>
      rewriteStatements(body, (each) => (isUnchecked(each) ? [] : each)),
    );
    const code = new ThroughLocalMemory(context);
    const lowered = inLockstep(checked, code);
    return code.hasVoted ? { ...lowered, body: [...code.prepareVotes(), ...lowered.body] } : lowered;
  },
};

const LOCAL_FENCE = 1;
const ALL_FENCES = 7;

const word = (name: string): Local => ({ name, type: 'u32' });

function localWords(name: string, count: number): Allocation {
  return { kind: 'allocation', name, space: 'local', size: 4 * count, align: 4, isScratch: true };
}

class ThroughLocalMemory implements GroupCode<SubGroup> {
  hasVoted = false;
  private readonly size: number;
  private readonly isChecked: boolean;
  private readonly hasOwnOperations: boolean;
  /** The linear local id, and how many there are. */
  private readonly item: Expr;
  private readonly items: Expr;
  /** A word for each work-item. */
  private readonly lanes: Allocation;
  private readonly votes = localWords('votes', 1);

  constructor({ kernel, capabilities, specialisation }: PassContext) {
    this.size = subGroupSizeOf(kernel.signature, capabilities.subGroupLanes);
    this.isChecked = capabilities.reportsFaults;
    this.hasOwnOperations = this.size <= capabilities.subGroupLanes;
    const launch = (value: 'localId' | 'localSize', dimension: Dimension): Expr =>
      knownValue({ kind: 'launch', type: 'u32', value, dimension }, specialisation);
    const stride = (outer: Expr, dimension: Dimension): Expr =>
      apply('mul', outer, launch('localSize', dimension));
    const row = apply('add', stride(launch('localId', 2), 1), launch('localId', 1));
    this.item = apply('add', stride(row, 0), launch('localId', 0));
    this.items = stride(stride(launch('localSize', 2), 1), 0);
    this.lanes = localWords(
      'lanes',
      this.items.kind === 'constant' ? Number(this.items.value) : MAX_GROUP_SIZE,
    );
  }

  isJoint(statement: Statement): statement is SubGroup {
    return statement.kind === 'subGroup' && (statement.op === 'barrier' || !this.hasOwnOperations);
  }

  carryOut({ op, operands, targets, location }: SubGroup, active: Expr): Block {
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

  /** A yes is the number of the round, so nothing has to be cleared. A stale one only costs an idle round. */
  vote(target: Local, condition: Expr, round: Expr, location: Location | null): Block {
    this.hasVoted = true;
    const lastYes = word('last_yes');
    return [
      onlyIf(condition, [this.publish(this.votes, u32(0), round)]),
      keepStep(location),
      this.fetch(lastYes, this.votes, u32(0)),
      assign(target, compare('eq', read(lastYes), round)),
      keepStep(location),
    ];
  }

  prepareVotes(): Block {
    return [this.publish(this.votes, u32(0), u32(0)), keepStep(null)];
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

  /** The race check does not count these barriers, but has no quarrel with atomics and volatile loads. */
  private publish(array: Allocation, index: Expr, value: Expr): Statement {
    const place = wordAt(array, index);
    return this.isChecked
      ? { kind: 'atomic', op: 'exchange', isStore: true, target: word('old'), operands: [value], ...place }
      : { kind: 'store', values: [value], volatile: array === this.votes, ...place };
  }

  private fetch(target: Local, array: Allocation, index: Expr): Statement {
    return { kind: 'load', targets: [target], volatile: this.isChecked, ...wordAt(array, index) };
  }
}

function wordAt(array: Allocation, index: Expr) {
  return { pointer: offset(pointerTo(array), withoutWrap('mul', index, u32(4))), align: 4, location: null };
}

function keepStep(location: Location | null): Statement {
  return { kind: 'barrier', flags: u32(LOCAL_FENCE | IDLE), location, forSubGroups: true };
}
