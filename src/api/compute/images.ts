/** Image formats by name, and the arrays that hold their pixels. */
import type { ContextHandle } from '../../objects/handle';
import { ImageObject } from '../../objects/image';
import { CL } from '../../spec/constants';
import { channelOrders, channelTypes } from '../../spec/image-formats';
import { choose, requireCounts, requireOptions } from './checks';
import { cl, decodeObject } from './core';
import { type ArrayType, newArray, requireArray } from './elements';

/** For each channel type, the array that holds it. */
export interface ChannelArrays {
  SNORM_INT8: Int8Array;
  SNORM_INT16: Int16Array;
  UNORM_INT8: Uint8Array;
  UNORM_INT16: Uint16Array;
  SIGNED_INT8: Int8Array;
  SIGNED_INT16: Int16Array;
  SIGNED_INT32: Int32Array;
  UNSIGNED_INT8: Uint8Array;
  UNSIGNED_INT16: Uint16Array;
  UNSIGNED_INT32: Uint32Array;
  HALF_FLOAT: Uint16Array;
  FLOAT: Float32Array;
}

const arrayTypes: { readonly [Name in keyof ChannelArrays]: ArrayType } = {
  SNORM_INT8: Int8Array,
  SNORM_INT16: Int16Array,
  UNORM_INT8: Uint8Array,
  UNORM_INT16: Uint16Array,
  SIGNED_INT8: Int8Array,
  SIGNED_INT16: Int16Array,
  SIGNED_INT32: Int32Array,
  UNSIGNED_INT8: Uint8Array,
  UNSIGNED_INT16: Uint16Array,
  UNSIGNED_INT32: Uint32Array,
  HALF_FLOAT: Uint16Array,
  FLOAT: Float32Array,
};

const orders = Object.fromEntries([...channelOrders].map(([value, { name }]) => [name.slice(3), value]));
const typesByDimensions = [CL.MEM_OBJECT_IMAGE1D, CL.MEM_OBJECT_IMAGE2D, CL.MEM_OBJECT_IMAGE3D];

export interface ImageOptions<Channel extends keyof ChannelArrays = keyof ChannelArrays> {
  /** In pixels: one to three numbers. */
  readonly size: readonly number[];
  /** As OpenCL names it, without `CL_`. The default is `RGBA`. */
  readonly channelOrder?: string;
  readonly channelType: Channel;
  /** The default is zeros. */
  readonly data?: ChannelArrays[Channel] | Uint8ClampedArray;
}

/** @internal */
export function createImageObject(context: ContextHandle, options: ImageOptions): ImageObject {
  requireOptions(options, 'the image', ['size', 'channelOrder', 'channelType', 'data']);
  const size = requireCounts(options.size, 'size', 1, 3);
  const order = choose(orders, options.channelOrder ?? 'RGBA', 'channelOrder');
  const type = choose(arrayTypes, options.channelType, 'channelType');
  const format = { channel_order: order, channel_data_type: CL[options.channelType] };
  const [width, height, depth] = size;
  const description = { type: typesByDimensions[size.length - 1], width, height, depth };
  const length = size.reduce((count, extent) => count * extent, channelOrders.get(order)!.components.length);
  // Without data, a trial image validates the size before that many zeros are allocated.
  if (!options.data) cl.releaseMemObject(cl.createImage(context, 0, format, description));
  const data = requireArray(options.data ?? newArray(type, length), type, length, 'data');
  const handle = cl.createImage(context, CL.MEM_COPY_HOST_PTR, format, description, data);
  return decodeObject(handle, ImageObject, 'the image');
}

/** @internal A packed format is read as its bytes. */
export function arrayTypeOf({ layout }: ImageObject): ArrayType {
  const name = channelTypes.get(layout.format.channelType)?.name.slice(3);
  return arrayTypes[name as keyof ChannelArrays] ?? Uint8Array;
}
