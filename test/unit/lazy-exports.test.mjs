import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';

const { lazyExports } = createRequire(import.meta.url)('../../dist/api/lazy-exports');

test("require('strictcl') reads two files until it is used", () => {
  const script = "require('strictcl'); console.log(String(Object.keys(require.cache).length))";
  expect(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }).trim()).toBe('2');
});

test('lazy exports load once, and then are plain properties', () => {
  const load = vi.fn(() => ({ a: 1, b: 2 }));
  const api = lazyExports(['a', 'b'], load);
  expect([Object.keys(api), load.mock.calls.length]).toEqual([['a', 'b'], 0]);
  api.a = 5;
  expect([{ ...api }, load.mock.calls.length]).toEqual([{ a: 5, b: 2 }, 1]);
  expect(Object.getOwnPropertyDescriptor(api, 'b')).toEqual({
    value: 2,
    writable: true,
    enumerable: true,
    configurable: true,
  });
});

test('lazy exports work after being frozen', () => {
  expect({ ...Object.freeze(lazyExports(['a', 'b'], () => ({ a: 1, b: 2 }))) }).toEqual({ a: 1, b: 2 });
});
