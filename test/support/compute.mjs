// What the tests of strictcl/compute share.
import { ComputeError } from 'strictcl/compute';
import { expect } from 'vitest';

/** Expects `call` to throw a ComputeError whose message matches. */
export function expectRefusal(call, message) {
  expect(call).toThrow(ComputeError);
  expect(call).toThrow(message);
}

/** Submits a host task that ends when `open` is called, which holds back whatever depends on `accessorsOf(group)`. */
export function holdBack(queue, accessorsOf = () => []) {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const task = queue.submit((group) => group.hostTask(() => opened, ...accessorsOf(group)));
  return { task, open };
}

export const upTo = (length, value = (at) => at) => Array.from({ length }, (_, at) => value(at));
