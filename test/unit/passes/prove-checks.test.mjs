import { expect, test } from 'vitest';
import { CHECKED, fromCompiler, kernel, RESOLVED, run } from './run-pass.mjs';

const { printKernel } = fromCompiler('ir/print');
const { ProofCheck } = fromCompiler('proof');

const PASSES = [...RESOLVED, 'saturate-offsets', 'insert-checks', 'prove-checks'];

/** A launch of `items` in one group, with `p` of `length` ints. */
const numbersOf =
  ({ items = 8, length, a = 0, b = 0, isReadOnly }) =>
  ({ kind, index, value, dimension }) => {
    if (kind === 'argument') return [a, b][index - 1];
    if (kind !== 'launch') return kind === 'writable' && isReadOnly ? 0 : 4 * length;
    return value === 'globalOffset' ? 0 : dimension === 0 && value !== 'numGroups' ? items : 1;
  };

function prove(statements, launch) {
  const source = kernel(`int i = get_global_id(0); ${statements}`);
  const settings = { ...CHECKED, launch: { localSize: null, numbers: launch && numbersOf(launch) } };
  const { entry, context } = run(source, PASSES, settings);
  return { isProved: !printKernel(entry).includes('check '), proof: new ProofCheck(context.proof) };
}

// The last number is the least length for which no work-item goes out of bounds, counted by hand.
test.each([
  ['an id', 'p[i] = 1;', {}, 8],
  ['a guard', 'if (i < a) p[i] = 1;', { a: 5 }, 5],
  ['an early return', 'int at = 2 * i; if (i >= a) return; p[at] = 1;', { a: 5 }, 9],
  ['a border', 'if (i == 0 || i == a - 1) return; p[i - 1] = p[i + 1];', { a: 8 }, 8],
  ['a clamp', 'p[0] = p[clamp(i - 3, 0, a)];', { a: 2 }, 3],
  ['a byte', 'p[(uchar)p[0]] = 1;', {}, 256],
  ['a remainder', 'p[(uint)p[0] % a] = 1;', { a: 7 }, 7],
  ['a counter', 'for (int k = 0; k < a; k++) p[i * a + k] = 1;', { a: 3 }, 24],
  ['a counter in steps', 'for (int k = 0; k < a; k += 8) p[k + i] = 1;', { a: 17 }, 24],
  ['a counter that falls', 'for (int k = a; k >= 0; k -= 2) p[k] = 1;', { a: 6 }, 7],
  ['a pointer that advances', 'int k = 0; do { p[i] = 1; p += b; k++; } while (k < a);', { a: 3, b: 10 }, 28],
  ['a stride that halves', 'for (int s = a; s > 0; s /= 2) if (i < s) p[i + s] = 1;', { a: 4 }, 8],
])('%s is proved for just the launches that stay in bounds', (_, statements, given, length) => {
  const [fitting, short] = [length, length - 1].map((each) => ({ ...given, length: each }));
  const { isProved, proof } = prove(statements, fitting);
  expect(isProved).toBe(true);
  expect(proof.workUnder(numbersOf(fitting))).toBeLessThan(Infinity);
  expect(proof.workUnder(numbersOf(short))).toBeNull();
  expect(prove(statements, short).isProved).toBe(false);
});

test.each([
  ['a loaded index', 'p[p[0]] = 1;', {}],
  ['a counter that overflows', 'for (uint k = 1; k <= (uint)a; k += 2) p[min(k, 3u) - 1] = 1;', { a: -1 }],
  ['a counter that steps over its end', 'for (int k = 0; k != a; k += 2) p[k] = 1;', { a: 3 }],
  [
    'a counter that a branch also moves',
    'for (int k = 0; k < a; k++) { p[k] = 1; if (p[0]) k -= 2; }',
    { a: 3 },
  ],
  [
    'a counter that is tested with another step',
    'int k = 0, t; do { p[k] = 1; t = k - 200; k++; } while (t < a);',
    { a: 3 },
  ],
  ['a signed guard on a negative index', 'int k = i - 1; if (k < a) p[k] = 1;', { a: 5 }],
  ['a guard that one side of an or passes', 'if (i < a || b) p[i * 50] = 1;', { a: 1 }],
  ['a write to a read-only buffer', 'p[i] = 1;', { isReadOnly: true }],
  ['an offset that may be misaligned', '*(global int *)((global char *)p + i) = 1;', {}],
])('%s keeps its check', (_, statements, given) => {
  expect(prove(statements, { ...given, length: 100 }).isProved).toBe(false);
});

test('without a launch, only constants count', () => {
  expect(prove('local int x[16]; x[i & 15] = 1;').isProved).toBe(true);
  expect(prove('p[i & 15] = 1;').isProved).toBe(false);
});

test('the work grows with the rounds, and has no bound where they have none', () => {
  const workOf = (statements, a) =>
    prove(statements, { length: 9, a }).proof.workUnder(numbersOf({ length: 9, a }));
  const counted = 'for (int k = 0; k < a; k++) p[i] += k;';
  expect(workOf(counted, 10_000) / workOf(counted, 1000)).toBeCloseTo(10, 0);
  expect(workOf('while (p[i]) p[i]--;', 1)).toBe(Infinity);
});
