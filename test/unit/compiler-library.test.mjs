import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { translate } from 'strictcl/compiler';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../harness/strictcl-command.mjs';
import { typeErrors } from '../support/typescript.mjs';

const require = createRequire(import.meta.url);
const root = fileURLToPath(new URL('../..', import.meta.url));
const reduction = readFileSync(`${root}/examples/kernels/reduction.cl`, 'utf8');
const only = (source, options) => translate(source, options).kernels[0];

test('a bundle for browsers needs nothing of Node, and gives the same', () => {
  const stdin = { contents: "export * from 'strictcl/compiler'", resolveDir: root };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    platform: 'browser',
    globalName: 'library',
    write: false,
  }).outputFiles;
  expect(text).not.toMatch(/["']node:|\bprocess\.\w|\bBuffer\.from/);
  const web = { TextEncoder, TextDecoder, reduction };
  const json = runInNewContext(`${text}; JSON.stringify(library.translate(reduction))`, web);
  expect(JSON.parse(json)).toStrictEqual(translate(reduction));
});

test('its types need neither those of Node nor those of WebGPU', () => {
  const bare = ['--skipLibCheck', 'false', '--types', '', '--lib', 'es2023'];
  expect(typeErrors(root, ...bare, 'test/types/compiler.mts')).toBe('');
});

test('the target is the webgpu device at its default limits', () => {
  const { verify, ...typical } = require('../../dist/backends/webgpu/limits').typicalTarget();
  expect(require('../../dist/api/compiler/target').standardTarget(true)).toEqual(typical);
});

test('the bindings are those that the shader declares', () => {
  const { wgsl, bindings } = only(
    `constant int table[] = { 1, 2 }; global int count;
     kernel void k(global const float4 *a, global int *unused, global int *b) {
       int t[2000]; t[b[0]] = table[b[1]]; printf("%d", t[b[2]]); b[0] = a[0].x + count++; }`,
    { options: '-cl-std=CL2.0' },
  );
  const types = {
    'storage, read': 'read-only-storage',
    'storage, read_write': 'storage',
    uniform: 'uniform',
  };
  const declared = [...wgsl.matchAll(/@binding\((\d)\) var<(.*?)>/g)].map(
    ([, at, space]) => `${at} ${types[space]}`,
  );
  expect(bindings.map(({ binding, type }) => `${binding} ${type}`)).toEqual(declared.sort());
  expect(bindings).toMatchObject([
    { holds: 'argument', index: 0 },
    { holds: 'argument', index: 2, elementSize: 4 },
    { holds: 'globals' },
    { holds: 'constants', words: [1, 2, 0, 0] },
    { holds: 'printf' },
    { holds: 'scratch', bytesPerItem: 8000 },
    { holds: 'parameters' },
  ]);
});

test("limits are listed only above WebGPU's defaults", () => {
  const limitsOf = (localSize, scratch) => only(reduction, { localSize, assume: { scratch } }).requiredLimits;
  expect(limitsOf(256, 16384)).toEqual({});
  expect(limitsOf([257, 2], 16385)).toEqual({
    maxComputeInvocationsPerWorkgroup: 514,
    maxComputeWorkgroupSizeX: 257,
    maxComputeWorkgroupStorageSize: 16400,
  });
  expect(translate(reduction, { assume: { scratch: 65537 } }).log).toContain('no adapter has over 65536');
});

test('headers are found beside the source and in -I folders, and diagnostics have their lines', () => {
  const headers = {
    'lib/a.h': '#include "../shared/./b.h"',
    'shared/b.h': '\n#warning careful',
    './inc/c.h': '#define C 1',
  };
  const source =
    '\ufeff#include "a.h"\r\n#include <c.h>\r\nkernel void k(global int *p) { *p = C + missing; }';
  const { ok, diagnostics, kernels } = translate(source, { path: 'lib/k.cl', headers, options: '-I inc' });
  expect([ok, kernels]).toEqual([false, []]);
  expect(diagnostics).toMatchObject([
    { severity: 'warning', location: { file: 'shared/b.h', line: 2 } },
    { severity: 'error', location: { file: 'lib/k.cl', line: 3, column: 41 } },
  ]);
});

test('a kernel that WGSL cannot hold is refused with its line, and the others stay', () => {
  const deep = `kernel void deep(global int *p) {\n${'while (p[0]++) '.repeat(70)} p[1]++; }`;
  const { ok, diagnostics, signatures, kernels } = translate(`${deep}\nkernel void flat() {}`);
  expect([ok, signatures.length, kernels.map(({ name }) => name)]).toEqual([false, 2, ['flat']]);
  expect(diagnostics).toMatchObject([
    { message: expect.stringMatching(/^kernel "deep" nests/), location: { line: 2 } },
  ]);
});

test.each([
  [{ local: 4 }, 'has the key "local"'],
  [{ options: '-fast' }, "unknown option '-fast'"],
  [{ headers: { 'a.h': new Uint8Array(1) } }, 'headers["a.h"] must be a string'],
  [{ kernel: 'sum' }, 'the kernels are reduction'],
  [{ localSize: [64, 32] }, 'a group has 1 to 1024'],
  [{ assume: { values: 4 } }, 'no kernel has a local, image or sampler parameter of that name'],
  [{ assume: { scratch: 'r8unorm' } }, 'assume.scratch must be a number of bytes'],
  [{ assume: { scratch: 64n } }, 'assume.scratch must be a number of bytes, the name of a format'],
])('the options %o are refused', (options, message) => {
  expect(() => translate(reduction, options)).toThrow(message);
});

describe('strictcl translate --json', () => {
  const source = 'kernel void k(global REAL *p, local REAL *t) { t[0] = *p; barrier(1); *p = N * t[1]; }';
  const { strictcl } = scratchFolder({
    'k.cl': `#include <real.h>\n${source}`,
    'inc/real.h': 'typedef float REAL;',
  });

  test('prints what translate returns, and needs no file afterwards', () => {
    const { status, stdout } = strictcl(
      'translate k.cl --json -I inc -D N=3 --local-size 8 --assume t=64'.split(' '),
    );
    const { origin, ...printed } = JSON.parse(stdout);
    const options = { options: '-D N=3', localSize: 8, assume: { t: 64 } };
    const { origin: _, ...returned } = translate(`typedef float REAL;\n${source}`, options);
    expect([status, printed]).toEqual([0, returned]);
    expect(translate(origin.text, origin.options).kernels).toEqual(returned.kernels);
  });

  test('prints the errors too', () => {
    const { status, stdout } = strictcl(['translate', 'k.cl', '--json', '-I', 'inc']);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      diagnostics: [{ location: { file: 'k.cl', line: 2 } }],
    });
  });
});
