// Names that a driver changes, and kernels that it cannot create or compile.
import koffi from 'koffi';
import cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { describe, expect, test } from 'vitest';
import { isNvidia } from '../support/drivers.mjs';
import { answering, poclVersion, real, standIn } from './stand-in.mjs';

const refusal = (codeName) => expect.objectContaining({ codeName });
const { device, context, build, run } = standIn();
const storing = (name, value) => `kernel void ${name}(global int *out) { *out = ${value}; }`;
const namesOf = (program) => cl.getProgramInfo(program, cl.PROGRAM_KERNEL_NAMES).split(';').sort();

function reloaded(program) {
  const [binary] = cl.getProgramInfo(program, cl.PROGRAM_BINARIES);
  const copy = cl.createProgramWithBinary(context, [device], [binary.byteLength], [binary]);
  cl.buildProgram(copy);
  return copy;
}

describe('the name of a built-in function', () => {
  // NVIDIA's macros turn these two into the names of other built-ins, which cannot be undone.
  const aliases = isNvidia({ device }) ? [] : ['atomic_add', 'convert_int4_sat'];
  const names = ['_cl_mine', ...aliases, 'dot', 'normalize', 'plain', 'vload4'];
  const source = names.map(storing).join('\n');

  test.each([
    ['source', () => build(source)],
    ['a binary', () => reloaded(build(source))],
  ])('can name a kernel, from %s', (_, make) => {
    const program = make();
    expect(namesOf(program)).toEqual(names);
    const kernel = cl.createKernel(program, 'normalize');
    expect(cl.getKernelInfo(kernel, cl.KERNEL_FUNCTION_NAME)).toBe('normalize');
    expect(run(kernel)).toEqual([names.indexOf('normalize')]);
    expect(run(cl.createKernel(program, '_cl_mine'))).toEqual([0]);
  });

  test('can name a parameter or a struct, whose layout is still found', () => {
    const program = build(`
      struct cross { char a; int b; };
      kernel void k(global int *out, struct cross step, int _cl_own) { *out = step.a + step.b; }`);
    const kernel = cl.createKernel(program, 'k');
    expect([1, 2].map((at) => cl.getKernelArgInfo(kernel, at, cl.KERNEL_ARG_NAME))).toEqual([
      'step',
      '_cl_own',
    ]);
    expect(cl.getKernelArgInfo(kernel, 1, cl.KERNEL_ARG_TYPE_NAME)).toBe('struct cross');
    cl.setKernelArg(kernel, 1, null, { a: 1, b: 20 });
    cl.setKernelArg(kernel, 2, 'int', 0);
    expect(run(kernel)).toEqual([21]);
  });
});

describe("a driver that refuses to create one kernel, as Apple's may", () => {
  const INVALID_KERNEL = -48;
  const source = storing('refused', 1) + storing('usable', 2);
  const picky = standIn({
    clCreateKernel(program, name, status) {
      if (name !== 'refused') return real.clCreateKernel(program, name, status);
      koffi.encode(status, 'int', INVALID_KERNEL);
      return null;
    },
  });
  const itsRefusal = expect.objectContaining({
    code: INVALID_KERNEL,
    reason: expect.stringContaining('refused'),
  });

  test('still builds the program and runs the others', () => {
    const program = picky.build(source);
    expect(namesOf(program)).toEqual(['refused', 'usable']);
    expect(picky.run(cl.createKernel(program, 'usable'))).toEqual([2]);
    expect(() => cl.createKernel(program, 'refused')).toThrow(itsRefusal);
  });

  test('does so for strictcl/compute too', () => {
    const { kernels } = new Context(picky.context).buildProgram(source);
    expect(picky.run(kernels.usable.handle)).toEqual([2]);
    expect(() => kernels.refused).toThrow(/clCreateKernel for refused/);
  });
});

test.runIf(poclVersion === 3)('a name too long for PoCL fails only its launch and the binary', () => {
  const long = 'k'.repeat(253);
  const program = build(storing(long, 1) + storing('short_name', 2));
  expect(run(cl.createKernel(program, 'short_name'))).toEqual([2]);
  const kernel = cl.createKernel(program, long);
  expect(() => run(kernel)).toThrow(
    expect.objectContaining({ reason: expect.stringContaining('longer than 252') }),
  );
  expect(() => cl.getProgramInfo(program, cl.PROGRAM_BINARIES)).toThrow(refusal('CL_INVALID_OPERATION'));
});

test.runIf(poclVersion > 3)('a kernel with a long name runs', () => {
  const long = 'k'.repeat(300);
  expect(run(cl.createKernel(build(storing(long, 1)), long))).toEqual([1]);
});

test("NVIDIA's driver, which overruns its heap on a long name, is not asked for the kernels", () => {
  const long = 'x'.repeat(300);
  const ptx = Buffer.from(
    `//\n// .globl first\n.func helper()\n{\n}\n.entry first(\n)\n{\n}\n.visible .entry ${long}()\n{\n}\n\0`,
  );
  const asked = [];
  const nvidia = standIn({
    clGetPlatformInfo: answering('clGetPlatformInfo', { [cl.PLATFORM_NAME]: 'NVIDIA CUDA' }),
    clGetProgramInfo(...args) {
      const [, query, , addresses] = args;
      asked.push(query);
      if (query !== cl.PROGRAM_BINARIES) {
        const size = new Uint8Array(BigUint64Array.of(BigInt(ptx.length)).buffer);
        return answering('clGetProgramInfo', { [cl.PROGRAM_BINARY_SIZES]: size })(...args);
      }
      new Uint8Array(koffi.view(addresses[0], ptx.length)).set(ptx);
      return cl.SUCCESS;
    },
  });
  expect(namesOf(nvidia.build(storing('first', 1) + storing(long, 2)))).toEqual(['first', long]);
  expect(asked).not.toContain(cl.PROGRAM_NUM_KERNELS);
  expect(asked).not.toContain(cl.PROGRAM_KERNEL_NAMES);
});
