// What a kernel's parameters ask of its arguments, and of the device.
import cl from 'strictcl';
import node3d from 'strictcl/node-3d';
import { describe, expect, test } from 'vitest';
import { buildKernel, enqueueKernel, openDevice, setArguments } from '../../harness/opencl.mjs';
import { isNvidia } from '../support/drivers.mjs';
import { expectError } from '../support/refusals.mjs';

const opened = openDevice();
const info = (param) => cl.getDeviceInfo(opened.device, param);

describe('an integer and a floating-point type do not pass for each other', () => {
  const kernel = buildKernel(
    opened,
    `typedef float real;
     typedef uint2 pair;
     kernel void k(float scale, int count, float4 tint, real gain, pair size, long seed, global float *out) {}`,
  );
  const rows = [
    [0, 'int', 10, 'float', /argument 0 \(float scale\).*floating-point type.*integer.*'float' or null/],
    [0, 'bool', 1, 'float', /scale/],
    [1, 'float', 10, 'uint', /argument 1 \(int count\).*integer type.*floating-point.*'int' or null/],
    [2, 'int4', [1, 2, 3, 4], 'float4', /tint.*'float4'/],
    [3, 'uint', 1, 'float', /real gain.*'float'/],
    [4, 'float2', [1, 2], 'int2', /pair size.*'uint2'/],
    [5, 'double', 1, 'ulong', /seed.*'long'/],
  ];

  test.each(rows)('argument %i refuses %s', (index, type, value, fitting, reason) => {
    expectError(() => cl.setKernelArg(kernel, index, type, value), 'CL_INVALID_ARG_VALUE', reason);
    expectError(() => node3d.setKernelArg(kernel, index, type, value), 'CL_INVALID_ARG_VALUE', reason);
    expect(cl.setKernelArg(kernel, index, fitting, value)).toBe(cl.SUCCESS);
  });

  test('but bytes and the names of pointer types are free', () => {
    expect(cl.setKernelArg(kernel, 0, 'struct', Int32Array.of(10))).toBe(cl.SUCCESS);
    expect(cl.setKernelArg(kernel, 0, null, Int32Array.of(10))).toBe(cl.SUCCESS);
    expect(cl.setKernelArg(kernel, 6, 'int*', cl.createBuffer(opened.context, 0, 4))).toBe(cl.SUCCESS);
  });
});

describe('a launch is held to the limits of the device', () => {
  function launch(parameters, args) {
    const kernel = buildKernel(opened, `kernel void k(${parameters.join(', ')}) {}`);
    setArguments(opened, kernel, args);
    enqueueKernel(opened, kernel, 1);
    return cl.finish(opened.queue);
  }

  test('on constant arguments', () => {
    const buffer = cl.createBuffer(opened.context, 0, 4);
    const withConstants = (length) =>
      launch(
        Array.from({ length }, (_, at) => `constant int *c${at}`),
        Array(length).fill(buffer),
      );
    const most = info(cl.DEVICE_MAX_CONSTANT_ARGS);
    expect(withConstants(most)).toBe(cl.SUCCESS);
    expectError(() => withConstants(most + 1), 'CL_OUT_OF_RESOURCES', `${most + 1} constant arguments`);
  });

  // NVIDIA's compiler refuses such a kernel itself.
  test.skipIf(isNvidia(opened))('on the bytes of parameters', () => {
    const withBytes = (size) => {
      const kernel = buildKernel(opened, `struct S { char bytes[${size}]; }; kernel void k(struct S s) {}`);
      cl.setKernelArg(kernel, 0, 'struct', new Uint8Array(size));
      enqueueKernel(opened, kernel, 1);
      return cl.finish(opened.queue);
    };
    const most = info(cl.DEVICE_MAX_PARAMETER_SIZE);
    expect(withBytes(most)).toBe(cl.SUCCESS);
    expectError(() => withBytes(most + 1), 'CL_OUT_OF_RESOURCES', `${most + 1} bytes of parameters`);
  });
});
