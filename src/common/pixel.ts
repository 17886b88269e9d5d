import type { ChannelType } from '../spec/image-formats';
import { channelOrders, channelTypes } from '../spec/image-formats';
import { floatToHalf } from './half';

/** A pair of CL_* values that `channelOrders` allows. */
interface Format {
  readonly channelOrder: number;
  readonly channelType: number;
}

export function pixelSize(format: Format): number {
  const { kind, size } = channelTypes.get(format.channelType)!;
  return kind === 'packed' ? size : size * channelOrders.get(format.channelOrder)!.components.length;
}

/**
 * Converts a colour to a pixel as `write_image` does. Not for packed or sRGB formats, which only native devices have.
 *
 * @param color Sixteen bytes: four floats, ints or uints, to suit the format.
 */
export function encodePixel(format: Format, color: Uint8Array): Uint8Array {
  const type = channelTypes.get(format.channelType)!;
  const components = new DataView(color.buffer, color.byteOffset, color.length);
  const pixel = new Uint8Array(pixelSize(format));
  channelOrders.get(format.channelOrder)!.components.forEach((component, channel) => {
    const bits = component === null ? 0 : channelBits(type, components, 4 * component);
    for (let byte = 0; byte < type.size; byte++) pixel[channel * type.size + byte] = bits >> (8 * byte);
  });
  return pixel;
}

function channelBits({ kind, size }: ChannelType, color: DataView, at: number): number {
  const unsignedMax = 2 ** (8 * size) - 1;
  const signedMax = 2 ** (8 * size - 1) - 1;
  switch (kind) {
    case 'float':
      return size === 2 ? floatToHalf(color.getFloat32(at, true)) : color.getUint32(at, true);
    case 'signed':
      return clamp(color.getInt32(at, true), -signedMax - 1, signedMax);
    case 'unsigned':
      return Math.min(color.getUint32(at, true), unsignedMax);
    case 'snorm':
      return clamp(scale(color.getFloat32(at, true), signedMax), -signedMax - 1, signedMax);
    default:
      return clamp(scale(color.getFloat32(at, true), unsignedMax), 0, unsignedMax);
  }
}

/** A float product, rounded to the nearest even integer. NaN gives 0. */
function scale(value: number, factor: number): number {
  const product = Math.fround(value * factor) || 0;
  const rounded = Math.round(product);
  return rounded - product === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}
