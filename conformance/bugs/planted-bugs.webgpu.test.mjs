import { describe, expect, test } from 'vitest';
import { openDevice, reportOf } from '../../harness/opencl.mjs';
import { plantedBugs } from './kernels.mjs';

process.env.STRICTCL_BACKEND = 'webgpu,cpu';
process.env.STRICTCL_CHECK = 'bounds';
const [webgpu, cpu] = [0, 1].map((platform) => openDevice(0, platform));
const bugs = plantedBugs.filter(({ isOfBounds }) => isOfBounds);

test('there are 17', () => expect(bugs).toHaveLength(17));

describe.each(bugs)('$name', ({ kind, lines, wrong, right }) => {
  test('is reported at its line, in the words of cpu', () => {
    const report = reportOf(webgpu, wrong());
    expect(report?.split('\n')[0]).toContain(kind);
    expect(report).toContain(`:${lines[0]}:`);
    expect(report).toBe(reportOf(cpu, wrong()));
  });

  test('has a twin that runs cleanly', () => expect(reportOf(webgpu, right())).toBeNull());
});
