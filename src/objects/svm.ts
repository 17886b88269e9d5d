import type { BackendSvm } from '../backends/backend';
import type { SvmPointer } from '../backends/command';
import type { Context } from './context';
import { CLObject } from './object';

const allocations = new WeakMap<ArrayBufferLike, SvmAllocation>();

/** Users hold its ArrayBuffer, and no handle. It is never collected: other shared memory may point into it. */
export class SvmAllocation extends CLObject<'SVM allocation'> {
  static readonly kind = { name: 'SVM allocation', label: 'CLSvm', invalid: 'CL_INVALID_VALUE' } as const;
  readonly backend: BackendSvm;
  /** How many mapped regions start at each offset. */
  private readonly mapCounts = new Map<number, number>();

  constructor(
    readonly context: Context,
    readonly flags: number,
    readonly size: number,
    alignment: number,
  ) {
    const backend = context.backend.allocateSvm!(flags, size, alignment);
    super(SvmAllocation.kind, backend, [context], 'manual');
    this.backend = backend;
    allocations.set(backend.bytes.buffer, this);
  }

  isMappedAt(offset: number): boolean {
    return this.mapCounts.has(offset);
  }

  countMap(offset: number, change: 1 | -1): void {
    const count = (this.mapCounts.get(offset) ?? 0) + change;
    if (count > 0) this.mapCounts.set(offset, count);
    else this.mapCounts.delete(offset);
  }
}

export interface SvmAddress {
  readonly allocation: SvmAllocation;
  readonly pointer: SvmPointer;
}

/** Where a view starts, if it is of shared virtual memory, freed or not. */
export function svmAddressOf(view: Uint8Array): SvmAddress | null {
  const allocation = allocations.get(view.buffer);
  return allocation ? { allocation, pointer: { svm: allocation.backend, offset: view.byteOffset } } : null;
}
