/** Reads, writes, copies and fills: ranges, rectangles, patterns and host arrays. */
import type { RectSide } from '../backends/command';
import { endOf, type Footprint, firstSharedByte, rectFootprint } from '../backends/formats/footprint';
import { CLError } from '../common/error';
import type { Size3 } from '../common/size3';
import type { MemObject } from '../objects/memory';
import type { ErrorName } from '../spec/errors';

const BYTES_HINT = 'Offsets and sizes count bytes, not elements.';
const LARGEST_PATTERN = 128;

export function requireInBounds(memory: { size: number }, offset: number, size: number, name: string): void {
  if (size <= memory.size - offset) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `${name} holds ${memory.size} bytes, but offset ${offset} plus size ${size} ends at ${offset + size}. ${BYTES_HINT}`,
  );
}

/**
 * A host array that is too short. C cannot detect that, so every error that the specification lists takes precedence.
 */
export class ShortHostError extends CLError {}

/** The first `size` bytes of a host array. */
export function requireHostBytes(
  host: Uint8Array,
  size: number,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): Uint8Array {
  if (host.length === size) return host;
  if (host.length > size) return host.subarray(0, size);
  throw new ShortHostError(
    status,
    `${name} holds ${host.length} bytes, but ${size} are needed. ${BYTES_HINT}`,
  );
}

/** @param views Each was made with a fixed length above 0. */
export function requireAttached(views: readonly Uint8Array[], subject: string): void {
  if (views.every((view) => view.length > 0)) return;
  throw new CLError('CL_INVALID_VALUE', `the host memory of ${subject} has been detached or shrunk`);
}

export function requireNotFlat(region: Size3): void {
  const axis = region.indexOf(0);
  if (axis >= 0) throw new CLError('CL_INVALID_VALUE', `region[${axis}] is 0, but must be at least 1`);
}

/** A pitch of 0 stands for the least one. */
export function resolvePitch(
  pitch: number,
  least: number,
  unit: number,
  name: string,
  status: ErrorName = 'CL_INVALID_VALUE',
): number {
  if (pitch === 0) return least;
  if (pitch < least) throw new CLError(status, `${name} must be 0 or at least ${least}, but is ${pitch}`);
  if (pitch % unit !== 0) throw new CLError(status, `${name} must be a multiple of ${unit}, but is ${pitch}`);
  return pitch;
}

/** @param given Its pitches may be 0. */
export function resolveRectSide(given: RectSide, region: Size3, name: string): RectSide {
  const rowPitch = resolvePitch(given.rowPitch, region[0], 1, `${name}RowPitch`);
  const slicePitch = resolvePitch(given.slicePitch, region[1] * rowPitch, rowPitch, `${name}SlicePitch`);
  return { origin: given.origin, rowPitch, slicePitch };
}

export function requireRectInBounds(buffer: MemObject, side: RectSide, region: Size3, name: string): void {
  const end = endOf(rectFootprint(side, region));
  if (end <= buffer.size) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `${name} holds ${buffer.size} bytes, but region [${region}] at origin [${side.origin}], with pitches of ` +
      `${side.rowPitch} and ${side.slicePitch}, ends at ${end}`,
  );
}

/** For a rectangle copied within one buffer. */
export function requireSamePitches(src: RectSide, dst: RectSide): void {
  if (src.rowPitch === dst.rowPitch && src.slicePitch === dst.slicePitch) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `a copy within one buffer needs the same pitches on both sides, but src has ${src.rowPitch} and ` +
      `${src.slicePitch}, and dst ${dst.rowPitch} and ${dst.slicePitch}`,
  );
}

export function requireNoOverlap(src: MemObject, read: Footprint, dst: MemObject, written: Footprint): void {
  if (src.root === dst.root) requireDisjoint(src.inRoot(read), dst.inRoot(written));
}

export function requireDisjoint(read: Footprint, written: Footprint): void {
  const shared = firstSharedByte(read, written);
  if (shared === null) return;
  throw new CLError(
    'CL_MEM_COPY_OVERLAP',
    `src and dst overlap, from byte ${shared} of the memory that they share`,
  );
}

export function validatePattern(pattern: Uint8Array, offset: number, size: number): void {
  const { length } = pattern;
  if (length === 0 || length > LARGEST_PATTERN || (length & (length - 1)) !== 0) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `pattern holds ${length} bytes, but must hold a power of two up to ${LARGEST_PATTERN}`,
    );
  }
  requireWholePatterns(offset, 'offset', length);
  requireWholePatterns(size, 'size', length);
}

function requireWholePatterns(value: number, name: string, length: number): void {
  if (value % length === 0) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `${name} is ${value}, which is not a multiple of the pattern's ${length} bytes`,
  );
}
