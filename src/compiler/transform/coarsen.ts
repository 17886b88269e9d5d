/**
 * Makes each invocation run several work-items of its group, statement by statement. Their loads are then in flight
 * together, and what they have in common is loaded and computed once. Each work-item computes what it did before.
 *
 * Needs:  a target on which a read out of bounds is harmless, since a work-item that has returned still reads.
 * Leaves: `localId` as the invocation's place, in a group that is smaller by the factor.
 *
 *   i = id; b[i] = a[i] * s[0];   =>   i0 = id; i1 = id + 128; a0 = a[i0]; a1 = a[i1]; t = s[0]; b[i0] = a0 * t; b[i1] = a1 * t;
 */
import { inlinedSize } from '../analysis/size';
import { isPrivate, Variance } from '../analysis/variance';
import { apply, assign, compare, constant, onlyIf, placeOf, pointerTo, read, u32 } from '../ir/build';
import { inlineWhere, isReturn, withOneReturn } from '../ir/inline';
import type { Allocation, Block, Dimension, Expr, LaunchValue, Local, Statement } from '../ir/ir';
import type { Pass } from '../ir/pass';
import {
  countStatements,
  forEachExpr,
  mapBlocks,
  mapLeaves,
  mapOperands,
  mapTargets,
  operandsOf,
  reachableFrom,
  rewriteStatements,
} from '../ir/walk';
import type { Coarsening } from '../specialisation';
import { chooseCoarsening, dimensionToCoarsen, MAX_COARSENED_SIZE } from './choose-coarsening';

const RETURN: Statement = { kind: 'return', values: [] };

export const coarsen: Pass = {
  name: 'coarsen',
  optional: true,
  run(entry, context) {
    const { tuning, localSize, folded } = context.specialisation!;
    if (inlinedSize(entry) > MAX_COARSENED_SIZE) return entry;
    if (reachableFrom(entry).some(({ body }) => countStatements(body, dependsOnOthers) > 0)) return entry;
    const whole = inlineWhere(entry, ({ body }) => countStatements(body, isOfOneItem) > 0);
    const body = withGuards(whole.body);
    const dimension = dimensionToCoarsen(tuning!, localSize!);
    const differs = (leaf: Expr): boolean => isIdIn(dimension, leaf);
    const variance = new Variance(body, differs);
    const hasSplitBarrier = (statement: Statement): boolean =>
      variance.ofStatement(statement) && countStatements([statement], ({ kind }) => kind === 'barrier') > 0;
    if (countStatements(body, hasSplitBarrier) > 0) return entry;
    const coarsening = chooseCoarsening({ ...whole, body }, variance, tuning!, localSize!);
    if (!coarsening) return entry;
    context.coarsening = coarsening;
    const { globalSize } = tuning!;
    const pastTheEnd = ([0, 1, 2] as const)
      .filter((each) => globalSize[each] % coarsening.groupSize[each] !== 0 || (folded && each === 0))
      .map((each) => onlyIf(compare('le', u32(globalSize[each]), id('globalId', each)), [RETURN]));
    const coarsener = new Coarsener(new Variance(body, differs, stepOf(coarsening)), coarsening);
    return { ...whole, body: coarsener.rewrite([...pastTheEnd, ...body]) };
  },
};

/** How far apart an invocation's work-items are. */
const stepOf = ({ dimension, factor, adjacent, groupSize }: Coarsening): number =>
  adjacent ? 1 : groupSize[dimension] / factor;

const id = (value: LaunchValue, dimension: Dimension): Expr => ({
  kind: 'launch',
  type: 'u32',
  value,
  dimension,
});

const isIdIn = (dimension: Dimension, leaf: Expr): boolean =>
  leaf.kind === 'launch' &&
  leaf.dimension === dimension &&
  (leaf.value === 'globalId' || leaf.value === 'localId');

/** Such a statement may wait for another work-item, or see which run together. */
const dependsOnOthers = (statement: Statement): boolean =>
  (statement.kind === 'atomic' && placeOf(statement.pointer).region.kind !== 'faults') ||
  statement.kind === 'fence' ||
  statement.kind === 'subGroup' ||
  ('volatile' in statement && statement.volatile);

/** Whether a function with this statement does more than turn operands into results. */
function isOfOneItem(statement: Statement): boolean {
  let found = ['store', 'atomic', 'barrier', 'declare'].includes(statement.kind);
  for (const operand of operandsOf(statement)) {
    forEachExpr(operand, (leaf) => {
      found ||= leaf.kind === 'launch' || isPrivate(leaf);
    });
  }
  return found;
}

const isGuard = (statement: Statement): statement is Statement & { kind: 'if' } =>
  statement.kind === 'if' && statement.accept[0]?.kind === 'return' && statement.reject.length === 0;

