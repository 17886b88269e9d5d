import { types } from 'node:util';

/** Whether it is an object literal, of whichever `vm` context, and so all that it holds shows in its keys. */
export function isRecord(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || (!types.isProxy(prototype) && Object.getPrototypeOf(prototype) === null);
}
