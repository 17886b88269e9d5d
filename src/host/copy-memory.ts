import { koffiWithLargeStacks } from './koffi-stacks';
import { operatingSystem } from './system';

/** An address, or an array that holds the bytes to copy. */
type Memory = bigint | Uint8Array;

let memmove: ((to: Memory, from: Memory, size: number) => void) | undefined;

/** Makes no view of C's memory: Electron forbids those, and V8 counts them as its own and collects garbage for them. */
export function copyMemory(to: Memory, from: Memory, size: number): void {
  memmove ??= koffiWithLargeStacks()
    .load(operatingSystem() === 'win32' ? 'ucrtbase.dll' : null)
    .func('void memmove(void *, const void *, size_t)');
  memmove(to, from, size);
}
