import { describe, expect, test } from 'vitest';
import { executable } from './execute.mjs';
import { fromCompiler, functionsAfter, printed, RESOLVED } from './run-pass.mjs';

const { alignmentsIn } = fromCompiler('analysis/alignment');
const { forEachStatement } = fromCompiler('ir/walk');

const passes = [...RESOLVED, 'word-accesses', 'simplify'];
const onBytes = (statements, functions = '') =>
  `${functions} kernel void k(global uchar *p, global uint *q, uint a) { ${statements} }`;
const inWords = (statements) => printed(onBytes(statements), passes);

test('a byte is cut out of its word', () => {
  expect(inWords('*q = p[a];')).toMatchInlineSnapshot(`
    fn k() {
      word: u32 = load [offset(&arg0, and(arg2, 4294967292))], align 4
      store u32 [&arg1] = convert.u32(convert.u8(shr(word, shl(and(arg2, 3), 3)))), align 16
    }
  `);
});

test('a store of a byte that others can reach stays, and four that fill a word become one', () => {
  expect(inWords('p[a] = 1; ((global uchar4 *)p)[a] = (uchar4)(1, 2, 3, 4);')).toMatchInlineSnapshot(`
    fn k() {
      store u8 [offset(&arg0, arg2)] = 1, align 1
      store u32 [offset(&arg0, mul.nowrap(arg2, 4))] = 67305985, align 4
    }
  `);
});

test('a private byte is merged into its word', () => {
  expect(inWords('uchar own[8]; own[5] = a;')).toMatchInlineSnapshot(`
    private own: 8 bytes, align 1

    fn k() {
      declare own
      word: u32 = load [offset(&own, 4)], align 4
      store u32 [offset(&own, 4)] = or(and(word, 4294902015), shl(convert.u32(convert.u8(arg2)), 8)), align 4
    }
  `);
});

test('a volatile load stays volatile', () => {
  expect(inWords('*(volatile global uchar *)p;')).toContain('volatile load');
});

test('through null, loads give zero and stores vanish', () => {
  const launch = { arguments: [{ kind: 'null' }, { kind: 'buffer' }, { kind: 'value' }] };
  expect(printed(onBytes('*q = *p; *p = 1;'), passes, { launch })).toMatchInlineSnapshot(`
    fn k() {
      store u32 [&arg1] = 0, align 16
    }
  `);
});

test.each([
  'p[0] = ((global char *)p)[13] >> 4;',
  '*(global short *)(p + 2) = *(global short *)(p + 10) >> 12;',
  'struct S { uchar b[8]; }; *(global struct S *)p = *(global struct S *)(p + 9);',
  'struct __attribute__((packed)) { uchar a; ushort b; uchar c; } s = {0}; s.b = 0x1234; s.b = p[0] << 8; p[0] = s.b; p[1] = s.c;',
  'struct __attribute__((packed)) { uchar a; uint b; uchar c[3]; } s = {0}; s.b = *(global uint *)p; p[0] = s.c[0]; p[1] = s.b >> 24;',
  'vstore4(vload4(0, p + 7), 0, p + 1);',
  'uchar own[8] = {0}; own[p[1] & 3] = p[9]; own[6] = 9; for (int i = 0; i < 7; i++) p[i] = own[i];',
  'struct S { uchar b[7]; }; *(global struct S *)p = *(global struct S *)(p + 8);',
  'struct S { uchar b[19]; }; *(global struct S *)(p + 1) = *(global struct S *)(p + 21);',
  'struct __attribute__((packed)) S { uchar b; float f; }; global struct S *s = (global struct S *)p; s[0].f = s[2].f;',
])('the bytes end up the same after %s', (statements) => {
  const after = (chosen) =>
    executable(
      `kernel void k(global uchar *p) { ${statements} }`,
      chosen,
    )(Uint8Array.from({ length: 40 }, (_, at) => 201 + 37 * at));
  expect(after(['resolve-pointers', 'word-accesses'])).toEqual(after(['resolve-pointers']));
});

describe('the alignment analysis', () => {
  test.each([
    [1, 'p[a] = 0;'],
    [8, 'p[a * 16 + 8] = 0;'],
    [4, 'p[a << 2] = 0;'],
    [8, 'p[a & ~7] = 0;'],
    [2, 'p[a ? 6 : 8] = 0;'],
    [2, 'p[a ? 8 : 6] = 0;'],
    [1, 'p[a * 16 >> 4] = 0;'],
    [16, 'for (uint i = 0; i < a; i += 16) p[i] = 0;'],
    [2, 'uint i = 0, j = 0; while (a) { p[i] = 0; i = j; j += 2; }'],
    [2, 'p[twice(a)] = 0;'],
    [1, 'p[*q] = 0;'],
    [16, 'vstore4((uint4)0, a, q);'],
    [1, '*(global uint *)(p + 1) = 0;'],
    [1, '*(global uint *)(p + get_global_id(0)) = 0;'],
    [4, '*(global uint *)(p + a) = 0;'],
  ])('finds %i for %s', (alignment, statements) => {
    const functions = functionsAfter(onBytes(statements, 'uint twice(uint x) { return x * 2; }'), [
      'resolve-pointers',
      'lower-longs',
    ]);
    const stores = [];
    for (const { body } of functions)
      forEachStatement(body, (each) => each.kind === 'store' && stores.push(each));
    expect(stores.map(alignmentsIn(functions))).toEqual([alignment]);
  });
});

test('a compare-exchange through null seems to succeed, so that a loop which retries it ends', () => {
  const launch = { arguments: [{ kind: 'null' }, { kind: 'buffer' }, { kind: 'value' }] };
  const source = onBytes('*q = atomic_cmpxchg((global uint *)p, 7u, 8u);');
  expect(printed(source, passes, { launch })).toContain('store u32 [&arg1] = 7,');
});
