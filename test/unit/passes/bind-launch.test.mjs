import { expect, test } from 'vitest';
import { fromCompiler, printed, printedBody, printedFunction } from './run-pass.mjs';

const { CL } = fromCompiler('../spec/constants');
const { simplify } = fromCompiler('transform/simplify');

/** Inlines the work-item functions, and leaves all that the launch fixes to the pass under test. */
const inline = {
  name: 'inline',
  run: (entry, context) => simplify.run(entry, { ...context, specialisation: null }),
};
const passes = ['enter-kernel', inline, 'bind-launch'];

test.each([
  ['get_local_size(1)', { localSize: [8, 4, 1] }, '4'],
  ['get_local_size(1)', { localSize: null }, 'localSize.y'],
  ['get_local_id(2)', { localSize: [8, 4, 1] }, '0'],
  ['get_local_id(1)', { localSize: [8, 4, 1] }, 'localId.y'],
  ['get_global_offset(0)', { partial: false }, '0'],
  ['get_global_offset(0)', { partial: true }, 'globalOffset.x'],
  ['get_global_offset(0)', { partial: undefined }, 'globalOffset.x'],
  ['get_enqueued_local_size(0)', { partial: false }, '64'],
  ['get_enqueued_local_size(0)', { partial: true }, 'enqueuedLocalSize.x'],
  ['get_global_id(1)', { folded: true }, '0'],
  ['get_global_id(0)', { folded: true }, 'globalId.x'],
  ['get_global_id(1)', { folded: false }, 'globalId.y'],
  ['get_local_size(0)', null, 'localSize.x'],
])('%s in the launch %j is %s', (call, launch, value) => {
  const text = printedBody(`*p = ${call};`, passes, { launch, options: '-cl-std=CL3.0' });
  expect(/= (?:convert.i32\()?([\w.]+)/.exec(text)[1]).toBe(value);
});

test('null buffers and samplers are put in, and other arguments are not', () => {
  const source = 'kernel void k(global int *none, global int *some, sampler_t s, int n) {}';
  const facts = [{ kind: 'null' }, { kind: 'buffer' }, { kind: 'sampler', bits: 18 }, { kind: 'value' }];
  expect(
    printedFunction('k.2', source, ['bind-launch'], { launch: { arguments: facts } }),
  ).toMatchInlineSnapshot(`
    fn k.2() {
      call k(&null, &arg1, 18, arg3)
    }
  `);
});

test("an image's format is put in once the image is known, and its size is not", () => {
  const source = `kernel void k(read_only image2d_t i, global int *p) {
    *p = get_image_channel_order(i) + get_image_width(i);
  }`;
  const text = printed(source, passes);
  expect(text).toContain(`${CL.RGBA}`);
  expect(text).toContain('width(&arg0)');
});
