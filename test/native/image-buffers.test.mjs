import cl from 'strictcl';
import { expect, test } from 'vitest';
import { standIn } from './stand-in.mjs';

const { context, build, run } = standIn();
const format = { channel_order: cl.RGBA, channel_data_type: cl.UNSIGNED_INT8 };
const buffer = cl.createBuffer(context, 0, 64);
const image = cl.createImage(context, 0, format, { type: cl.MEM_OBJECT_IMAGE1D_BUFFER, width: 13, buffer });

const source = (access, name = 'k') => `
  kernel void ${name}(global int *out, ${access} image1d_buffer_t image) {
    out[0] = get_image_width(image);
    out[1] = get_image_channel_order(image);
    out[2] = get_image_channel_data_type(image);
  }`;

function expectAnswers(program) {
  const kernel = cl.createKernel(program, 'k');
  cl.setKernelArg(kernel, 1, null, image);
  expect(run(kernel, 3)).toEqual([13, cl.RGBA, cl.UNSIGNED_INT8]);
}

test.each([
  ['read_only', '-Werror'],
  ['write_only', '-cl-opt-disable'],
  ['read_write', '-cl-std=CL3.0'],
])('a kernel can query a %s 1D image buffer, built with %s', (access, options) => {
  expectAnswers(build(source(access), options));
});

test('two units that query a 1D image buffer link', () => {
  const units = ['k', 'other'].map((name) => cl.createProgramWithSource(context, source('read_only', name)));
  for (const unit of units) cl.compileProgram(unit);
  expectAnswers(cl.linkProgram(context, null, '', units));
});

test.each(['CL1.1', 'CL1.2', 'CL3.0'])(
  'what serves those queries leaves no trace in a build for %s',
  (version) => {
    const program = build(
      'kernel void k(global int *out) { *out = __LINE__; }',
      `-Werror -cl-std=${version}`,
    );
    expect(run(cl.createKernel(program, 'k'))).toEqual([1]);
  },
);
