import { expect, test } from 'vitest';
import { printedBody, RESOLVED } from './run-pass.mjs';

const after = (statements) =>
  printedBody(statements, [...RESOLVED, 'private-atomics'], {
    options: '-cl-std=CL3.0',
    features: ['__opencl_c_generic_address_space'],
  });
const add = (pointer) =>
  `atomic_fetch_add_explicit((atomic_int *)${pointer}, a, memory_order_relaxed, memory_scope_work_group)`;

test('an atomic operation on private memory becomes a load and a store', () => {
  expect(after(`int mine[2] = {1, 2}; *p = ${add('(mine + b)')};`)).toMatchInlineSnapshot(`
    fn k() {
      declare mine
      store i32 [&mine] = 1, align 4
      store i32 [offset(&mine, 4)] = 2, align 4
      loaded: i32 = load [offset(&mine, mul.nowrap(convert.u32(arg2), 4))], align 4
      store i32 [offset(&mine, mul.nowrap(convert.u32(arg2), 4))] = add(loaded, arg1), align 4
      found: i32 = loaded
      store i32 [&arg0] = found, align 4
    }
  `);
});

test('one on global memory stays', () => {
  expect(after(`${add('p')};`)).toContain('atomic add');
});
