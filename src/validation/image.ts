/** Making images and samplers. */
import type { ImageFormat, SamplerDescription } from '../backends/backend';
import { pixelSize } from '../backends/formats/pixel';
import { CLError } from '../common/error';
import type { Context } from '../objects/context';
import type { Device } from '../objects/device';
import { byteSizeOf, type ImageLayout, ImageObject } from '../objects/image';
import { BufferObject, type MemObject } from '../objects/memory';
import { CL } from '../spec/constants';
import type { ErrorName } from '../spec/errors';
import { channelOrders, channelTypes, isImageFormat } from '../spec/image-formats';
import { type ImageType, imageTypes, viewOrders } from '../spec/image-types';
import { KERNEL_ACCESS } from '../spec/memory-flags';
import { requireSupport } from './common';
import { largestAllocation } from './memory';
import { resolvePitch } from './transfer';

const BAD_DESCRIPTOR = 'CL_INVALID_IMAGE_DESCRIPTOR';
const BAD_FORMAT = 'CL_INVALID_IMAGE_FORMAT_DESCRIPTOR';

const hex = (value: number) => `0x${value.toString(16)}`;
const supportsImages = (device: Device) => device.info.DEVICE_IMAGE_SUPPORT;

export function requireImageSupport(context: Context): void {
  requireSupport(context, 'images', supportsImages);
}

export function requireImageType(type: number, status: ErrorName): ImageType {
  const shape = imageTypes.get(type);
  if (shape) return shape;
  throw new CLError(status, `the image type ${hex(type)} is not a CL_MEM_OBJECT_IMAGE* value`);
}

export function formatName({ channelOrder, channelType }: ImageFormat): string {
  return `${channelOrders.get(channelOrder)!.name} with ${channelTypes.get(channelType)!.name}`;
}

export function sameFormat(a: ImageFormat, b: ImageFormat): boolean {
  return a.channelOrder === b.channelOrder && a.channelType === b.channelType;
}

export function validateFormat(format: ImageFormat): void {
  const { channelOrder, channelType } = format;
  if (!channelOrders.has(channelOrder))
    throw new CLError(BAD_FORMAT, `channel_order ${hex(channelOrder)} is not a channel order`);
  if (!channelTypes.has(channelType)) {
    throw new CLError(BAD_FORMAT, `channel_data_type ${hex(channelType)} is not a channel type`);
  }
  if (!isImageFormat(format)) throw new CLError(BAD_FORMAT, `${formatName(format)} is not a format`);
}

/** Why the image is too large or too small for the device, if it is. */
function sizeFault(device: Device, layout: ImageLayout): string | undefined {
  const { name, axes } = imageTypes.get(layout.type)!;
  const axis = axes.find(([extent, limit]) => layout[extent] < 1 || layout[extent] > device.info[limit]);
  if (!axis) return undefined;
  const [extent, limit] = axis;
  const field = extent === 'arraySize' ? 'array_size' : extent;
  return `the ${field} of a ${name} must be from 1 to CL_${limit} (${device.info[limit]}), but is ${layout[extent]}`;
}

export function validateImageSize(context: Context, layout: ImageLayout): void {
  const faults = context.devices.filter(supportsImages).map((device) => sizeFault(device, layout));
  if (!faults.includes(undefined)) throw new CLError('CL_INVALID_IMAGE_SIZE', faults[0]!);
}

export function requireImageUsable(device: Device, image: ImageObject, name: string): void {
  if (!supportsImages(device)) {
    throw new CLError('CL_INVALID_OPERATION', `${name} is an image, but the queue's device supports none`);
  }
  const fault = sizeFault(device, image.layout);
  if (fault) throw new CLError('CL_INVALID_IMAGE_SIZE', `${name} does not fit the queue's device: ${fault}`);
  // With one device, the format was checked when the image was made.
  if (image.context.devices.length > 1 && !offersFormat(device, image.flags, image.layout)) {
    throw new CLError(
      'CL_IMAGE_FORMAT_NOT_SUPPORTED',
      `${name} has the format ${formatName(image.layout.format)}, which the queue's device does not support`,
    );
  }
}

/**
 * The layout with no pitch left 0.
 * @param memory What the pitches could describe: host data, a parent, or nothing.
 */
export function resolveImagePitches(
  given: ImageLayout,
  memory: 'host' | 'parent' | null,
  status: ErrorName,
): ImageLayout {
  if (memory === 'parent' && given.slicePitch !== 0) {
    throw new CLError(status, `slice_pitch must be 0 without host data, but is ${given.slicePitch}`);
  }
  if (!memory && (given.rowPitch !== 0 || given.slicePitch !== 0)) {
    throw new CLError(
      status,
      `row_pitch and slice_pitch must be 0 without host data, but are ${given.rowPitch} and ${given.slicePitch}`,
    );
  }
  const pixel = pixelSize(given.format);
  const rowPitch = resolvePitch(given.rowPitch, given.width * pixel, pixel, 'row_pitch', status);
  const wanted = imageTypes.get(given.type)!.sliced ? given.slicePitch : 0;
  const slicePitch = resolvePitch(wanted, rowPitch * given.height, rowPitch, 'slice_pitch', status);
  return { ...given, rowPitch, slicePitch };
}

