// The standing check of image formats, in vector code and on workers.
import cl from 'strictcl';
import { expect, test } from 'vitest';
import { blankImage, openDevice, reportOf } from '../../harness/opencl.mjs';

const opened = openDevice();
const picture = (type) => blankImage(cl[type], { width: 4, height: 4 });

// From the tables of image read and write functions in the OpenCL C specification.
const fitting = {
  f: ['UNORM_INT8', 'UNORM_INT16', 'SNORM_INT8', 'SNORM_INT16', 'HALF_FLOAT', 'FLOAT'],
  i: ['SIGNED_INT8', 'SIGNED_INT16', 'SIGNED_INT32'],
  ui: ['UNSIGNED_INT8', 'UNSIGNED_INT16', 'UNSIGNED_INT32'],
};
const colours = { f: 'float4', i: 'int4', ui: 'uint4', h: 'half4' };

test.each(Object.keys(colours).flatMap((suffix) => ['read', 'write'].map((verb) => [verb, suffix])))(
  '%s_image%s runs on just the channel types that it is for',
  (verb, suffix) => {
    const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(${verb}_only image2d_t image) {
        ${verb}_image${suffix}(image, (int2)0${verb === 'write' ? `, (${colours[suffix]})1` : ''});
      }`;
    const runs = (type) => reportOf(opened, { source, args: [picture(type)], global: 1 }) === null;
    expect(Object.values(fitting).flat().filter(runs)).toEqual(fitting[suffix] ?? fitting.f);
  },
);

const choosing = `uint4 fetch(read_only image2d_t image) { return read_imageui(image, (int2)0); }
kernel void k(global uint *out, read_only image2d_t good, read_only image2d_t bad, int from) {
  int i = get_global_id(0);
  for (int round = 0; round < 20; round++) out[i] += i >= from && i % 4 != 3 ? fetch(bad).x : fetch(good).x;
}`;
const launch = (from, options) => {
  const args = [new Uint32Array(2 ** 16), picture('UNSIGNED_INT8'), picture('FLOAT'), from];
  return reportOf(opened, { source: choosing, options, args, global: 2 ** 16 });
};

test.each(['', '-cl-opt-disable'])(
  'a call counts only once a work-item makes it, with options "%s"',
  (options) => {
    expect(launch(2 ** 16, options)).toBeNull();
    expect(launch(40_002, options).split('\n').slice(0, 2)).toEqual([
      "image format mismatch in kernel 'k' by work-item 40002",
      "<source>:1:49: read_imageui on argument 2 'bad', whose channel type CL_FLOAT needs read_imagef",
    ]);
  },
);

test('a kernel may choose its function by the format', () => {
  const source = `kernel void k(read_only image2d_t image, global float *out) {
    if (get_image_channel_data_type(image) == CLK_FLOAT) *out = read_imagef(image, (int2)0).x;
    else *out = read_imagei(image, (int2)0).x;
  }`;
  for (const type of ['FLOAT', 'SIGNED_INT8'])
    expect(reportOf(opened, { source, args: [picture(type), new Float32Array(1)], global: 1 })).toBeNull();
});
