import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { command, scratchFolder } from '../../harness/strictcl-command.mjs';

const scale = `#include "real.h"
// Größe
kernel void scale(global const REAL *restrict in, global REAL *out, local int *spare, REAL factor) {
  out[get_global_id(0)] = factor * in[get_global_id(0)];
}
`;
const signature =
  'kernel void scale(global const float *restrict in, global float *out, local int *spare, float factor)';
const utf16 = Buffer.from(`\ufeff${scale.replaceAll('\n', '\r\n')}`, 'utf16le');

const { strictcl } = scratchFolder({
  'scale.cl': scale,
  'little.cl': utf16,
  'big.cl': Buffer.from(utf16).swap16(),
  'marked.cl': `\ufeff${scale}`,
  'latin.cl': Buffer.from(scale, 'latin1'),
  'my headers/real.h': '#ifndef REAL\n#define REAL float\n#endif\n',
  'broken.cl': 'kernel void k(global int *p) {\n  p[0] = missing;\n}\n',
  'large.cl': 'kernel void k(global int *p) { SPACE int a[N]; a[p[0]] = 1; p[1] = a[p[2]]; }',
  'twice.cl': 'int twice(int x) { return x + x; }\nkernel void k(global int *p) { p[1] = twice(*p); }\n',
  'counts.cl': 'kernel void k(global long *p) { atom_inc(p); }',
  'warns.cl': '#warning careful\nkernel void k() {}\n',
  'part.cl': 'int elsewhere(void);\nkernel void k(global int *p) { *p = elsewhere(); }\n',
  'text.cl':
    'kernel void a() { printf(TEXT); }\nconstant int t[] = {1, 2};\nkernel void b(global int *p) { *p = t[*p]; }',
});
const headers = ['-I', 'my headers'];

describe('check', () => {
  test('prints the same signature however an editor saved the file', () => {
    const files = ['scale.cl', 'little.cl', 'big.cl', 'marked.cl', 'latin.cl'];
    expect(strictcl(['check', ...headers, ...files])).toMatchObject({
      status: 0,
      stdout: files.map((file) => `${file}: ${signature}\n`).join(''),
      stderr: '',
    });
  });

  test('goes on after a bad file, and then fails', () => {
    const { status, stdout, stderr } = strictcl(['check', 'broken.cl', 'absent.cl', '.', 'warns.cl']);
    expect(status).toBe(1);
    expect(stdout).toBe('warns.cl: kernel void k()\n');
    expect(stderr).toContain("broken.cl:2:10: error: use of undeclared identifier 'missing'");
    expect(stderr).toContain('absent.cl: error: cannot be read: there is no such file');
    expect(stderr).toContain('.: error: cannot be read: it is not a plain file');
  });

  test.each([
    [0, ['warns.cl']],
    [1, ['warns.cl', '-Werror']],
    [1, ['part.cl']],
    [0, ['part.cl', '-c']],
    [0, ['scale.cl', ...headers, '-DREAL=double', '--for', 'webgpu']],
    [0, ['-cl-nv-maxrregcount', '32', 'counts.cl', '-cl-nv-arch', 'sm_80', '-Werror']],
    [0, ['counts.cl']],
    [1, ['counts.cl', '--for', 'webgpu']],
    [0, ['scale.cl', ...headers, '-D', 'REAL=nonsense', '-UREAL', '-cl-std=CL3.0']],
    [0, ['text.cl', '-D', 'TEXT="a \\" b\\\\"']],
  ])('exits with %i for %j', (status, args) => {
    expect(strictcl(['check', '-q', ...args])).toMatchObject({ status, stdout: '' });
  });
});

test.each(['check', 'translate'])('%s follows STRICTCL_HIDE_EXTENSIONS', (name) => {
  const hiding = (names) =>
    strictcl([name, 'scale.cl', ...headers, '-DREAL=double'], { STRICTCL_HIDE_EXTENSIONS: names });
  expect(hiding('cl_khr_fp64')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('requires cl_khr_fp64'),
  });
  expect(hiding('fp64')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^strictcl: STRICTCL_HIDE_EXTENSIONS has "fp64"/),
  });
});

