/** Sums, minima and maxima, in two launches: work-groups reduce their shares, and one group reduces their results. */
import { choose } from './checks';
import { type ArrayType, isFloating, scalarOf } from './elements';
import { refusal } from './errors';
import { launchSteps } from './launch';
import type { Region } from './memory';
import { Plan } from './plan';
import { buildProgram, type Kernel } from './program';
import { scratchBuffer } from './scratch';
import type { ContextState, Step } from './step';
import { isStruct } from './structs';

export type Reduction = 'sum' | 'min' | 'max';

const GROUP_SIZE = 128;
const MOST_GROUPS = 1024;
/** A work-item takes at least this many elements before another group is started. */
const SHARE = 16;

const source = `
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define add(a, b) ((a) + (b))
#define REDUCE(name, Element)                                                                           \\
  kernel void name(global const Element *in, ulong start, ulong count, global Total *out, ulong at) {   \\
    local Total totals[${GROUP_SIZE}];                                                                  \\
    size_t item = get_local_id(0), first = start, end = count;                                          \\
    Total total = IS_SUM ? 0 : in[first];                                                               \\
    for (size_t i = get_global_id(0); i < end; i += get_global_size(0))                                 \\
      total = COMBINE(total, (Total)in[first + i]);                                                     \\
    totals[item] = total;                                                                               \\
    for (size_t gap = get_local_size(0) / 2; gap > 0; gap /= 2) {                                       \\
      barrier(CLK_LOCAL_MEM_FENCE);                                                                     \\
      if (item < gap) totals[item] = COMBINE(totals[item], totals[item + gap]);                         \\
    }                                                                                                   \\
    if (item == 0) out[(size_t)at + get_group_id(0)] = totals[0];                                       \\
  }
REDUCE(shares, Given)
REDUCE(results, Total)
`;

const combiners = {
  sum: { integers: 'add', floats: 'add' },
  min: { integers: 'min', floats: 'fmin' },
  max: { integers: 'max', floats: 'fmax' },
};

/** @internal A sum is computed in the target's type. */
export function reduceSteps(plan: Plan, reduction: Reduction, from: Region, to: Region): Step[] {
  validateReduction(reduction, from, to);
  const { contextState } = plan;
  const { type } = to.memory;
  const { shares, results } = kernelsFor(contextState, reduction, from.memory.type, type);
  const size = 2 ** Math.floor(Math.log2(Math.min(GROUP_SIZE, shares.maxGroupSize, results.maxGroupSize)));
  const groups = Math.min(MOST_GROUPS, Math.ceil(from.length / (size * SHARE)));
  // The regions are already declared. The kernels take whole buffers, since a range may start anywhere.
  const scratchPlan = new Plan(contextState, null, plan.pool);
  const launch = (count: number, call: ReturnType<Kernel>) =>
    launchSteps(scratchPlan, { global: [count * size], local: [size], offset: null }, call);
  if (groups <= 1)
    return launch(1, shares(from.memory, from.origin[0], from.length, to.memory, to.origin[0]));

  const totals = scratchBuffer(contextState, type, groups);
  plan.temporary(totals.handle);
  return [
    ...launch(groups, shares(from.memory, from.origin[0], from.length, totals, 0)),
    ...launch(1, results(totals, 0, groups, to.memory, to.origin[0])),
  ];
}

function validateReduction(reduction: Reduction, from: Region, to: Region): void {
  choose(combiners, reduction, 'reduction');
  if (from.shape !== 'range' || to.shape !== 'range')
    throw refusal('a reduction takes buffers, or ranges of them');
  if (to.length !== 1)
    throw refusal(`target must be one element, such as buffer.range(0, 1), but has ${to.length}`);
  const [given, total] = [from.memory.type, to.memory.type];
  const struct = [given, total].find(isStruct);
  if (struct) throw refusal(`a reduction takes numbers, but is given ${struct.name} structs`);
  const fits =
    reduction === 'sum' ? isFloating(total) || !isFloating(given) : scalarOf(given) === scalarOf(total);
  if (!fits)
    throw refusal(`the ${reduction} of ${given.name} elements cannot be stored in those of ${total.name}`);
  if (from.length === 0 && reduction !== 'sum') throw refusal(`an empty range has no ${reduction}`);
}

function kernelsFor(contextState: ContextState, reduction: Reduction, given: ArrayType, total: ArrayType) {
  const defines = {
    Given: scalarOf(given),
    Total: scalarOf(total),
    COMBINE: combiners[reduction][isFloating(total) ? 'floats' : 'integers'],
    IS_SUM: reduction === 'sum',
  };
  const key = Object.values(defines).join(' ');
  if (!contextState.programs.has(key))
    contextState.programs.set(key, buildProgram(contextState, source, { defines }));
  return contextState.programs.get(key)!.kernels as Record<'shares' | 'results', Kernel>;
}

/** @internal Integers are summed in 64 bits, so that they do not wrap. */
export function resultTypeOf(reduction: Reduction, type: ArrayType): ArrayType {
  if (reduction !== 'sum' || isFloating(type) || isStruct(type)) return type;
  return scalarOf(type).startsWith('u') ? BigUint64Array : BigInt64Array;
}
