import { expect, test } from 'vitest';
import { fromCompiler, kernel, printedBody, RESOLVED, run } from './run-pass.mjs';

const capabilities = fromCompiler('back/wgsl').capabilitiesOf({ checksBounds: true });
const PASSES = [...RESOLVED, 'early-insert-checks', 'early-prove-checks', 'record-faults'];
const after = (statements) => printedBody(statements, PASSES, { capabilities });
const count = (text, pattern) => text.split(pattern).length - 1;

test('a kernel whose accesses are all proved has no log', () => {
  const { context } = run(kernel('int t[4]; t[a & 3] = 1;'), PASSES, { capabilities });
  expect(context.faults).toBeUndefined();
});

test('the only branch that checks add is the one at the end', () => {
  const text = after('p[a] = p[b] + p[b + 1];');
  expect(text).not.toContain('check ');
  expect([count(text, /\bif /), count(text, 'log_fault')]).toEqual([1, 1]);
});
