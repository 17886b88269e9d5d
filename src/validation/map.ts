import { endOf, firstSharedByte } from '../backends/formats/footprint';
import { CLError } from '../common/error';
import { arrayMappingAt } from '../objects/array-mapping';
import { foreignMappingAt } from '../objects/foreign-mapping';
import { type MappedRegion, type Mapping, mapsForWriting } from '../objects/mapping';
import type { MemObject } from '../objects/memory';
import { ForeignPointer, type HostMemory } from '../objects/queue/foreign-memory';
import { CL } from '../spec/constants';
import { MAP_WRITES } from '../spec/memory-flags';
import { requireHostAccess } from './memory-flags';

export function validateMapRequest(flags: number, size: number): void {
  if (size === 0) throw new CLError('CL_INVALID_VALUE', 'size is 0, but a mapping needs at least 1 byte');
  if (flags & CL.MAP_WRITE_INVALIDATE_REGION && flags !== CL.MAP_WRITE_INVALIDATE_REGION) {
    throw new CLError(
      'CL_INVALID_VALUE',
      'mapFlags has CL_MAP_WRITE_INVALIDATE_REGION, which excludes CL_MAP_READ and CL_MAP_WRITE',
    );
  }
}

export function validateMap(region: MappedRegion, flags: number): void {
  const { memory } = region;
  validateMapRequest(flags, region.size);
  if (flags & CL.MAP_READ) requireHostAccess(memory, 'read');
  if (flags & MAP_WRITES) requireHostAccess(memory, 'write');
  if (mapsForWriting(flags)) requireNoOtherWriter(region);
  if (memory.flags & CL.MEM_USE_HOST_PTR && !memory.host?.length && !memory.foreignHost) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `the host array of this CL_MEM_USE_HOST_PTR ${memory.noun} has been detached or shrunk`,
    );
  }
}

function requireNoOtherWriter({ memory, footprint }: MappedRegion): void {
  const wanted = memory.inRoot(footprint);
  for (const other of memory.mappings.near(wanted.offset, endOf(wanted))) {
    const shared = other.writes ? firstSharedByte(wanted, other.footprint) : null;
    if (shared === null) continue;
    throw new CLError(
      'CL_INVALID_OPERATION',
      `byte ${shared - memory.rootOffset} of the ${memory.noun} is already mapped for writing`,
    );
  }
}

export function requireMapping(memory: MemObject, mapped: HostMemory): Mapping {
  const isForeign = ForeignPointer.is(mapped);
  const mapping = isForeign ? foreignMappingAt(memory, mapped) : arrayMappingAt(memory, mapped);
  if (mapping) return mapping;
  throw new CLError(
    'CL_INVALID_VALUE',
    !isForeign && arrayMappingAt(memory, new Uint8Array(mapped.buffer))
      ? `mapped starts ${mapped.byteOffset} bytes into its mapping, but must start it`
      : `mapped is not a mapping of this ${memory.noun}, or has been unmapped`,
  );
}
