import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import type { ContextHandle, MemoryHandle } from '../../objects/handle';
import { byteSizeOf, ImageObject } from '../../objects/image';
import { imageInfo } from '../../objects/info/memory';
import { type Info, queryInfo } from '../../objects/info/table';
import { inheritFlags } from '../../objects/memory';
import { CL } from '../../spec/constants';
import type { ErrorName } from '../../spec/errors';
import { KERNEL_ACCESS, MEMORY_FLAGS } from '../../spec/memory-flags';
import {
  requireImageSupport,
  requireImageType,
  requireSupportedImage,
  resolveImagePitches,
  validateImageParent,
  validateImageSize,
} from '../../validation/image';
import { validateChildFlags, validateHostPresence, validateMemoryFlags } from '../../validation/memory-flags';
import { decodeHandle } from '../decode/handles';
import {
  type ChannelFormat,
  decodeDescriptor,
  decodeFormat,
  decodeImage,
  decodeInitialData,
  decodeMemoryProperties,
  type ImageDescriptor,
  withInitialBytes,
} from '../decode/memory';
import {
  decodeFlags,
  decodeUint,
  type Flags,
  type Given,
  type HostData,
  type Nullable,
  type Properties,
  type Size,
} from '../decode/values';

export function createImage(
  context: ContextHandle,
  flags: Flags,
  format: ChannelFormat,
  description: ImageDescriptor,
  host?: Nullable<HostData>,
): MemoryHandle {
  return createImageWithProperties(context, null, flags, format, description, host);
}

export function createImageWithProperties(
  context: ContextHandle,
  properties: Properties,
  flags: Flags,
  format: ChannelFormat,
  description: ImageDescriptor,
  host?: Nullable<HostData>,
): MemoryHandle {
  return makeImage({ context, properties, flags, format, description, host }, 'CL_INVALID_IMAGE_DESCRIPTOR');
}

export function createImage2D(
  context: ContextHandle,
  flags: Flags,
  format: ChannelFormat,
  width: Size,
  height: Size,
  rowPitch: Size,
  host?: Nullable<HostData>,
): MemoryHandle {
  const description = {
    type: CL.MEM_OBJECT_IMAGE2D,
    width: width ?? 0,
    height: height ?? 0,
    row_pitch: rowPitch,
  };
  return makeImage({ context, properties: null, flags, format, description, host }, 'CL_INVALID_IMAGE_SIZE');
}

export function createImage3D(
  context: ContextHandle,
  flags: Flags,
  format: ChannelFormat,
  width: Size,
  height: Size,
  depth: Size,
  rowPitch: Size,
  slicePitch: Size,
  host?: Nullable<HostData>,
): MemoryHandle {
  if (depth === 1 || depth === 1n) {
    throw new CLError('CL_INVALID_IMAGE_SIZE', 'depth is 1, but createImage3D needs at least 2');
  }
  const extents = { width: width ?? 0, height: height ?? 0, depth: depth ?? 0 };
  const description = {
    type: CL.MEM_OBJECT_IMAGE3D,
    ...extents,
    row_pitch: rowPitch,
    slice_pitch: slicePitch,
  };
  return makeImage({ context, properties: null, flags, format, description, host }, 'CL_INVALID_IMAGE_SIZE');
}

/** @param pitchStatus The status for a bad pitch. It differs for the deprecated functions, which take no descriptor. */
function makeImage(
  given: Given<'context' | 'properties' | 'flags' | 'format' | 'description' | 'host'>,
  pitchStatus: ErrorName,
): MemoryHandle {
  const context = decodeHandle(given.context, Context, 'context');
  requireImageSupport(context);
  const propertyList = decodeMemoryProperties(given.properties);
  const ownFlags = decodeFlags(given.flags, 'flags', MEMORY_FLAGS);
  validateMemoryFlags(ownFlags);
  const { layout: wanted, parent } = decodeDescriptor(
    given.description,
    decodeFormat(given.format),
    pitchStatus,
  );
  const host = decodeInitialData(given.host);
  if (parent) validateChildFlags(ownFlags, parent);
  validateImageSize(context, wanted);
  validateHostPresence(ownFlags, host);

  const rowPitch = wanted.rowPitch || (parent instanceof ImageObject ? parent.layout.rowPitch : 0);
  const layout = resolveImagePitches(
    { ...wanted, rowPitch },
    host ? 'host' : parent && 'parent',
    pitchStatus,
  );
  const flags = parent ? inheritFlags(ownFlags, parent) : ownFlags;
  validateImageParent(context, layout, parent);
  requireSupportedImage(context, flags, layout);
  return withInitialBytes(
    host,
    byteSizeOf(layout),
    (data, foreignHost) =>
      new ImageObject({ context, flags, propertyList, parent, foreignHost }, layout, data),
  ).handle;
}

export function getSupportedImageFormats(
  context: ContextHandle,
  flags: Flags,
  imageType: number,
): ChannelFormat[] {
  const { devices, backend } = decodeHandle(context, Context, 'context');
  const usage = decodeFlags(flags, 'flags', MEMORY_FLAGS | CL.MEM_KERNEL_READ_AND_WRITE);
  validateMemoryFlags(usage);
  const type = decodeUint(imageType, 'imageType');
  requireImageType(type, 'CL_INVALID_VALUE');

  const inOneKernel = usage & CL.MEM_KERNEL_READ_AND_WRITE;
  const feature = inOneKernel ? 'DEVICE_MAX_READ_WRITE_IMAGE_ARGS' : 'DEVICE_IMAGE_SUPPORT';
  if (!devices.some((device) => device.info[feature])) return [];
  return backend
    .imageFormats(inOneKernel || usage & KERNEL_ACCESS || CL.MEM_READ_WRITE, type)
    .map((format) => ({ channel_order: format.channelOrder, channel_data_type: format.channelType }));
}

export function getImageInfo(image: MemoryHandle, param: number): Info<typeof imageInfo> {
  const subject = decodeImage(image, 'image');
  return queryInfo(imageInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}
