import { expect, test } from 'vitest';
import { originalOptions, originals } from '../../conformance/mutations/originals.mjs';
import { attempt, trial } from '../../conformance/mutations/trial.mjs';

test.each(originals)('$name builds as it is', ({ text }) => {
  expect(attempt({ device: 'webgpu', options: originalOptions, input: { kind: 'source', text } })).toBe(
    'built',
  );
});

test('mutated sources, options and binaries give a build or a diagnostic', () => {
  const results = Array.from({ length: 300 }, (_, at) => trial(at + 1));
  expect(results.filter(({ fault }) => fault)).toEqual([]);
  // Each of the three kinds is both built and refused.
  expect(new Set(results.map(({ kind, outcome }) => kind + outcome)).size).toBe(6);
});
