import cl from 'strictcl';
import { expect, test, vi } from 'vitest';
import { buildProgram, openDevice } from '../../harness/opencl.mjs';
import { expectError, refusals } from '../support/refusals.mjs';

const opened = openDevice();
const { context, device } = opened;
const stranger = openDevice();
const source = 'kernel void first(global int *out) { *out = 1; }';
const fresh = (text = source, owner = context) => cl.createProgramWithSource(owner, text);
const compiledFrom = (text) => {
  const program = fresh(text);
  cl.compileProgram(program);
  return program;
};
const built = buildProgram(opened, source);
const busy = buildProgram(opened, source);
const attached = cl.createKernel(busy, 'first');
const compiled = compiledFrom(source);
const unresolved = compiledFrom('int absent(void); kernel void k(global int *out) { *out = absent(); }');
const linked = cl.linkProgram(context, null, null, [compiled]);
const [binary] = cl.getProgramInfo(built, cl.PROGRAM_BINARIES);
const faulty = 'kernel void k() { undeclared_name; }';

const noContext = ['INVALID_CONTEXT', { context: null }, /context must be a context/];
const noProgram = ['INVALID_PROGRAM', { program: context }, /must be a program, but is a context/];
const sharedRows = [
  ['INVALID_DEVICE', { devices: [null] }, /devices\[0\]/],
  ['INVALID_VALUE', { devices: device }, /devices must be an array/],
  ['INVALID_VALUE', { userData: 1 }, /no callback/],
];
const callback = { callback: null, userData: null };

refusals('createProgramWithSource', () => ({ context, source }), [
  noContext,
  ['INVALID_VALUE', { source: null }, /source must be a string/],
]);

refusals(
  'createProgramWithBinary',
  () => ({ context, devices: [device], sizes: [binary.byteLength], binaries: [binary] }),
  [
    noContext,
    ['INVALID_VALUE', { devices: [] }, /empty/],
    ['INVALID_DEVICE', { devices: [context] }, /devices\[0\]/],
    ['INVALID_VALUE', { sizes: [0] }, /its size is 0/],
    ['INVALID_VALUE', { sizes: [binary.byteLength + 1] }, /its size is/],
    ['INVALID_VALUE', { sizes: [] }, /0 sizes, but 1 binaries/],
    ['INVALID_VALUE', { devices: [device, device] }, /2 devices, but 1 binaries/],
    ['INVALID_BINARY', { sizes: [64], binaries: [new Uint8Array(64)] }, /binaries\[0\]/],
  ],
);

refusals('buildProgram', () => ({ program: fresh(), devices: [device], options: '', ...callback }), [
  noProgram,
  ...sharedRows,
  ['INVALID_BUILD_OPTIONS', { options: '-no-such-option' }, /./],
  ['INVALID_BUILD_OPTIONS', { options: '-w\0' }, /NUL/],
  ['BUILD_PROGRAM_FAILURE', { program: fresh(faulty) }, /did not build/],
  ['INVALID_OPERATION', { program: busy }, /still has 1 kernel/],
  ['INVALID_OPERATION', { program: linked }, /not created from source/],
]);

const header = fresh('#define ONE 1');
const fromBinary = cl.createProgramWithBinary(context, [device], [binary]);
refusals(
  'compileProgram',
  () => ({
    program: fresh('#include "one.h"\nint one(void) { return ONE; }'),
    devices: null,
    options: null,
    headers: [header, fresh('#error the first header of a name counts')],
    headerNames: ['one.h', 'one.h'],
    ...callback,
  }),
  [
    noProgram,
    ...sharedRows,
    ['INVALID_VALUE', { headerNames: [] }, /2 headers, but 0 names/],
    ['INVALID_CONTEXT', { headers: [fresh('', stranger.context)] }, /headers\[0\] belongs to another/],
    ['INVALID_OPERATION', { headers: [header, linked] }, /headers\[1\] has no source/],
    ['INVALID_COMPILER_OPTIONS', { options: '-no-such-option' }, /./],
    ['COMPILE_PROGRAM_FAILURE', { program: fresh(faulty) }, /did not compile/],
    ['INVALID_OPERATION', { program: busy }, /still has 1 kernel/],
    ['INVALID_OPERATION', { program: fromBinary }, /no source or IL/],
  ],
);

refusals(
  'linkProgram',
  () => ({ context, devices: null, options: null, programs: [compiled], ...callback }),
  [
    noContext,
    ...sharedRows,
    ['INVALID_VALUE', { programs: [] }, /empty/],
    ['INVALID_PROGRAM', { programs: [null] }, /programs\[0\]/],
    ['INVALID_CONTEXT', { context: stranger.context }, /programs\[0\] belongs to another/],
    ['INVALID_OPERATION', { programs: [built] }, /programs\[0\] is not a compiled object/],
    ['INVALID_OPERATION', { programs: [compiled, fresh()] }, /programs\[1\] is not a compiled object/],
    ['INVALID_LINKER_OPTIONS', { options: '-no-such-option' }, /./],
    ['LINK_PROGRAM_FAILURE', { programs: [unresolved] }, /did not link/],
  ],
);

