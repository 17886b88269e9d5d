/** Reductions in two launches: groups fold their chunks, and one group folds their totals. */
import type { Submitter } from '../compute';
import { isFloating } from '../compute/elements';
import { refusal } from '../compute/errors';
import { type Expression, expressionOf, type Operands } from './expression';
import { type Elements, elementsOf, type Job, requireLength, type Span, submit } from './job';
import { combinerOf, foldChunksSource, type Operator } from './operators';

/** Combines the expression's values in the type of `target`, which is one element. */
export function mapReduce<Submitted>(
  queue: Submitter<Submitted>,
  target: Span,
  operator: Operator,
  expression: string,
  operands: Operands,
  ...surplus: []
): Submitted {
  return submit(queue, 'mapReduce(queue, target, operator, expression, operands)', surplus, (job) => {
    const to = job.use('write', target, 'target');
    reduce(job, to, operator, expressionOf(job, expression, operands, { target: to }));
  });
}

/** Multiplies and adds in the type of `target`, which is one element. */
export function dot<Submitted>(
  queue: Submitter<Submitted>,
  a: Span,
  b: Span,
  target: Span,
  ...surplus: []
): Submitted {
  return submit(queue, 'dot(queue, a, b, target)', surplus, (job) => {
    const [left, right] = [elementsOf(a, 'a'), elementsOf(b, 'b')];
    const to = job.use('write', target, 'target');
    requireLength(right, left.length, ', as a does');
    for (const factor of [left, right]) requireNoTruncation(factor, to);
    const type = isFloating(to.type) ? to.scalar : to.type.BYTES_PER_ELEMENT === 8 ? 'ulong' : 'uint';
    reduce(job, to, 'sum', expressionOf(job, `(${type})a * (${type})b`, { a, b }));
  });
}

export function requireNoTruncation(source: Elements, target: Elements): void {
  if (!isFloating(source.type) || isFloating(target.type)) return;
  throw refusal(
    `${source.name} holds fractions, which the ${target.type.name} elements of target would lose`,
  );
}

function reduce(job: Job, to: Elements, operator: Operator, value: Expression): void {
  requireLength(to, 1, ', such as buffer.range(0, 1)');
  const combiner = combinerOf(operator, to.scalar);
  const { fold_chunks, fold_totals } = job.kernels<'fold_chunks' | 'fold_totals'>(
    value.define(to.scalar) + combiner.functions,
    `${foldChunksSource(combiner, value.parameters, value.at)}
    KERNEL fold_totals(uint length, uint chunk, global const Total *totals, global Total *target, uint start) {
      CHUNK;
      local Total sums[GROUP];
      ${combiner.fold((index) => `totals[${index}]`, 'first', 'end')}
      if (item == 0) target[start] = total;
    }`,
  );
  const groups = job.groupsFor(value.length);
  const totals = job.scratch(to.type, job.layout.mostGroups);
  job.launch(fold_chunks, value.length, [totals, ...value.args]);
  job.launch(fold_totals, groups, [totals, ...to.args], { chunk: groups, groups: 1 });
}
