import { expect, test } from 'vitest';
import { fromCompiler, printedBody, RESOLVED } from './run-pass.mjs';

const passes = [...RESOLVED, fromCompiler('transform/fix-values').fixValues, 'simplify'];
const launch = {
  tuning: { globalSize: [640, 1, 1], values: [null, [0xfd, 0xff, 0xff, 0xff], null], images: [] },
};

test('the range and the steady arguments become constants', () => {
  expect(printedBody('*p = a * (int)get_global_size(0) + b;', passes, { launch })).toContain('(arg2, -1920)');
});

test('a float operation is left to the device, though its operands are now known', () => {
  expect(printedBody('*p = sqrt(7.0f / (a * a));', passes, { launch })).toMatch(/sqrt\(div\(7\S*, 9\S*\)\)/);
});
