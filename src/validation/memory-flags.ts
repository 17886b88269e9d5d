import { CLError } from '../common/error';
import type { MemObject } from '../objects/memory';
import { CL } from '../spec/constants';
import type { ErrorName } from '../spec/errors';
import { HOST_ACCESS, HOST_POINTER, KERNEL_ACCESS } from '../spec/memory-flags';

const flagNames = [
  'MEM_READ_WRITE',
  'MEM_WRITE_ONLY',
  'MEM_READ_ONLY',
  'MEM_USE_HOST_PTR',
  'MEM_ALLOC_HOST_PTR',
  'MEM_COPY_HOST_PTR',
  'MEM_HOST_WRITE_ONLY',
  'MEM_HOST_READ_ONLY',
  'MEM_HOST_NO_ACCESS',
] as const;

function namesOf(flags: number): string {
  return flagNames.flatMap((name) => (flags & CL[name] ? [`CL_${name}`] : [])).join(' and ');
}

export function requireAtMostOne(flags: number, status: ErrorName = 'CL_INVALID_VALUE'): void {
  if ((flags & (flags - 1)) === 0) return;
  throw new CLError(status, `flags has ${namesOf(flags)}, which exclude each other`);
}

export function validateMemoryFlags(flags: number): void {
  requireAtMostOne(flags & KERNEL_ACCESS);
  requireAtMostOne(flags & HOST_ACCESS);
  if (flags & CL.MEM_USE_HOST_PTR) requireAtMostOne(flags & HOST_POINTER);
}

/** For a sub-buffer, or an image over another object: it may narrow its parent's access, but not widen it. */
export function validateChildFlags(flags: number, parent: MemObject): void {
  if (flags & HOST_POINTER) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `flags has ${namesOf(flags & HOST_POINTER)}, which an object that shares memory can only inherit`,
    );
  }
  requireSameIfBoth(flags & KERNEL_ACCESS, parent.flags & (CL.MEM_READ_ONLY | CL.MEM_WRITE_ONLY));
  requireSameIfBoth(flags & (CL.MEM_HOST_READ_ONLY | CL.MEM_HOST_WRITE_ONLY), parent.flags & HOST_ACCESS);
}

function requireSameIfBoth(own: number, parents: number): void {
  if (own === 0 || parents === 0 || own === parents) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `flags has ${namesOf(own)}, but the parent was made with ${namesOf(parents)}`,
  );
}

export function validateHostPresence(flags: number, host: object | null): void {
  const needed = flags & (CL.MEM_USE_HOST_PTR | CL.MEM_COPY_HOST_PTR);
  if (needed && !host) {
    throw new CLError('CL_INVALID_HOST_PTR', `flags has ${namesOf(needed)}, but host is null`);
  }
  if (!needed && host) {
    throw new CLError(
      'CL_INVALID_HOST_PTR',
      'host is given, but flags has neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR',
    );
  }
}

export function requireHostAccess(memory: MemObject, direction: 'read' | 'write'): void {
  const opposite = direction === 'read' ? CL.MEM_HOST_WRITE_ONLY : CL.MEM_HOST_READ_ONLY;
  const forbidding = memory.flags & (opposite | CL.MEM_HOST_NO_ACCESS);
  if (!forbidding) return;
  throw new CLError(
    'CL_INVALID_OPERATION',
    `the host cannot ${direction} a ${memory.noun} that has ${namesOf(forbidding)}`,
  );
}
