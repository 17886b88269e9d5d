import { createRequire } from 'node:module';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const { checkBindings } = require('../../dist/backends/webgpu/launch/check-bindings');
const { emitWgsl } = require('../../dist/compiler/back/wgsl');
const { typicalVariant } = require('../../dist/compiler/back/wgsl/typical-variant');
const { describeKernel } = require('../../dist/compiler/pipeline');
const { kernelOf } = require('../../harness/translate.cjs');

const kernel = kernelOf(
  'kernel void k(global int *in, global int *out, global int *unused) { *out = *in; printf("done"); }',
);
const wgsl = emitWgsl(kernel, typicalVariant(kernel));

const checking = (plan, facts) => () =>
  checkBindings(
    wgsl,
    { direct: [{}, {}], packs: [], places: [{}, {}, null], ...plan },
    { ...describeKernel(kernel), ...facts },
  );

test.each([
  ['a binding for each buffer in use', {}, {}],
  ['a packed buffer', { direct: [{}], packs: [{}] }, {}],
  ['a buffer that other arguments might have it write', {}, { access: ['write', 'write', 'none'] }],
])('a shader agrees with a launch that has %s', (_, plan, facts) => {
  expect(checking(plan, facts)).not.toThrow();
});

test.each([
  ['it has 2 bindings for buffers, and is given 1', { direct: [{}] }, {}],
  ['it has 2 bindings for buffers, and is given 3', { packs: [{}] }, {}],
  ['it uses argument 0, which is not bound', { places: [null, {}, {}] }, {}],
  ['it writes argument 1, which counts as only read', {}, { access: ['read', 'read', 'none'] }],
  ['it prints', {}, { usesPrintf: false }],
])('a shader is refused if %s', (problem, plan, facts) => {
  expect(checking(plan, facts)).toThrow(
    `The shader and its launch disagree, which is a fault in strictcl: ${problem}.`,
  );
});