/** The same code with each `return` as `if (c) return` at the top level, and a last `if (c) A` as `if (!c) return; A`. */
function withGuards(body: Block): Block {
  const last = body.at(-1);
  if (last?.kind === 'return') return withGuards(body.slice(0, -1));
  if (last?.kind === 'if' && last.reject.length === 0)
    return withGuards([...body.slice(0, -1), ...unless(apply('not', last.condition), last.accept)]);
  return body.flatMap((statement) => {
    if (isGuard(statement) || countStatements([statement], isReturn) === 0) return statement;
    const giving = (value: number): Statement => ({ kind: 'return', values: [constant('bool', value)] });
    const asked = [
      ...rewriteStatements([statement], (each) => (isReturn(each) ? giving(1) : each)),
      giving(0),
    ];
    const straight = withOneReturn({ name: 'part', parameters: [], results: ['bool'], body: asked }).body;
    return [...straight.slice(0, -1), onlyIf(operandsOf(straight.at(-1)!)[0]!, [RETURN])];
  });
}

const unless = (condition: Expr, rest: Block): Block =>
  rest.length === 0 || isReturn(rest[0]!) ? [] : [onlyIf(condition, [RETURN]), ...rest];

/** One of an invocation's work-items. */
class Item {
  /** Null until it may have returned. */
  isAlive: Local | null = null;
  private readonly locals = new Map<Local, Local>();
  private readonly variables = new Map<Allocation, Allocation>();

  constructor(
    private readonly variance: Variance,
    private readonly dimension: Dimension,
    private readonly localId: Expr,
    private readonly globalId: Expr,
  ) {}

  readonly expr = (expr: Expr): Expr =>
    mapLeaves(expr, (leaf) => {
      if (leaf.kind === 'local') return read(this.local(leaf.local));
      if (leaf.kind === 'region' && isPrivate(leaf))
        return pointerTo(this.variable(leaf.region as Allocation));
      if (leaf.kind !== 'launch' || !isIdIn(this.dimension, leaf)) return leaf;
      return leaf.value === 'localId' ? this.localId : this.globalId;
    });

  readonly statement = (statement: Statement): Statement =>
    statement.kind === 'declare'
      ? { kind: 'declare', allocation: this.variable(statement.allocation) }
      : mapBlocks(mapTargets(mapOperands(statement, this.expr), this.local), (block) =>
          block.map(this.statement),
        );

  private readonly local = (local: Local): Local => {
    if (!this.variance.ofLocal(local)) return local;
    if (!this.locals.has(local)) this.locals.set(local, { name: local.name, type: local.type });
    return this.locals.get(local)!;
  };

  private variable(variable: Allocation): Allocation {
    if (!this.variables.has(variable)) this.variables.set(variable, { ...variable });
    return this.variables.get(variable)!;
  }
}

class Coarsener {
  private readonly items: readonly Item[];

  constructor(
    private readonly variance: Variance,
    coarsening: Coarsening,
  ) {
    const { dimension, factor, adjacent, groupSize } = coarsening;
    const size = groupSize[dimension];
    const [place, group] = [id('localId', dimension), id('groupId', dimension)];
    this.items = Array.from({ length: factor }, (_, at) => {
      const first = adjacent ? apply('mul', place, u32(factor)) : place;
      const step = u32(at * stepOf(coarsening));
      const globalId = apply('add', apply('add', apply('mul', group, u32(size)), first), step);
      return new Item(variance, dimension, apply('add', first, step), globalId);
    });
  }

  rewrite(block: Block): Block {
    return block.flatMap((statement) => {
      if (isGuard(statement) && this.variance.ofExpr(statement.condition))
        return this.guard(statement.condition);
      // It may read the common bits of a value that differs, and any work-item has those.
      if (!this.variance.ofStatement(statement))
        return mapBlocks(mapOperands(statement, this.items[0]!.expr), (nested) => this.rewrite(nested));
      const mustBeAlive = countStatements([statement], hasEffect) > 0;
      return this.items.map((item) =>
        item.isAlive && mustBeAlive
          ? onlyIf(read(item.isAlive), [item.statement(statement)])
          : item.statement(statement),
      );
    });
  }

  private guard(returns: Expr): Block {
    const updates = this.items.map((item) => {
      const goesOn = apply('not', item.expr(returns));
      const value = item.isAlive ? apply('and', read(item.isAlive), goesOn) : goesOn;
      item.isAlive = { name: 'alive', type: 'bool' };
      return assign(item.isAlive, value);
    });
    const anyAlive = this.items.map(({ isAlive }) => read(isAlive!)).reduce((a, b) => apply('or', a, b));
    return [...updates, onlyIf(apply('not', anyAlive), [RETURN])];
  }
}

/** A loop counts, since it need not end for the values of a work-item that has returned. */
const hasEffect = (statement: Statement): boolean =>
  (statement.kind === 'store' && !isPrivate(pointerTo(placeOf(statement.pointer).region))) ||
  statement.kind === 'atomic' ||
  statement.kind === 'loop' ||
  (statement.kind === 'call' && countStatements(statement.callee.body, hasEffect) > 0);
