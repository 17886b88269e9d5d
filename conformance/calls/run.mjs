// Random calls, valid and invalid, over the whole C API: no crash, no hang, no object left over, and the same statuses
// and data as `null` gives with the device's profile.
import { parseArgs } from 'node:util';
import { setups } from '../../test/support/setups.mjs';
import { CALLS_PER_EPISODE, Comparison } from './compare.mjs';

const EPISODES_PER_PROCESS = 10;
const { values } = parseArgs({
  options: {
    setup: { type: 'string', multiple: true, default: ['native'] },
    sample: { type: 'string', default: '100000' },
    seed: { type: 'string', default: '0' },
    jobs: { type: 'string', default: '1' },
  },
});
const [sample, seed, jobs] = [values.sample, values.seed, values.jobs].map(Number);
if (
  ![sample, seed + 1, jobs].every((n) => Number.isInteger(n) && n > 0) ||
  values.setup.some((name) => !(name in setups))
) {
  console.error(
    `Usage: run.mjs [--setup ${Object.keys(setups).join('|')}]... [--sample CALLS] [--seed N] [--jobs N]`,
  );
  process.exit(2);
}

for (const setup of values.setup) {
  const comparison = new Comparison(setup);
  const end = seed + Math.ceil(sample / CALLS_PER_EPISODE);
  const totals = { calls: 0, successes: 0, faults: 0, names: new Set(), statuses: new Set() };
  let next = seed;
  const work = async () => {
    while (next < end) {
      const first = next;
      next = Math.min(end, first + EPISODES_PER_PROCESS);
      const { outcomes, faults } = await comparison.run(first, next - first);
      for (const { name, status } of outcomes) {
        totals.calls++;
        totals.successes += status === 'CL_SUCCESS';
        totals.names.add(name);
        totals.statuses.add(status);
      }
      totals.faults += faults.length;
      for (const fault of faults) console.log(fault);
      console.error(`${setup}: ${totals.calls} of ${sample} calls`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  comparison.close();
  const { calls, successes, faults, names, statuses } = totals;
  console.log(
    `${setup}: ${calls} calls of ${names.size} functions, ${successes} of them successful, ` +
      `${statuses.size} different statuses, ${faults} faults`,
  );
  if (faults > 0) process.exitCode = 1;
}
