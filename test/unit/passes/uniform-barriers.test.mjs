import { expect, test } from 'vitest';
import { printed, RESOLVED } from './run-pass.mjs';

const settings = { capabilities: { needsUniformBarriers: true } };
const B = 'barrier(CLK_LOCAL_MEM_FENCE);';
const source = (statements, before = '') => `${before}
  kernel void k(global int *p, global const int *in, int n) { int id = get_local_id(0); ${statements} }`;
const after = (text, more) => printed(text, [...RESOLVED, 'uniform-barriers'], { ...settings, ...more });
const isRewritten = (text, more) => after(text, more) !== printed(text, RESOLVED, more);

// The verdicts are those of WGSL's uniformity analysis.
test.each([
  [false, `if (id < n) p[id] = 1; ${B}`],
  [false, `for (int s = n; s > 0; s /= 2) { if (id < s) p[id] += p[id + s]; ${B} }`],
  [false, `if (in[get_group_id(0)]) return; ${B}`],
  [false, `for (int i = id; i < n; i += 64) { if (p[i]) break; p[i] = 1; } ${B}`],
  [false, `${B} if (id > n) return; p[id] = 1;`],
  [true, `if (id > n) return; ${B}`],
  [true, `p[id] = 1; if (p[0]) ${B}`],
  [true, `for (int i = 0; i < n; i++) { ${B} if (in[id] == i) break; }`],
  [true, `for (int i = 0; i < n; i++) { ${B} if (in[id] == i) continue; p[id]++; }`],
  [true, `for (int i = 0; i < n; i++) if (in[id] == i) return; ${B}`],
  [true, `int m = 0; if (id) m = in[0]; if (m) ${B}`],
])('needs lockstep is %s for %s', (expected, statements) => {
  expect(isRewritten(source(statements))).toBe(expected);
});

test('a buffer that is only read is not uniform in the binding of one that is written', () => {
  const place = { binding: 0, offset: false, bounded: true };
  const text = source(`p[id] = 1; if (in[0]) ${B}`);
  expect(isRewritten(text)).toBe(false);
  expect(isRewritten(text, { launch: { placements: [place, place, null] } })).toBe(true);
});

test('only a loop that holds a barrier takes a vote', () => {
  const votes = (statements) => after(source(statements)).match(/= load \[&verdict\]/g)?.length ?? 0;
  expect(votes(`if (id > n) return; while (p[id] < n) p[id] *= 2; ${B}`)).toBe(0);
  expect(votes(`while (p[0] < n) { ${B} p[id] *= 2; ${B} }`)).toBe(1);
});