refusals('getProgramInfo', () => ({ program: built, param: cl.PROGRAM_KERNEL_NAMES }), [
  noProgram,
  ['INVALID_VALUE', { param: cl.PROGRAM_BUILD_LOG }, /not a query/],
  ['INVALID_PROGRAM_EXECUTABLE', { program: compiled }, /not been built/],
]);
refusals('getProgramBuildInfo', () => ({ program: built, device, param: cl.PROGRAM_BUILD_LOG }), [
  noProgram,
  ['INVALID_DEVICE', { device: null }, /device must be a device/],
  ['INVALID_VALUE', { param: cl.PROGRAM_SOURCE }, /not a query/],
]);
refusals('retainProgram', () => ({ program: built }), [noProgram]);
refusals('releaseProgram', () => ({ program: fresh() }), [noProgram]);

refusals('createKernel', () => ({ program: linked, name: 'first' }), [
  noProgram,
  ['INVALID_PROGRAM_EXECUTABLE', { program: fromBinary }, /not been built/],
  ['INVALID_KERNEL_NAME', { name: 'second' }, /no kernel "second"; it has \[first\]/],
  ['INVALID_VALUE', { name: null }, /name must be a string/],
]);
refusals('createKernelsInProgram', () => ({ program: linked }), [
  noProgram,
  ['INVALID_PROGRAM_EXECUTABLE', { program: compiled }, /not been built/],
  ['INVALID_VALUE', { program: buildProgram(opened, 'int helper(void) { return 1; }') }, /no kernels/],
]);

const stateOf = (program) =>
  [cl.PROGRAM_BUILD_STATUS, cl.PROGRAM_BINARY_TYPE].map((param) =>
    cl.getProgramBuildInfo(program, device, param),
  );

test('a program tells how far it has come', () => {
  expect(stateOf(fresh())).toEqual([cl.BUILD_NONE, cl.PROGRAM_BINARY_TYPE_NONE]);
  expect(stateOf(compiled)).toEqual([cl.BUILD_SUCCESS, cl.PROGRAM_BINARY_TYPE_COMPILED_OBJECT]);
  expect(stateOf(linked)).toEqual([cl.BUILD_SUCCESS, cl.PROGRAM_BINARY_TYPE_EXECUTABLE]);
  expect(cl.getProgramInfo(built, cl.PROGRAM_SOURCE)).toBe(source);
  expect(cl.getProgramInfo(fresh(), cl.PROGRAM_BINARY_SIZES)).toEqual([0]);
  expect(cl.getProgramInfo(built, cl.PROGRAM_BINARY_SIZES)).toEqual([binary.byteLength]);
  expect(cl.getProgramInfo(built, cl.PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT)).toBe(false);
  expect(cl.getKernelInfo(attached, cl.KERNEL_PROGRAM)).toBe(busy);
});

test('a binary builds into the same kernels', () => {
  const program = cl.createProgramWithBinary(context, [device], [binary.buffer]);
  cl.buildProgram(program);
  expect(cl.getProgramInfo(program, cl.PROGRAM_KERNEL_NAMES)).toBe('first');
});

test('a failed build carries its log, and its callback still runs later', async () => {
  const [program, notify] = [fresh(faulty), vi.fn()];
  const error = expectError(
    () => cl.buildProgram(program, null, '-w', notify, 'data'),
    'CL_BUILD_PROGRAM_FAILURE',
  );
  expect(error.log).toMatch(/undeclared_name/);
  expect(error.stack).toMatch(/undeclared_name/);
  expect(cl.getProgramBuildInfo(program, device, cl.PROGRAM_BUILD_LOG)).toBe(error.log);
  expect(cl.getProgramBuildInfo(program, device, cl.PROGRAM_BUILD_OPTIONS)).toBe('-w');
  expect(stateOf(program)[0]).toBe(cl.BUILD_ERROR);
  expect(notify).not.toHaveBeenCalled();
  await vi.waitFor(() => expect(notify).toHaveBeenCalledOnce());
  expect(notify.mock.calls[0][0]).toBe('data');
  expect(notify.mock.calls[0][1]).toBe(program);
});

test('a failed link with a callback gives a program that tells of it', () => {
  const program = cl.linkProgram(context, null, null, [unresolved], () => {});
  expect(stateOf(program)).toEqual([cl.BUILD_ERROR, cl.PROGRAM_BINARY_TYPE_NONE]);
});

test('buildProgramAsync is in progress until it settles', async () => {
  const program = fresh();
  const building = cl.buildProgramAsync(program);
  expect(stateOf(program)[0]).toBe(cl.BUILD_IN_PROGRESS);
  expectError(() => cl.buildProgram(program), 'CL_INVALID_OPERATION', /has not completed/);
  await building;
  expect(stateOf(program)[0]).toBe(cl.BUILD_SUCCESS);
  await expect(cl.buildProgramAsync(fresh(faulty))).rejects.toMatchObject({
    code: -11,
    log: expect.stringMatching(/undeclared_name/),
  });
  await expect(cl.buildProgramAsync(program, null, '-no-such-option')).rejects.toMatchObject({ code: -43 });
  expect(stateOf(program)[0]).toBe(cl.BUILD_SUCCESS);
});

test('setProgramReleaseCallback reports that no device has program-scope destructors', () => {
  expectError(() => cl.setProgramReleaseCallback(null, () => {}), 'CL_INVALID_PROGRAM');
  expectError(() => cl.setProgramReleaseCallback(built, () => {}), 'CL_INVALID_OPERATION', /destructors/);
});
