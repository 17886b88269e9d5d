import { expect, test } from 'vitest';
import { functionsAfter, printed, run } from './run-pass.mjs';

test("the kernel's body takes the place of its call, early return and all", () => {
  expect(
    printed('kernel void k(global int *p, int a) { if (a) return; *p = a; }', ['enter-kernel']),
  ).toMatchInlineSnapshot(`
    fn k() {
      p: ptr = &arg0
      a: i32 = arg1
      if ne(a, 0) {
        return
      }
      store i32 [p] = a, align 4
    }
  `);
});

test('the functions that the kernel calls stay calls', () => {
  const left = functionsAfter('void f() {} kernel void k(global int *p) { f(); *p = 1; }', ['enter-kernel']);
  expect(left.map(({ name }) => name)).toEqual(['f', 'k']);
});

test('what the entry does before the call stays before it', () => {
  const first = { kind: 'fence', flags: { kind: 'constant', type: 'u32', value: 1 } };
  const prepend = { name: 'prepend', run: (entry) => ({ ...entry, body: [first, ...entry.body] }) };
  const { body } = run('kernel void k() { return; }', [prepend, 'enter-kernel']).entry;
  expect(body.map(({ kind }) => kind)).toEqual(['fence', 'return']);
});