export function validateImageParent(context: Context, layout: ImageLayout, parent: MemObject | null): void {
  const is2D = layout.type === CL.MEM_OBJECT_IMAGE2D;
  const needsBuffer = layout.type === CL.MEM_OBJECT_IMAGE1D_BUFFER;
  if (!parent) {
    if (needsBuffer) throw new CLError(BAD_DESCRIPTOR, 'a 1D image buffer needs a buffer, but that is null');
    return;
  }
  if (parent.context !== context) throw new CLError(BAD_DESCRIPTOR, 'buffer belongs to another context');
  if (parent instanceof ImageObject && is2D && parent.type === layout.type) {
    validateImageView(layout, parent.layout);
  } else if (parent instanceof BufferObject && (is2D || needsBuffer)) {
    if (is2D) validateImageFromBuffer(context, layout, parent);
    requireRoomInBuffer(layout, parent);
  } else {
    const { name } = imageTypes.get(layout.type)!;
    throw new CLError(BAD_DESCRIPTOR, `a ${name} cannot be made from a ${parent.noun}`);
  }
}

function requireRoomInBuffer(layout: ImageLayout, buffer: BufferObject): void {
  if (byteSizeOf(layout) <= buffer.size) return;
  throw new CLError(
    BAD_DESCRIPTOR,
    `buffer holds ${buffer.size} bytes, but the image needs ${byteSizeOf(layout)}`,
  );
}

function validateImageFromBuffer(context: Context, layout: ImageLayout, buffer: BufferObject): void {
  requireSupport(
    context,
    '2D images made from buffers',
    (device) => device.info.DEVICE_IMAGE_PITCH_ALIGNMENT,
  );
  const requireAligned = (
    subject: string,
    bytes: number,
    query: 'DEVICE_IMAGE_PITCH_ALIGNMENT' | 'DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT',
  ): void => {
    const pixels = Math.max(1, ...context.devices.map((device) => device.info[query]));
    if (bytes % (pixels * pixelSize(layout.format)) === 0) return;
    throw new CLError(
      BAD_FORMAT,
      `${subject} is ${bytes} bytes, not a multiple of CL_${query} (${pixels} pixels)`,
    );
  };
  requireAligned('row_pitch', layout.rowPitch, 'DEVICE_IMAGE_PITCH_ALIGNMENT');
  requireAligned('the offset of buffer', buffer.offset, 'DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT');
}

function validateImageView(view: ImageLayout, source: ImageLayout): void {
  const sizeOf = ({ width, height, rowPitch }: ImageLayout) =>
    `${width} by ${height} with a row_pitch of ${rowPitch}`;
  const { channelOrder, channelType } = view.format;
  const orders = [source.format.channelOrder, viewOrders.get(source.format.channelOrder)];
  if (channelType !== source.format.channelType || !orders.includes(channelOrder)) {
    throw new CLError(
      BAD_FORMAT,
      `${formatName(source.format)} cannot be viewed as ${formatName(view.format)}`,
    );
  }
  if (sizeOf(view) !== sizeOf(source)) {
    throw new CLError(
      BAD_DESCRIPTOR,
      `the image is ${sizeOf(view)}, but the one that it views is ${sizeOf(source)}`,
    );
  }
}

function offersFormat(
  owner: Pick<Device, 'imageFormats'>,
  flags: number,
  { type, format }: ImageLayout,
): boolean {
  const offered = owner.imageFormats(flags & KERNEL_ACCESS || CL.MEM_READ_WRITE, type);
  return offered.some((candidate) => sameFormat(candidate, format));
}

export function requireSupportedImage(context: Context, flags: number, layout: ImageLayout): void {
  if (!offersFormat(context.backend, flags, layout)) {
    throw new CLError(
      'CL_IMAGE_FORMAT_NOT_SUPPORTED',
      `no device of the context supports ${formatName(layout.format)} for a ${imageTypes.get(layout.type)!.name}`,
    );
  }
  const limit = largestAllocation(context);
  if (byteSizeOf(layout) <= limit) return;
  throw new CLError(
    'CL_MEM_OBJECT_ALLOCATION_FAILURE',
    `the image needs ${byteSizeOf(layout)} bytes, but CL_DEVICE_MAX_MEM_ALLOC_SIZE is ${limit}`,
  );
}

export function validateSampler({ addressingMode, filterMode }: SamplerDescription): void {
  if (addressingMode < CL.ADDRESS_NONE || addressingMode > CL.ADDRESS_MIRRORED_REPEAT) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `the addressing mode ${hex(addressingMode)} is not a CL_ADDRESS_* value`,
    );
  }
  if (filterMode !== CL.FILTER_NEAREST && filterMode !== CL.FILTER_LINEAR) {
    throw new CLError('CL_INVALID_VALUE', `the filter mode ${hex(filterMode)} is not a CL_FILTER_* value`);
  }
}
