// The list of passes as a whole, and what the emitters do with what it leaves.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { build, target } from '../support/language-compiler.mjs';
import { FUNCTION_PASSES, fromCompiler, kernel, kernelOf, run } from './passes/run-pass.mjs';

const { PASSES, prepareKernel } = fromCompiler('pipeline');
const { capabilitiesOf, emitWgsl } = fromCompiler('back/wgsl');
const { typicalVariant } = fromCompiler('back/wgsl/typical-variant');
const { CAPABILITIES, writeModule } = fromCompiler('back/wasm');
const { reachableFrom } = fromCompiler('ir/walk');

const here = (path) => new URL(path, import.meta.url);
const wgslOf = (lowered) => emitWgsl(lowered, typicalVariant(lowered)).code;

test('every pass has a test file', () => {
  // Function passes are in no list, so they are found by their names in the source.
  const declared = ['transform', 'legalise'].flatMap((folder) =>
    readdirSync(here(`../../src/compiler/${folder}`)).flatMap((file) => {
      const text = readFileSync(here(`../../src/compiler/${folder}/${file}`), 'utf8');
      return [...text.matchAll(/(?:Pass = |return ){\s+name: '([a-z-]+)'/g)].map(([, name]) => name);
    }),
  );
  const known = new Set(
    [...PASSES, ...FUNCTION_PASSES].map(({ name }) => name.replace(/^(early|tuning)-/, '')),
  );
  expect(new Set(declared)).toEqual(known);
  expect(declared.filter((name) => !existsSync(here(`passes/${name}.test.mjs`)))).toEqual([]);
});

describe('-cl-opt-disable', () => {
  const passesRun = (options, capabilities) => {
    const [lowered, names] = [kernelOf(kernel('*p = a;'), options), []];
    prepareKernel(lowered, typicalVariant(lowered), capabilities, (name) => names.push(name));
    return names;
  };

  test.each([
    [
      'WGSL',
      capabilitiesOf({}),
      [
        'enter-kernel',
        'simplify',
        'trust-reads',
        'narrow-longs',
        'unroll',
        'early-promote-variables',
        'widen-loops',
        'share-loads',
        'join-returns',
      ],
    ],
    [
      'WebAssembly',
      CAPABILITIES,
      [
        'enter-kernel',
        'simplify',
        'inline-widely',
        'narrow-longs',
        'unroll',
        'promote-variables',
        'prove-checks',
      ],
    ],
  ])('leaves out exactly the optional passes for %s', (_, capabilities, optional) => {
    const all = passesRun('', capabilities);
    expect(all).toEqual(expect.arrayContaining(optional));
    expect(passesRun('-cl-opt-disable', capabilities)).toEqual(
      all.filter((name) => !optional.includes(name)),
    );
  });

  test('keeps the loops and calls of the source', () => {
    const source = `int twice(int x) { return 2 * x; } ${kernel('for (int i = 0; i < 2; i++) p[i] = twice(a);')}`;
    expect(wgslOf(kernelOf(source))).not.toMatch(/twice|loop|for \(/);
    expect(wgslOf(kernelOf(source, '-cl-opt-disable'))).toMatch(/fn twice.*(loop|for \()/s);
  });
});

describe('an emitter refuses what no pass has lowered', () => {
  test.each([
    ['lower-doubles', '*p = a * 0.1 + b;', 'a value of type f64'],
    ['lower-longs', '*p = (long)a * b >> 32;', 'a value of type i64'],
    ['word-accesses', '*p = *(global char *)p;', 'a load of i8'],
    [
      'word-accesses',
      'struct S { int x[9]; }; ((global struct S *)p)[a] = *(global struct S *)p;',
      'a statement of kind copy',
    ],
  ])('WGSL without %s: %s', (name, statements, construct) => {
    const lowered = kernelOf(kernel(statements));
    const pass = PASSES.find((each) => each.name === name);
    const { isFor } = pass;
    const variant = typicalVariant(lowered);
    pass.isFor = () => false;
    try {
      expect(() => emitWgsl(lowered, variant)).toThrow(`The WGSL emitter was given ${construct},`);
    } finally {
      pass.isFor = isFor;
    }
  });

  test.each([
    ['the operation nativeSin', '*p = native_sin((float)a);', ['resolve-pointers']],
    ['a barrier in a called function', 'barrier(0);', ['resolve-pointers']],
  ])('WebAssembly: %s', (construct, statements, passes) => {
    const { entry, context } = run(kernel(statements), passes);
    const resolved = { kernel: context.kernel, functions: reachableFrom(entry) };
    expect(() => writeModule(resolved, { monitored: 'all' })).toThrow(
      `The WebAssembly emitter was given ${construct},`,
    );
  });
});

test('the compiler runs from source to WGSL with only the language and TextEncoder', () => {
  const context = createContext({ TextEncoder });
  expect(runInContext('[typeof Buffer, typeof process, typeof require].join()', context)).toBe(
    'undefined,undefined,undefined',
  );
  const { resolve } = createRequire(import.meta.url);
  const modules = new Map();
  const load = (folder, name) => {
    if (!name.startsWith('.')) throw new Error(`The compiler needs the module ${name}.`);
    const path = posix.join(folder, name);
    const file = resolve(`../../dist/${path}`);
    if (!modules.has(file)) {
      modules.set(file, runInContext('({})', context));
      const own = file.endsWith('index.js') && !path.endsWith('index') ? path : posix.dirname(path);
      const define = runInContext(`(exports, require) => {${readFileSync(file, 'utf8')}\n}`, context);
      define(modules.get(file), (next) => load(own, next));
    }
    return modules.get(file);
  };
  const bare = (path) => load('compiler', `./${path}`);

  const text = `#define SCALE 1.5f
    constant char word[] = "größe";
    kernel void k(global float *p, long n) { p[n / 3] = sin(p[0]) * SCALE + word[n]; printf("é %s %f", "ü", p[1]); }`;
  const options = bare('options').parseCompileOptions('-D UNUSED=1', 'build');
  const { result, log } = bare('index').build({ text }, options, target);
  expect(log).toBe('');
  const [lowered] = result.module.kernels;
  const { code } = bare('back/wgsl').emitWgsl(
    lowered,
    bare('back/wgsl/typical-variant').typicalVariant(lowered),
  );
  expect(code).toBe(wgslOf(build(text).result.module.kernels[0]));
});
