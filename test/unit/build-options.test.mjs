import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { build, target } from '../support/language-compiler.mjs';

const require = createRequire(import.meta.url);
const { readSignatures } = require('../../dist/compiler');
const { parseCompileOptions, parseLinkOptions } = require('../../dist/compiler/options');

const refusal = (codeName, reason) =>
  expect.objectContaining({ codeName, reason: expect.stringContaining(reason) });

test('folders keep their spaces and backslashes', () => {
  const options = '-Ia\t-I b\n-I "c d" -I"e f" "-Ig h" -I C:\\x\\y -I "C:\\x y\\" -I "z"\0';
  const folders = ['a', 'b', 'c d', 'e f', 'g h', 'C:\\x\\y', 'C:\\x y\\', 'z'];
  expect(parseCompileOptions(options, 'build').includeFolders).toEqual(folders);
});

test.each([
  ['-DA=\\"x\\"', '#define A "x"'],
  ['-D "A=\\"x y\\""', '#define A "x y"'],
  ['-DA="\\"x y\\""', '#define A "x y"'],
  ["-DA='\"'", "#define A '\"'"],
  ['-D "A=1\n#error"', '#define A 1'],
  ['-DA=x==y', '#define A x==y'],
])('%j defines one macro', (options, definition) => {
  expect(parseCompileOptions(options, 'build').definitions).toEqual([definition]);
});

test.each([
  ['', { version: 120, finiteMath: false, unsafeMath: false, uniformWorkGroups: true }],
  ['-cl-std=CL1.1 -cl-finite-math-only', { version: 110, finiteMath: true, unsafeMath: false }],
  ['-cl-std=CL3.0 -cl-fast-relaxed-math', { finiteMath: true, unsafeMath: true, uniformWorkGroups: false }],
  ['-cl-std=CL3.0 -cl-uniform-work-group-size', { version: 300, uniformWorkGroups: true }],
  ['-cl-single-precision-constant', { singlePrecisionConstants: true }],
])('"%s" sets the language', (options, language) => {
  expect(parseCompileOptions(options, 'build').language).toMatchObject(language);
});

test.each([
  ['-cl-fast-math', "unknown option '-cl-fast-math'"],
  ['-cl-nv-verbos', "unknown option '-cl-nv-verbos'"],
  ['-cl-nv-maxrregcount -w', "unknown option '-cl-nv-maxrregcount'"],
  ['-I my folder', "'folder' is not an option"],
  ['-I "open', 'closing quote'],
  ['-w -D', '-D at the end'],
  ['-D -w', "got '-w'"],
  ['-cl-std=CL9.9', 'names no version'],
  ['-create-library', 'linkProgram only'],
])('%j is refused with the code of its step', (options, reason) => {
  expect(() => parseCompileOptions(options, 'build')).toThrow(refusal('CL_INVALID_BUILD_OPTIONS', reason));
  expect(() => parseCompileOptions(options, 'compile')).toThrow(
    refusal('CL_INVALID_COMPILER_OPTIONS', reason),
  );
});

test('link options', () => {
  expect(parseLinkOptions('-cl-fast-relaxed-math').createLibrary).toBe(false);
  expect(parseLinkOptions('-create-library -enable-link-options').createLibrary).toBe(true);
  expect(() => parseLinkOptions('-enable-link-options')).toThrow(
    refusal('CL_INVALID_LINKER_OPTIONS', 'needs'),
  );
  expect(() => parseLinkOptions('-DA')).toThrow(refusal('CL_INVALID_LINKER_OPTIONS', "'-DA'"));
});

test.each(['-cl-std=CL2.0', '-cl-fp32-correctly-rounded-divide-sqrt'])(
  '%s fails on a device without it',
  (option) => {
    expect(build('', option)).toMatchObject({
      result: null,
      log: expect.stringContaining(`does not support ${option}`),
    });
  },
);

test("signatures are read past a vendor's options, and are null for what we cannot read", () => {
  const source = 'kernel void k(T x) {}';
  expect(readSignatures(source, '-cl-nv-verbose -DT=uint', target)[0].parameters[0].typeName).toBe('uint');
  expect(readSignatures(source, '', target)).toBeNull();
  expect(readSignatures(source, '-DT=uint -cl-std=CLC++', target)).toBeNull();
});
