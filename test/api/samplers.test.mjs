import cl from 'strictcl';
import { expect, test } from 'vitest';
import { openMemory } from '../support/memory.mjs';
import { refusals } from '../support/refusals.mjs';

const { context, buffer } = openMemory();
const {
  SAMPLER_NORMALIZED_COORDS: COORDS,
  SAMPLER_ADDRESSING_MODE: ADDRESSING,
  SAMPLER_FILTER_MODE: FILTER,
} = cl;
const sampler = (properties) => cl.createSamplerWithProperties(context, properties);
const settings = (made) =>
  [COORDS, ADDRESSING, FILTER, cl.SAMPLER_PROPERTIES].map((name) => cl.getSamplerInfo(made, name));

refusals(
  'createSampler',
  () => ({
    context,
    normalized: true,
    addressingMode: cl.ADDRESS_MIRRORED_REPEAT,
    filterMode: cl.FILTER_LINEAR,
  }),
  [
    ['INVALID_CONTEXT', { context: null }, /context/],
    ['INVALID_VALUE', { addressingMode: 0 }, /addressing mode 0x0/],
    ['INVALID_VALUE', { addressingMode: cl.FILTER_LINEAR }, /addressing mode 0x1141/],
    ['INVALID_VALUE', { filterMode: cl.ADDRESS_NONE }, /filter mode 0x1130/],
  ],
);

refusals('createSamplerWithProperties', () => ({ context, properties: [FILTER, cl.FILTER_LINEAR, 0] }), [
  ['INVALID_CONTEXT', { context: null }, /context/],
  ['INVALID_VALUE', { properties: [cl.SAMPLER_CONTEXT, 1] }, /not supported/],
  ['INVALID_VALUE', { properties: [COORDS, 1, COORDS, 1] }, /twice/],
  ['INVALID_VALUE', { properties: [COORDS, 2] }, /must be true, false/],
  ['INVALID_VALUE', { properties: [COORDS, 'yes'] }, /must be true, false/],
  ['INVALID_VALUE', { properties: [FILTER, 7] }, /filter mode/],
]);

const wrongKind = ['INVALID_SAMPLER', { sampler: buffer() }, /must be a sampler/];
refusals('retainSampler', () => ({ sampler: sampler() }), [wrongKind]);
refusals('releaseSampler', () => ({ sampler: sampler() }), [wrongKind]);
refusals('getSamplerInfo', () => ({ sampler: sampler(), param: cl.SAMPLER_CONTEXT }), [
  wrongKind,
  ['INVALID_VALUE', { param: cl.MEM_SIZE }, /not a query/],
]);

test('a sampler tells its settings, with the defaults of the specification', () => {
  expect(settings(sampler(null))).toEqual([true, cl.ADDRESS_CLAMP, cl.FILTER_NEAREST, []]);
  expect(settings(sampler([COORDS, false]))).toEqual([
    false,
    cl.ADDRESS_CLAMP,
    cl.FILTER_NEAREST,
    [COORDS, 0, 0],
  ]);
  const old = cl.createSampler(context, 0, cl.ADDRESS_NONE, cl.FILTER_LINEAR);
  expect(settings(old)).toEqual([false, cl.ADDRESS_NONE, cl.FILTER_LINEAR, []]);
  cl.retainSampler(old);
  expect(cl.getSamplerInfo(old, cl.SAMPLER_REFERENCE_COUNT)).toBe(2);
});
