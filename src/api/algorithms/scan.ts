/**
 * Scans in two launches, so that no group waits for another: groups fold their chunks, and then each scans its chunk,
 * starting from the totals of those before it. Compaction is a scan that counts the elements to keep.
 */
import type { DeviceBuffer, KernelArgument, Submitter, TypedArray } from '../compute';
import { type ArrayType, scalarOf } from '../compute/elements';
import { refusal } from '../compute/errors';
import { expressionOf, type Operands } from './expression';
import { type Job, requireApart, requireLength, requireType, type Span, submit } from './job';
import { combinerOf, foldChunksSource, type Operator } from './operators';
import { requireNoTruncation } from './reduce';

/** Element `i` of `target` combines those of `source` up to and with `i`, in the target's type. */
export function inclusiveScan<Submitted>(
  queue: Submitter<Submitted>,
  source: Span,
  target: Span,
  operator: Operator = 'sum',
  ...surplus: []
): Submitted {
  const usage = 'inclusiveScan(queue, source, target, operator)';
  return submit(queue, usage, surplus, (job) => scan(job, source, target, operator, true));
}

/** Element `i` of `target` combines those of `source` before `i`, in the target's type. */
export function exclusiveScan<Submitted>(
  queue: Submitter<Submitted>,
  source: Span,
  target: Span,
  operator: Operator = 'sum',
  ...surplus: []
): Submitted {
  const usage = 'exclusiveScan(queue, source, target, operator)';
  return submit(queue, usage, surplus, (job) => scan(job, source, target, operator, false));
}

function scan(job: Job, source: Span, target: Span, operator: Operator, isInclusive: boolean): void {
  const [from, to] = [job.use('read', source, 'source'), job.use('write', target, 'target')];
  requireLength(to, from.length, ', as source does');
  requireNoTruncation(from, to);
  requireApart(from, to, { mayCoincide: true });
  prefixScanner(job, from.type, to.type, operator)(from.length, from.args, [...to.args, isInclusive]);
}

/** Gives a function that replaces the first counts of a buffer with the sums of those before them. */
export function offsetScanner(job: Job): (counts: DeviceBuffer, length: number) => void {
  const launch = prefixScanner(job, Uint32Array, Uint32Array, 'sum');
  return (counts, length) => launch(length, [counts, 0], [counts, 0, false]);
}

function prefixScanner(job: Job, given: ArrayType, total: ArrayType, operator: Operator) {
  return scanner(job, total, operator, {
    functions: '',
    inputs: `, global const ${scalarOf(given)} *source, uint source_start`,
    valueAt: (index) => `(Total)(source + source_start)[${index}]`,
    outputs: 'global Total *target, uint start, uint is_inclusive',
    store: '(target + start)[i] = is_inclusive ? after : before;',
    finish: '',
  });
}

/** Copies the elements of `source` at which `condition` holds to the start of `target`, in order, and counts them. */
export function compact<Submitted, T extends TypedArray>(
  queue: Submitter<Submitted>,
  source: Span<T>,
  target: Span<NoInfer<T>>,
  count: Span<Uint32Array>,
  condition: string,
  operands: Operands = {},
  ...surplus: []
): Submitted {
  return submit(queue, 'compact(queue, source, target, count, condition, operands)', surplus, (job) => {
    const [from, to] = [job.use('read', source, 'source'), job.use('write', target, 'target')];
    const kept = job.use('write', count, 'count');
    const test = expressionOf(job, condition, operands, { leader: from });
    requireType(to, from.type);
    if (to.length < from.length)
      throw refusal(`target has ${to.length} elements, but needs room for all ${from.length} of source`);
    requireType(kept, Uint32Array);
    requireLength(kept, 1, ', such as buffer.range(0, 1)');
    requireApart(to, kept);
    for (const input of [from, ...test.inputs]) for (const output of [to, kept]) requireApart(input, output);

    const bits = bitsOf(from.type);
    const launch = scanner(job, Uint32Array, 'sum', {
      functions: test.define('uint', `${test.text} != 0`),
      inputs: test.parameters,
      valueAt: test.at,
      outputs:
        'global const void *source, uint from, global void *target, uint to, global uint *count, uint slot',
      store: `if (after != before) ((global ${bits} *)target)[to + before] = ((global const ${bits} *)source)[from + i];`,
      finish: 'if (item == 0 && end == length) count[slot] = total;',
    });
    launch(from.length, test.args, [...from.args, ...to.args, ...kept.args]);
  });
}

/** The unsigned type of the same size. Elements move as that, since a GPU may change a NaN or a denormal that it copies. */
export const bitsOf = (type: ArrayType) =>
  ['uchar', 'ushort', 'uint', 'ulong'][Math.log2(type.BYTES_PER_ELEMENT)]!;

/** The OpenCL C in which scans differ. */
interface ScanParts {
  readonly functions: string;
  /** Parameters for `valueAt`, each after a comma. */
  readonly inputs: string;
  valueAt(index: string): string;
  /** Parameters for `store` and `finish`. */
  readonly outputs: string;
  /** Sees the index `i`, and the totals `before` and `after` its element. */
  readonly store: string;
  /** Sees the `total` up to the chunk's `end`. */
  readonly finish: string;
}

function scanner(job: Job, type: ArrayType, operator: Operator, parts: ScanParts) {
  const { functions, inputs, valueAt, outputs, store, finish } = parts;
  const combiner = combinerOf(operator, scalarOf(type));
  const { fold_chunks, scan_chunks } = job.kernels<'fold_chunks' | 'scan_chunks'>(
    functions + combiner.functions,
    `${foldChunksSource(combiner, inputs, valueAt)}
    KERNEL scan_chunks(uint length, uint chunk, global const Total *totals, ${outputs}${inputs}) {
      CHUNK;
      local Total sums[GROUP];
      ${combiner.fold((index) => `totals[${index}]`, '0', 'group')}
    #if GROUP == 1
      // The chunk is summed apart, or small floats would vanish beside a large total.
      Total earlier = total, own = neutral();
      for (uint i = first; i < end; i++) {
        own = combine(own, ${valueAt('i')});
        Total before = total, after = total = combine(earlier, own);
        ${store}
      }
    #else
      // Neighbouring work-items load and store neighbouring elements. In between, each scans a run of the tile.
      local Total values[TILE];
      for (uint tile = first; tile < end; tile += TILE) {
        for (uint at = item; at < TILE; at += GROUP) values[at] = tile + at < end ? ${valueAt('tile + at')} : neutral();
        SYNC;
        local Total *run = values + item * RUN;
        Total own = run[0], all;
        for (uint k = 1; k < RUN; k++) run[k] = own = combine(own, run[k]);
        Total earlier = combine(total, scan_group(sums, own, &all));
        for (uint k = 0; k < RUN; k++) run[k] = combine(earlier, run[k]);
        SYNC;
        for (uint at = item; at < TILE && tile + at < end; at += GROUP) {
          uint i = tile + at;
          Total before = at > 0 ? values[at - 1] : total, after = values[at];
          ${store}
        }
        total = values[TILE - 1];
        SYNC;
      }
    #endif
      ${finish}
    }`,
  );
  const totals = job.scratch(type, job.layout.mostGroups);
  return (length: number, inputArgs: readonly KernelArgument[], outputArgs: readonly KernelArgument[]) => {
    job.launch(fold_chunks, length, [totals, ...inputArgs]);
    job.launch(scan_chunks, length, [totals, ...outputArgs, ...inputArgs]);
  };
}
