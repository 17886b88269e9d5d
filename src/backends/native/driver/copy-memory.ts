import { operatingSystem } from '../../../host/system';
import type { Pointer } from './functions';
import { koffiWithLargeStacks } from './koffi-stacks';

type Memory = Pointer | Uint8Array;

let memmove: ((to: Memory, from: Memory, size: number) => void) | undefined;

/** Copies to or from C's memory without a view of it, which Electron forbids. An array must hold `size` bytes. */
export function copyMemory(to: Memory, from: Memory, size: number): void {
  memmove ??= koffiWithLargeStacks()
    .load(operatingSystem() === 'win32' ? 'ucrtbase.dll' : null)
    .func('void memmove(void *, const void *, size_t)');
  memmove(to, from, size);
}
