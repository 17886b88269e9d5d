/**
 * Lets an emitter turn barriers into loops over the group, and checks those that only some work-items might reach.
 *
 * Where all are proved to reach them together, as in most kernels, nothing is added. Otherwise the group keeps in lockstep,
 * and at each barrier every work-item publishes whether it has really come. If they disagree, the back end halts those
 * that have, so that it can report where the others go.
 *
 * Needs:  resolved pointers, and no sub-group operations.
 * Leaves: barriers only in the entry, and only under control flow that is the same for the whole group. After the last,
 *         any work-item may return. Their flags are uniform: IDLE where no check cares, else see `Meeting`.
 *
 *   if (c) barrier(f);   =>   stops[item] = c ? f : IDLE; barrier(PUBLISHED); if (stops[item] == HALTED) stay idle;
 */
import { CLError } from '../../common/error';
import { acrossGroup, Divergence } from '../analysis/divergence';
import { Liveness } from '../analysis/liveness';
import { isUniform } from '../analysis/shapes';
import { apply, assign, compare, constant, read, select, u32 } from '../ir/build';
import { IDLE, Meeting } from '../ir/flags';
import { inlineWhere } from '../ir/inline';
import type { Barrier, Block, Expr, IrFunction, Local, Statement } from '../ir/ir';
import type { Pass, PassContext } from '../ir/pass';
import { blocksOf, countStatements, reachableFrom, rewriteStatements } from '../ir/walk';
import { GroupMemory, word } from './group-memory';
import { type GroupCode, inLockstep } from './lockstep';

const ALL_FENCES = 7;
/** In statements and operations. */
const MAX_SIZE_WITH_BARRIERS = 1_000_000;

export const meetAtBarriers: Pass = {
  name: 'barriers',
  isFor: ({ isSerial }) => isSerial,
  run(given, context) {
    const entry = inlineWhere(given, ({ body }) => holdsBarrier(body), requireBearable);
    if (!holdsBarrier(entry.body)) return entry;
    const code = new Stops(context);
    if (isReachedTogether(entry, context)) {
      const body = rewriteStatements(entry.body, (each) =>
        each.kind === 'barrier' ? code.forAll(each) : each,
      );
      return { ...entry, body };
    }
    const { body } = inLockstep(entry, code);
    const all = [...code.prepareVotes(), ...body.slice(0, -1), code.meeting(Meeting.end, null)];
    return { ...entry, body: rewriteStatements(all, (each) => (isKeepStep(each) ? unchecked(each) : each)) };
  },
};

const holdsBarrier = (block: Block): boolean => countStatements(block, ({ kind }) => kind === 'barrier') > 0;
const unchecked = (barrier: Barrier): Barrier => ({ ...barrier, flags: u32(IDLE) });

const isKeepStep = (statement: Statement): statement is Barrier =>
  statement.kind === 'barrier' &&
  statement.forSubGroups === true &&
  statement.flags.kind === 'constant' &&
  (Number(statement.flags.value) & IDLE) !== 0;

function requireBearable(added: number): void {
  if (added <= MAX_SIZE_WITH_BARRIERS) return;
  throw new CLError(
    'CL_OUT_OF_RESOURCES',
    `the functions that hold barriers come to more than ${MAX_SIZE_WITH_BARRIERS} operations once each call is written out`,
  );
}

function isReachedTogether(entry: IrFunction, { specialisation }: PassContext): boolean {
  const functions = reachableFrom(entry);
  const sources = acrossGroup(specialisation);
  const divergence = new Divergence(functions, { sources, liveness: new Liveness(functions) });
  const isTogether = (statement: Statement): boolean => {
    if (statement.kind === 'barrier')
      return (
        statement.forSubGroups || !specialisation?.monitored || isUniform(divergence.shapeOf(statement.flags))
      );
    if (divergence.isPartialReturn(statement)) return false;
    if (divergence.divides(statement) && holdsBarrier([statement])) return false;
    return blocksOf(statement).every((block) => block.every(isTogether));
  };
  return entry.body.slice(0, entry.body.findLastIndex((each) => holdsBarrier([each])) + 1).every(isTogether);
}

class Stops extends GroupMemory implements GroupCode<Barrier> {
  constructor(private readonly context: PassContext) {
    super(context.specialisation);
  }

  isJoint(statement: Statement): statement is Barrier {
    return statement.kind === 'barrier';
  }

  /** For a barrier that all reach. Only the race check cares about those of the source. */
  forAll(barrier: Barrier): Block {
    if (barrier.forSubGroups && !isKeepStep(barrier)) return this.published(barrier, constant('bool', 1));
    const matters = !barrier.forSubGroups && this.context.specialisation?.monitored === 'all';
    return [
      matters ? { ...barrier, flags: apply('and', barrier.flags, u32(ALL_FENCES)) } : unchecked(barrier),
    ];
  }

  carryOut(barrier: Barrier, active: Local): Block {
    if (isKeepStep(barrier)) return [barrier];
    const answer = word('answer');
    return [
      ...this.published(barrier, read(active)),
      this.fetch(answer, this.lanes, this.item),
      assign(active, apply('and', read(active), compare('ne', read(answer), u32(Meeting.halted)))),
    ];
  }

  meeting(flags: number, location: Barrier['location']): Barrier {
    this.context.stops = this.lanes;
    return { kind: 'barrier', flags: u32(flags), location };
  }

  private published({ flags, forSubGroups, location }: Barrier, active: Expr): Block {
    const own = apply('and', flags, u32(forSubGroups ? ALL_FENCES | IDLE : ALL_FENCES));
    return [
      this.publish(this.lanes, this.item, select(active, own, u32(IDLE))),
      this.meeting(Meeting.published | (forSubGroups ? Meeting.forSubGroups : 0), location),
    ];
  }
}
