import type { Submitter } from '../compute';
import { expressionOf, type Operands } from './expression';
import { requireApart, type Span, submit } from './job';

/** Stores the expression's value at each index `i` of `target`. */
export function map<Submitted>(
  queue: Submitter<Submitted>,
  target: Span,
  expression: string,
  operands: Operands = {},
  ...surplus: []
): Submitted {
  return submit(queue, 'map(queue, target, expression, operands)', surplus, (job) => {
    const to = job.use('write', target, 'target');
    // With one pointer to what it writes, a CPU's compiler can vectorise the loop.
    const value = expressionOf(job, expression, operands, {
      target: to,
      leader: to,
      inPlace: '(target + start)',
    });
    for (const input of value.inputs) requireApart(input, to, { mayCoincide: true });
    const { map_elements } = job.kernels<'map_elements'>(
      value.define(to.scalar),
      `KERNEL map_elements(uint length, uint chunk, global ${to.scalar} *restrict target, uint start${value.parameters}) {
        CHUNK;
        for (uint i = first + item; i < end; i += GROUP) (target + start)[i] = ${value.at('i')};
      }`,
    );
    job.launch(map_elements, to.length, [...to.args, ...value.args]);
  });
}
