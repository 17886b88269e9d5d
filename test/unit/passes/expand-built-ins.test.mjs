import { expect, test } from 'vitest';
import { fromCompiler, functionsAfter, printedFunction } from './run-pass.mjs';

const source = `kernel void k(write_only image2d_t picture, global int *p, local int *near) {
  write_imagei(picture, (int2)(1, 2), (int4)3);
  async_work_group_copy(near, p, 4, 0);
}`;
const withBuiltIns = (builtIns) =>
  printedFunction('k', source, ['expand-built-ins'], { capabilities: { builtIns } });

test('built-ins become calls into the library', () => {
  expect(withBuiltIns([])).toMatchInlineSnapshot(`
    fn k(picture: ptr, p: ptr, near: ptr) {
      call write_imagei(picture, 1, 2, 3, 3, 3, 3)
      t: u32 = call async_work_group_copy(near, p, 4, 0)
    }
  `);
});

test('a built-in stays an operation if the target has its family', () => {
  expect(withBuiltIns(['image'])).toMatch(/image write_imagei\(.*call async_work_group_copy\(/s);
  expect(withBuiltIns(['collective'])).toMatch(/call write_imagei\(.*collective async_work_group_copy\(/s);
});

test('a call keeps the targets and the location of its built-in', () => {
  const reading = 'kernel void k(read_only image2d_t i, global int4 *p) { *p = read_imagei(i, (int2)0); }';
  const { body } = functionsAfter(reading, ['expand-built-ins']).at(-2);
  const call = body.find(({ kind }) => kind === 'call');
  expect(call.targets).toHaveLength(4);
  expect(reading.slice(call.location.offset)).toMatch(/^read_imagei/);
});

test('a built-in that the target has reaches the end of the pipeline, with its pointers resolved', () => {
  const choosing = `kernel void k(global int *p, global int *q, local int *near, int c) {
    async_work_group_copy(c ? p : q + 1, near, 4, 0);
  }`;
  const passes = fromCompiler('pipeline').PASSES.map(({ name }) => name);
  const settings = { capabilities: { builtIns: ['collective'], longs: true } };
  const text = printedFunction('k', choosing, passes, settings);
  expect(
    text.match(/collective async_work_group_copy\(offset\(&arg[01], \S+\), &arg2, 4, 0\)/g),
  ).toHaveLength(2);
  const regions = fromCompiler('analysis/usage').accessedRegions(functionsAfter(choosing, passes, settings));
  expect(Object.fromEntries([...regions].map(([{ index }, { written }]) => [index, written]))).toEqual({
    0: true,
    1: true,
    2: false,
  });
});