describe('translate', () => {
  test('describes the bindings that the shader declares', () => {
    const { status, stdout } = strictcl(['translate', 'little.cl', ...headers, '--local-size', '8,4']);
    expect(status).toBe(0);
    expect(stdout).toContain(`// ${signature}\n`);
    expect(stdout).toContain('@workgroup_size(8, 4, 1)');
    expect(stdout).toMatch(/@binding\(0\) +storage, read +global const float \*restrict in\n/);
    expect(stdout).toMatch(/@binding\(1\) +storage, read_write +global float \*out\n/);
    expect(stdout).toMatch(/byte \d+: float factor\n/);
    const bindings = (pattern) => [...stdout.matchAll(pattern)].map((match) => match.slice(1).join()).sort();
    expect(bindings(/^\/\/ @group\(0\) @binding\((\d)\) +(\w+(?:, \w+)?)/gm)).toEqual(
      bindings(/^@group\(0\) @binding\((\d)\) var<(.*?)>/gm),
    );
  });

  test('refuses a kernel that no adapter could launch', () => {
    expect(strictcl(['translate', 'large.cl', '-DSPACE=local', '-DN=16384']).status).toBe(0);
    expect(strictcl(['translate', 'large.cl', '-DSPACE=local', '-DN=16385'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('needs 65540 bytes of local memory'),
    });
  });

  test('keeps a private array that is too long for a driver in a buffer', () => {
    const translated = (length) => strictcl(['translate', 'large.cl', '-DSPACE=', `-DN=${length}`]).stdout;
    expect(translated(1536)).toContain('array<i32, 1536>');
    expect(translated(16385)).toContain('private variables, 65540 bytes for each work-item');
  });

  test('gives one kernel, with its constants', () => {
    const { stdout } = strictcl(['translate', 'text.cl', '-DTEXT=""', '--kernel', 'b']);
    expect(stdout.match(/fn main/g)).toHaveLength(1);
    expect(stdout).toContain('01000000 02000000');
  });
});

describe('translate --emit ir', () => {
  const printed = (...args) => strictcl(['translate', 'twice.cl', '--emit', 'ir', ...args]).stdout;
  const stagesIn = (text) => text.match(/(?<=^\/\/ k, after ).*/gm);

  test('prints what the emitter is given', () => {
    expect(printed()).toMatch(
      /^\/\/ kernel void k\(global int \*p\)\n\nfn k\(\) {\n.* = load \[&arg0\].*\n +store i32 \[offset\(&arg0, 4\)\] = add.*\n}\n$/,
    );
  });

  test('prints one stage, or all in their order', () => {
    const [first, all] = [printed('--after', 'lower'), printed('--after', 'all')];
    expect(stagesIn(first)).toEqual(['lower']);
    expect(first).toContain('call twice(');
    expect(all.startsWith(first)).toBe(true);
    expect(stagesIn(all).join(' ')).toMatch(/ resolve-pointers .* lower-longs .* limit-nesting$/);
  });
});

describe('info', () => {
  test('ends well when its reader has gone', async () => {
    const child = spawn(process.execPath, [command, 'info', 'cpu', 'null']);
    child.stdout.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('says why a back end is missing and what to install', () => {
    const env = { STRICTCL_OPENCL_LIBRARY: 'no-such-library' };
    const { status, stdout } = strictcl(['info', 'native', 'cpu'], env);
    expect(status).toBe(1);
    expect(stdout).toMatch(/Back end native\n {2}Not available: .*no-such-library.*(Install|part of macOS)/);
    expect(stdout).toMatch(/CL_DEVICE_TYPE +CL_DEVICE_TYPE_CPU\n/);
    expect(stdout).toMatch(/CL_DEVICE_LOCAL_MEM_SIZE +65536 \(64 KiB\)\n/);
    expect(stdout).toMatch(/CL_DEVICE_NUMERIC_VERSION +3\.0\.\d+\n/);
    expect(stdout, 'as programs see it').toMatch(/ cl_khr_command_buffer\n/);
  });

  test.each([
    [{ STRICTCL_OPENCL_LIBRARY: 'no-such-library' }, 'Without STRICTCL_OPENCL_LIBRARY, it is'],
    [{ STRICTCL_CHECK: 'race' }, 'the checks are races, uninit'],
    [{ STRICTCL_BACKEND: 'gpu' }, 'the back ends are native, webgpu, cpu, null'],
  ])('a mistake in %j does not lead to another back end', (env, message) => {
    const { status, stderr } = strictcl(['info', '--json'], { STRICTCL_BACKEND: '', ...env });
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});

test.each([
  [[], 'the commands are info, check, translate'],
  [['check'], 'a kernel file is missing'],
  [['check', '--fast', 'scale.cl'], "'--fast'; the options are --for, -c, -q, -D, -U, -I"],
  [['info', '--json', '--list'], 'exclude each other'],
  [['translate', 'warns.cl', '--local-size', '64,32'], 'no adapter has over 1024 work-items'],
  [['check', '-cl-fastest', 'scale.cl'], '-cl-fast-relaxed-math'],
  [['check', '--for', 'gpu', 'scale.cl'], 'cpu or webgpu'],
  [['info', 'cuda'], 'native, webgpu, cpu, null'],
  [['translate', 'twice.cl', '--emit', 'spirv'], '--emit takes wgsl or ir'],
  [['translate', 'twice.cl', '--after', 'lower'], '--after needs --emit ir'],
  [['translate', 'twice.cl', '--emit', 'ir', '--after', 'parse'], 'one of lower, '],
  [
    ['translate', 'twice.cl', '--emit', 'ir', '--after', 'unroll', '-cl-opt-disable'],
    'leaves out the pass unroll',
  ],
  [['translate', 'warns.cl', '--kernel', 'j'], 'the kernels are k'],
  [['translate', 'warns.cl', '--local-size', '0'], 'such as 16,16'],
])('the command line %j is refused', (args, message) => {
  expect(strictcl(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
