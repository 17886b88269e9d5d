import assert from 'node:assert/strict';
import { type Translation, translate } from 'strictcl/compiler';

const { kernels }: Translation = translate('kernel void wave(global float *x) { *x = sin(*x); }');
assert.match(kernels[0].wgsl, /@compute/);
