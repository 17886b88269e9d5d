/** Local memory that passes add for themselves, and the vote that a group takes through it. */
import { knownValue } from '../analysis/launch-constants';
import type { Location } from '../diagnostics';
import { apply, assign, compare, offset, onlyIf, pointerTo, read, u32, withoutWrap } from '../ir/build';
import { IDLE } from '../ir/flags';
import type { Allocation, Block, Dimension, Expr, Local, Statement } from '../ir/ir';
import { MAX_GROUP_SIZE, type Specialisation } from '../specialisation';

const LOCAL_FENCE = 1;

export const word = (name: string): Local => ({ name, type: 'u32' });

export function localWords(name: string, count: number): Allocation {
  return { kind: 'allocation', name, space: 'local', size: 4 * count, align: 4, isScratch: true };
}

export function wordAt(array: Allocation, index: Expr) {
  return { pointer: offset(pointerTo(array), withoutWrap('mul', index, u32(4))), align: 4, location: null };
}

/** A barrier that is not the source's. */
export function keepStep(location: Location | null): Statement {
  return { kind: 'barrier', flags: u32(LOCAL_FENCE | IDLE), location, forSubGroups: true };
}

export class GroupMemory {
  /** The linear local id, and how many there are. */
  protected readonly item: Expr;
  protected readonly items: Expr;
  /** A word for each work-item. */
  readonly lanes: Allocation;
  private readonly votes = localWords('votes', 1);
  private hasVoted = false;

  constructor(specialisation: Specialisation | null) {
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

  /** What must come first in the kernel, once all its votes are known. */
  prepareVotes(): Block {
    return this.hasVoted ? [this.publish(this.votes, u32(0), u32(0)), keepStep(null)] : [];
  }

  protected publish(array: Allocation, index: Expr, value: Expr): Statement {
    return { kind: 'store', values: [value], volatile: array === this.votes, ...wordAt(array, index) };
  }

  protected fetch(target: Local, array: Allocation, index: Expr): Statement {
    return { kind: 'load', targets: [target], volatile: false, ...wordAt(array, index) };
  }
}
