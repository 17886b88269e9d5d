// "A program binary built for a parent device can be used by all its sub-devices."
import cl from 'strictcl';
import { describe, expect, test } from 'vitest';

const [parent] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
const canDivide = cl.getDeviceInfo(parent, cl.DEVICE_PARTITION_MAX_SUB_DEVICES) > 1;

describe.skipIf(!canDivide)('a sub-device', () => {
  const [part] = canDivide ? cl.createSubDevices(parent, [cl.DEVICE_PARTITION_EQUALLY, 1, 0]) : [];
  const context = canDivide && cl.createContext(null, [part, parent]);

  function builtFor(...builds) {
    const program = cl.createProgramWithSource(context, 'kernel void put(global int *out) { *out = VALUE; }');
    for (const [device, value] of builds) cl.buildProgram(program, [device], `-DVALUE=${value}`);
    return program;
  }

  function resultOn(device, program) {
    const [queue, kernel] = [cl.createCommandQueue(context, device, 0), cl.createKernel(program, 'put')];
    const [out, result] = [cl.createBuffer(context, 0, 4), new Int32Array(1)];
    cl.setKernelArg(kernel, 0, 'int*', out);
    cl.enqueueNDRangeKernel(queue, kernel, 1, null, [1]);
    cl.enqueueReadBuffer(queue, out, true, 0, 4, result);
    return result[0];
  }

  test("reports and runs its parent's build", () => {
    const program = builtFor([parent, 5]);
    expect(cl.getProgramBuildInfo(program, part, cl.PROGRAM_BUILD_STATUS)).toBe(cl.BUILD_SUCCESS);
    expect(resultOn(part, program)).toBe(5);
  });

  test('prefers its own build, which does not serve the parent', () => {
    const program = builtFor([parent, 5], [part, 6]);
    expect([resultOn(parent, program), resultOn(part, program)]).toEqual([5, 6]);
    expect(() => resultOn(parent, builtFor([part, 6]))).toThrow(
      expect.objectContaining({ codeName: 'CL_INVALID_PROGRAM_EXECUTABLE' }),
    );
  });
});
