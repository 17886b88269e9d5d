import { expect, test } from 'vitest';
import { fromCompiler, printedBody, RESOLVED } from './run-pass.mjs';

const capabilities = fromCompiler('back/wgsl').capabilitiesOf({ checksBounds: true });
const PASSES = [...RESOLVED, 'early-insert-checks', 'early-prove-checks', 'record-faults', 'leave-loops'];
const after = (statements) => printedBody(statements, PASSES, { capabilities });
const count = (text, pattern) => text.split(pattern).length - 1;

test.each([
  ['for (int i = 0; i < a; i++) b += p[i];', 1],
  ['local int ends[4]; for (int i = 0; i < ends[a & 3]; i++) b += p[i];', 1],
  ['for (int i = a; i >= 0; i -= 2) b += p[i];', 1],
  ['for (uint i = a; i >= 0; i--) b += p[i];', 2],
  ['for (int i = a; i < 100; i--) b += p[i];', 2],
  ['while (p[a] < b) a++;', 2],
  ['while (p[a] < b) { a++; barrier(CLK_LOCAL_MEM_FENCE); }', 1],
])('%s has %i ways out', (loop, breaks) => {
  expect(count(after(`${loop} *p = a + b;`), /\bbreak\b/)).toBe(breaks);
});
