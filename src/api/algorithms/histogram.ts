import type { Submitter } from '../compute';
import { expressionOf, type Operands } from './expression';
import { requireApart, requireType, type Span, submit } from './job';

/** Up to so many bins, each group counts in local memory first. */
const LOCAL_BINS = 2048;

/** Counts how often the expression, rounded down, gives each index of `counts`. Other values are left out. */
export function histogram<Submitted>(
  queue: Submitter<Submitted>,
  counts: Span<Uint32Array>,
  expression: string,
  operands: Operands,
  ...surplus: []
): Submitted {
  return submit(queue, 'histogram(queue, counts, expression, operands)', surplus, (job) => {
    const bins = job.use('write', counts, 'counts');
    requireType(bins, Uint32Array);
    const bin = expressionOf(job, expression, operands);
    for (const input of bin.inputs) requireApart(input, bins);
    const { clear_bins, count_bins } = job.kernels<'clear_bins' | 'count_bins'>(
      bin.define('uint', `${bin.text} >= 0 && ${bin.text} < 0x80000000u ? (uint)${bin.text} : UINT_MAX`),
      `KERNEL clear_bins(uint length, uint chunk, global uint *counts, uint start) {
        CHUNK;
        for (uint i = first + item; i < end; i += GROUP) counts[start + i] = 0;
      }
      KERNEL count_bins(uint length, uint chunk, global uint *counts, uint start, uint bins${bin.parameters}) {
        CHUNK;
        local uint tallies[${LOCAL_BINS}];
        uint local_bins = bins <= ${LOCAL_BINS} ? bins : 0;
        for (uint bin = item; bin < local_bins; bin += GROUP) tallies[bin] = 0;
        SYNC;
        for (uint i = first + item; i < end; i += GROUP) {
          uint bin = ${bin.at('i')};
          if (bin < local_bins) ${job.layout.group === 1 ? 'tallies[bin]++' : 'atomic_inc(tallies + bin)'};
          else if (bin < bins) atomic_inc(counts + start + bin);
        }
        SYNC;
        for (uint bin = item; bin < local_bins; bin += GROUP) {
          if (tallies[bin] > 0) atomic_add(counts + start + bin, tallies[bin]);
        }
      }`,
    );
    job.launch(clear_bins, bins.length, [...bins.args]);
    job.launch(count_bins, bin.length, [...bins.args, bins.length, ...bin.args]);
  });
}
