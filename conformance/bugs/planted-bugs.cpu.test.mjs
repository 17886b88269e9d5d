import { describe, expect, test } from 'vitest';
import { openDevice, reportOf } from '../../harness/opencl.mjs';
import { plantedBugs } from './kernels.mjs';

process.env.STRICTCL_CHECK = 'all';
const opened = openDevice();

test('there are 46', () => expect(plantedBugs).toHaveLength(46));

describe.each(plantedBugs)('$name', ({ kind, lines, wrong, right }) => {
  test('is reported at its line', () => {
    const report = reportOf(opened, wrong());
    expect(report?.split('\n')[0]).toContain(kind);
    const named = [...report.matchAll(/:(\d+):\d+: /g)].map((match) => Number(match[1]));
    expect(named).toEqual(expect.arrayContaining(lines));
  });

  test('has a twin that runs cleanly', () => expect(reportOf(opened, right())).toBeNull());
});
