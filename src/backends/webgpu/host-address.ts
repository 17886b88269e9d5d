/** Lets the worker use the host's memory in place, which spares a large transfer one copy. */
import { canViewMemory, loadKoffi } from '../../host/addons';
import { operatingSystem } from '../../host/system';

/**
 * Null where `bytesAt` cannot work. Only valid while this thread runs none of the user's code, which could move or free
 * the memory.
 */
export function addressOf(bytes: Uint8Array): bigint | null {
  return canViewMemory() ? loadKoffi().address(bytes) : null;
}

export function bytesAt(address: bigint, size: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(loadKoffi().view(address, size));
}

let memcpy: ((target: bigint, source: bigint, size: number) => void) | undefined;

/** Twice as fast as copying between views, which V8 counts as its own memory and collects garbage for. */
export function copyBytes(target: bigint, source: bigint, size: number): void {
  memcpy ??= loadKoffi()
    .load(operatingSystem() === 'win32' ? 'msvcrt.dll' : null)
    .func('void memcpy(uintptr_t, uintptr_t, size_t)');
  memcpy(target, source, size);
}
