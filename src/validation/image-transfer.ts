/** Reads, writes, copies and fills of images. */
import { CLError } from '../common/error';
import type { Size3 } from '../common/size3';
import type { ImageObject, Pitches } from '../objects/image';
import type { BufferObject } from '../objects/memory';
import { CL } from '../spec/constants';
import { formatName, sameFormat } from './image';
import { requireNotFlat, resolvePitch } from './transfer';

/** An axis that the image lacks has the extent 1, so its origin must be 0 and its region 1. */
export function requireInImage(image: ImageObject, origin: Size3, region: Size3, name: string): void {
  requireNotFlat(region);
  const axis = image.extent.findIndex((extent, at) => origin[at]! + region[at]! > extent);
  if (axis < 0) return;
  throw new CLError(
    'CL_INVALID_VALUE',
    `${name} is a ${image.noun} of [${image.extent}] pixels, but region [${region}] at origin [${origin}] ` +
      `ends at ${origin[axis]! + region[axis]!} on axis ${axis}`,
  );
}

/** The pitches of a region in host memory, with none left 0. */
export function resolveHostPitches(image: ImageObject, region: Size3, given: Pitches): Pitches {
  if (!image.shape.sliced && given.slicePitch !== 0) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `slicePitch must be 0 for a ${image.noun}, but is ${given.slicePitch}`,
    );
  }
  const rowPitch = resolvePitch(given.rowPitch, region[0] * image.pixelSize, 1, 'rowPitch');
  const slicePitch = resolvePitch(given.slicePitch, rowPitch * image.rowsIn(region), 1, 'slicePitch');
  return { rowPitch, slicePitch };
}

export function requireSameFormat(src: ImageObject, dst: ImageObject): void {
  if (sameFormat(src.layout.format, dst.layout.format)) return;
  throw new CLError(
    'CL_IMAGE_FORMAT_MISMATCH',
    `src is ${formatName(src.layout.format)}, but dst is ${formatName(dst.layout.format)}`,
  );
}

export function requireNotOwnBuffer(image: ImageObject, buffer: BufferObject): void {
  if (image.type !== CL.MEM_OBJECT_IMAGE1D_BUFFER || image.parent !== buffer) return;
  throw new CLError('CL_INVALID_MEM_OBJECT', 'image is a 1D image buffer that was made from buffer');
}
