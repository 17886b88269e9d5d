import cl from 'strictcl';
import { expect, test } from 'vitest';
import { CHECKED, printed, printedFunction } from './run-pass.mjs';

const source = `kernel void k(read_only image2d_array_t in, sampler_t how, global int4 *p) {
  *p = read_imagei(in, how, (float4)(1, 2, 3, 4));
}`;
const on = (channelType, more) => ({
  ...CHECKED,
  launch: {
    arguments: [{ kind: 'image', channelOrder: cl.RGBA, channelType }, { kind: 'value' }, { kind: 'buffer' }],
    ...more,
  },
});
const SIMPLIFIED = ['expand-built-ins', 'enter-kernel', 'simplify'];

test('the test of a format that fits folds away, and leaves the code as it would be', () => {
  const settings = on(cl.SIGNED_INT8);
  expect(printed(source, ['check-images'], settings)).toContain('notice imageFormat(in)');
  expect(printed(source, ['check-images', ...SIMPLIFIED], settings)).toBe(
    printed(source, SIMPLIFIED, settings),
  );
});

test('a format that does not fit leaves the bare notice', () => {
  expect(printedFunction('k', source, ['check-images', ...SIMPLIFIED], on(cl.UNSIGNED_INT8))).toMatch(
    /^ {2}notice imageFormat\(&arg0\)$/m,
  );
});

test('an access is noticed on request, without the coordinate that is ignored', () => {
  const after = (images) => printed(source, ['check-images'], on(cl.SIGNED_INT8, { notices: { images } }));
  expect(after(true)).toMatch(/notice imageAccess\(in, how, 1[.\df]*, 2[.\df]*, 3[.\df]*\)/);
  expect(after(false)).not.toContain('imageAccess');
});

test('a target that reports no faults gets nothing', () => {
  expect(printed(source, ['check-images'], { launch: on(cl.FLOAT).launch })).not.toContain('notice');
});
