// Kernels that crash PoCL by itself. Each runs in a process of its own.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { poclVersion } from './stand-in.mjs';

/** What the last of that many work-items stores, or the log of a failed build or link. */
function outcomeOf(sources, items = 1) {
  const script = `
    const cl = require('strictcl');
    const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
    const context = cl.createContext(null, [device]);
    const queue = cl.createCommandQueue(context, device, 0);
    const units = ${JSON.stringify(sources)}.map((source) => cl.createProgramWithSource(context, source));
    try {
      for (const unit of units) units.length > 1 ? cl.compileProgram(unit) : cl.buildProgram(unit);
      const kernel = cl.createKernel(units.length > 1 ? cl.linkProgram(context, null, '', units) : units[0], 'k');
      const result = new Int32Array(${items});
      const out = cl.createBuffer(context, cl.MEM_COPY_HOST_PTR, result.byteLength, result);
      cl.setKernelArg(kernel, 0, 'int*', out);
      cl.enqueueNDRangeKernel(queue, kernel, 1, null, [${items}], [${items}]);
      cl.enqueueReadBuffer(queue, out, true, 0, result.byteLength, result);
      console.log(result.at(-1));
    } catch (error) {
      console.log(error.codeName, error.log);
    }`;
  const { signal, stdout } = spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' });
  return signal ?? stdout.trim();
}

test.runIf(poclVersion && process.platform === 'linux')(
  'a work-group may keep 16 MiB of private arrays across a barrier',
  () => {
    const source = `
    kernel void k(global int *out) {
      int id = get_local_id(0), table[4096];
      for (int i = 0; i < 4096; i++) table[i] = i + id + out[id];
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[id] = table[id + out[id]];
    }`;
    expect(outcomeOf([source], 1024)).toBe('2046');
  },
);

const CALLER = 'kernel void k(global int *out) { *out = f(*out + 5); }';
const calling = (name, other) =>
  `int ${name}(int x) { return x < 2 ? 1 : ${other}(x - 1) + ${other}(x - 2); }`;

test.runIf(poclVersion).each([
  ['a function that calls itself', [calling('f', 'f') + CALLER], /BUILD_PROGRAM_FAILURE.*recursion/is],
  [
    'two that call each other',
    [`int g(int); ${calling('f', 'g')} ${calling('g', 'f')} ${CALLER}`],
    /BUILD_PROGRAM_FAILURE.*recursion/is,
  ],
  [
    'a cycle through two units',
    [`int g(int); ${calling('f', 'g')} ${CALLER}`, `int f(int); ${calling('g', 'f')}`],
    /LINK_PROGRAM_FAILURE/,
  ],
])('recursion is refused before a launch: %s', (_, sources, refusal) => {
  expect(outcomeOf(sources)).toMatch(refusal);
});

test('a function that is declared before it is defined is no recursion', () => {
  expect(outcomeOf([`int f(int); ${CALLER} int f(int x) { return 2 * x; }`])).toBe('10');
});

test.runIf(poclVersion)('a launch that PoCL 7 fails is an error, and not an old value', () => {
  const source = `
    #undef get_global_offset
    kernel void k(global int *out) {
      for (int i = 0; i < 3; i++) *out += get_global_offset(i) + get_global_id(i) + get_global_size(i);
    }`;
  expect(outcomeOf([source])).toMatch(poclVersion < 7 ? /^3$/ : /^(3$|CL_)/);
});
