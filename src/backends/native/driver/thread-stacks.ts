/** PoCL keeps the private arrays of a whole work-group on one thread's stack, and crashes if they overflow it. */

import { coreCount, operatingSystem, physicalMemorySize } from '../../../host/system';
import { koffi } from './koffi';

const PAGE_MULTIPLE = 1 << 20;
const LARGEST_STACK = 1 << 30;
/** More than a `pthread_attr_t` takes anywhere. */
const ATTRIBUTES_SIZE = 128;

/** Only touched pages cost memory, but a system that counts them all must still be able to start each thread. */
function stackSize(): number {
  const share = Math.min(physicalMemorySize() / 8 / coreCount(), LARGEST_STACK);
  return Math.floor(share / PAGE_MULTIPLE) * PAGE_MULTIPLE;
}

/** Threads that start during `action` get large stacks by default. Only Linux has such a default to set. */
export function withLargeThreadStacks<Result>(action: () => Result): Result {
  if (operatingSystem() !== 'linux') return action();
  const libc = koffi.load(null);
  const getDefault = libc.func('int pthread_getattr_default_np(void *)');
  const setDefault = libc.func('int pthread_setattr_default_np(void *)');
  const setStackSize = libc.func('int pthread_attr_setstacksize(void *, size_t)');
  const attributes = new Uint8Array(ATTRIBUTES_SIZE);
  const usual = new BigUint64Array(1);
  if (getDefault(attributes) !== 0) return action();
  libc.func('int pthread_attr_getstacksize(void *, void *)')(attributes, usual);
  setStackSize(attributes, Math.max(Number(usual[0]), stackSize()));
  setDefault(attributes);
  try {
    return action();
  } finally {
    setStackSize(attributes, usual[0]);
    setDefault(attributes);
    libc.func('int pthread_attr_destroy(void *)')(attributes);
  }
}
