// How the back end finds its library and sets koffi up, each time in a new process.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';

function runNode(script) {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, ['-e', script], {
    encoding: 'utf8',
  });
  return { status, signal, stdout: stdout.trim(), stderr };
}

const printing = (stdout) => ({ status: 0, signal: null, stdout, stderr: '' });

describe.each([
  ['by itself', ''],
  ['after the program has used koffi', `require('koffi').load(null).func('int abs(int)')(-1);`],
])('started %s, it', (_, before) => {
  const start = `${before}
    const cl = require('strictcl');
    const [device] = cl.getDeviceIDs(cl.getPlatformIDs()[0]);
    const context = cl.createContext(null, [device]);`;

  test('builds a kernel with 2,500 branches in a row', () => {
    const script = `${start}
      const branches = Array.from({ length: 2500 }, (_, at) => 'if (x == ' + at + ') *out = ' + 3 * at + ';');
      const source = 'kernel void k(global int *out, int x) { *out = ' + process.pid + ';' + branches.join(' else ') + '}';
      const program = cl.createProgramWithSource(context, source);
      cl.buildProgram(program, null, '-cl-opt-disable');
      console.log(cl.getProgramInfo(program, cl.PROGRAM_KERNEL_NAMES));`;
    expect(runNode(script)).toEqual(printing('k'));
  });

  test('keeps the event loop free during buildProgramAsync', () => {
    const script = `${start}
      let turns = 0;
      const count = () => { turns++; setImmediate(count).unref(); };
      count();
      const keepTurning = setInterval(() => {}, 1);
      const program = cl.createProgramWithSource(context, 'kernel void k' + Date.now() + '() {}');
      cl.buildProgramAsync(program).then(() => { console.log(turns > 5); clearInterval(keepTurning); });`;
    expect(runNode(script)).toEqual(printing('true'));
  });
});

test.runIf(process.platform === 'linux')(
  "on macOS, a loader without drivers does not hide the system's framework",
  () => {
    const script = `
    const koffi = require('koffi');
    const { load } = koffi;
    koffi.load = (path) => {
      if (path === null) return load(null);
      const library = load('libOpenCL.so.1');
      if (path.includes('OpenCL.framework')) return library;
      return { func: (name, ...types) => (name === 'clGetPlatformIDs' ? () => -1001 : library.func(name, ...types)) };
    };
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    console.log(require('strictcl').getPlatformIDs().length > 0);`;
    expect(runNode(script)).toEqual(printing('true'));
  },
);
