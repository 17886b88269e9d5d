import type { BackendSvm } from '../backends/backend';
import type { SvmPointer } from '../backends/command';
import type { Context } from './context';
import { allocateForeignSvm } from './foreign-svm';
import { allOf } from './lifetime';
import { CLObject } from './object';
import { foreign } from './queue/foreign-host';
import { ForeignPointer } from './queue/foreign-memory';

export interface SvmMap {
  readonly size: number;
  readonly flags: number;
}

const allocations = new WeakMap<ArrayBufferLike, SvmAllocation>();

/** Users hold its ArrayBuffer, and no handle. It is never collected: other shared memory may point into it. */
export class SvmAllocation extends CLObject<'SVM allocation'> {
  static readonly kind = { name: 'SVM allocation', label: 'CLSvm', invalid: 'CL_INVALID_VALUE' } as const;
  readonly backend: BackendSvm;
  /** Where another process sees it. */
  readonly foreignPointer: ForeignPointer | null;
  /** The mapped regions that start at each offset, oldest first. */
  private readonly maps = new Map<number, SvmMap[]>();

  constructor(
    readonly context: Context,
    readonly flags: number,
    readonly size: number,
    alignment: number,
  ) {
    const allocate = (bytes: number) => context.backend.allocateSvm!(flags, bytes, alignment);
    const [backend, unreserve] = foreign.host ? allocateForeignSvm(allocate, size) : [allocate(size), null];
    super(
      SvmAllocation.kind,
      unreserve ? allOf({ release: unreserve }, backend) : backend,
      [context],
      'manual',
    );
    this.foreignPointer = unreserve && new ForeignPointer(Number(backend.address));
    this.backend = backend;
    allocations.set(backend.bytes.buffer, this);
  }

  isMappedAt(offset: number): boolean {
    return this.maps.has(offset);
  }

  lastMapAt(offset: number): SvmMap {
    return this.maps.get(offset)!.at(-1)!;
  }

  addMap(offset: number, map: SvmMap): void {
    if (!this.maps.has(offset)) this.maps.set(offset, []);
    this.maps.get(offset)!.push(map);
  }

  removeLastMap(offset: number): void {
    const maps = this.maps.get(offset)!;
    maps.pop();
    if (maps.length === 0) this.maps.delete(offset);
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
