import { floatToHalf, roundToEven } from '../../common/half';
import { CL } from '../../spec/constants';
import type { ChannelType } from '../../spec/image-formats';
import { channelOrders, channelTypes } from '../../spec/image-formats';

/** A pair of CL_* values that `isImageFormat` allows. */
interface Format {
  readonly channelOrder: number;
  readonly channelType: number;
}

export function pixelSize(format: Format): number {
  const { kind, size } = channelTypes.get(format.channelType)!;
  return kind === 'packed' ? size : size * channelOrders.get(format.channelOrder)!.components.length;
}

/** The bits of each component in a packed pixel, from the top. */
const packedWidths: Record<number, readonly number[]> = {
  [CL.UNORM_SHORT_565]: [5, 6, 5],
  [CL.UNORM_SHORT_555]: [5, 5, 5],
  [CL.UNORM_INT_101010]: [10, 10, 10],
  [CL.UNORM_INT_101010_2]: [10, 10, 10, 2],
};

/**
 * Converts a colour to a pixel as `write_image` does.
 *
 * @param color Sixteen bytes: four floats, ints or uints, to suit the format.
 */
export function encodePixel(format: Format, color: Uint8Array): Uint8Array {
  const type = channelTypes.get(format.channelType)!;
  const order = channelOrders.get(format.channelOrder)!;
  const values = new DataView(Uint8Array.from(color).buffer);
  if (order.name.startsWith('CL_s')) toSrgb(values);
  const channels =
    type.kind === 'packed'
      ? [packedBits(packedWidths[format.channelType]!, values)]
      : order.components.map((component) =>
          component === null ? 0 : channelBits(type, values, 4 * component),
        );
  return Uint8Array.from(
    { length: pixelSize(format) },
    (_, at) => channels[Math.floor(at / type.size)]! >> (8 * (at % type.size)),
  );
}

function toSrgb(color: DataView): void {
  for (const at of [0, 4, 8]) {
    const linear = color.getFloat32(at, true);
    color.setFloat32(at, linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055, true);
  }
}

function packedBits(widths: readonly number[], color: DataView): number {
  return widths.reduce((bits, width, component) => {
    const largest = 2 ** width - 1;
    return (bits << width) | clamp(scale(color.getFloat32(4 * component, true), largest), 0, largest);
  }, 0);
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
  return roundToEven(Math.fround(value * factor) || 0);
}

function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}
