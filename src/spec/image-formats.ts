import { CL } from './constants';

export interface ChannelOrder {
  readonly name: string;
  /** For each stored channel, the component of an RGBA colour that it holds; null for padding. */
  readonly components: readonly (0 | 1 | 2 | 3 | null)[];
  /** The channel types that every version of the specification allows with this order. */
  readonly types: readonly number[];
}

export interface ChannelType {
  readonly name: string;
  readonly kind: 'snorm' | 'unorm' | 'signed' | 'unsigned' | 'float' | 'packed';
  /** The bytes of one channel, or of the whole pixel if packed. */
  readonly size: number;
}

function byValue<Row>(
  rows: Partial<Record<keyof typeof CL, Row>>,
): ReadonlyMap<number, Row & { name: string }> {
  return new Map(
    Object.entries(rows).map(([name, row]) => [CL[name as keyof typeof CL], { ...row, name: `CL_${name}` }]),
  );
}

export const channelTypes: ReadonlyMap<number, ChannelType> = byValue<Omit<ChannelType, 'name'>>({
  SNORM_INT8: { kind: 'snorm', size: 1 },
  SNORM_INT16: { kind: 'snorm', size: 2 },
  UNORM_INT8: { kind: 'unorm', size: 1 },
  UNORM_INT16: { kind: 'unorm', size: 2 },
  UNORM_SHORT_565: { kind: 'packed', size: 2 },
  UNORM_SHORT_555: { kind: 'packed', size: 2 },
  UNORM_INT_101010: { kind: 'packed', size: 4 },
  UNORM_INT_101010_2: { kind: 'packed', size: 4 },
  SIGNED_INT8: { kind: 'signed', size: 1 },
  SIGNED_INT16: { kind: 'signed', size: 2 },
  SIGNED_INT32: { kind: 'signed', size: 4 },
  UNSIGNED_INT8: { kind: 'unsigned', size: 1 },
  UNSIGNED_INT16: { kind: 'unsigned', size: 2 },
  UNSIGNED_INT32: { kind: 'unsigned', size: 4 },
  HALF_FLOAT: { kind: 'float', size: 2 },
  FLOAT: { kind: 'float', size: 4 },
});

const typesWhere = (test: (type: ChannelType) => boolean): number[] =>
  [...channelTypes].filter(([, type]) => test(type)).map(([value]) => value);

/** The channel types that an image function of OpenCL C is for. Its name ends in `i`, `ui`, or else `f` or `h`. */
export function channelTypesFor(name: string): number[] {
  if (name.endsWith('i'))
    return typesWhere(({ kind }) => kind === (name.endsWith('ui') ? 'unsigned' : 'signed'));
  return typesWhere(({ kind }) => kind !== 'signed' && kind !== 'unsigned');
}

const unpacked = typesWhere(({ kind }) => kind !== 'packed');
const bytes = typesWhere(({ size }) => size === 1);
const fractions = typesWhere(({ kind }) => kind === 'snorm' || kind === 'unorm' || kind === 'float');
const packedRgb = [CL.UNORM_SHORT_565, CL.UNORM_SHORT_555, CL.UNORM_INT_101010];

export const channelOrders: ReadonlyMap<number, ChannelOrder> = byValue<Omit<ChannelOrder, 'name'>>({
  R: { components: [0], types: unpacked },
  A: { components: [3], types: unpacked },
  RG: { components: [0, 1], types: unpacked },
  RA: { components: [0, 3], types: unpacked },
  RGB: { components: [0, 1, 2], types: packedRgb },
  RGBA: { components: [0, 1, 2, 3], types: [...unpacked, CL.UNORM_INT_101010_2] },
  BGRA: { components: [2, 1, 0, 3], types: bytes },
  ARGB: { components: [3, 0, 1, 2], types: bytes },
  ABGR: { components: [3, 2, 1, 0], types: bytes },
  INTENSITY: { components: [0], types: fractions },
  LUMINANCE: { components: [0], types: fractions },
  Rx: { components: [0, null], types: unpacked },
  RGx: { components: [0, 1, null], types: unpacked },
  RGBx: { components: [0, 1, 2, null], types: packedRgb },
  DEPTH: { components: [0], types: [CL.UNORM_INT16, CL.FLOAT] },
  sRGB: { components: [0, 1, 2], types: [CL.UNORM_INT8] },
  sRGBx: { components: [0, 1, 2, null], types: [CL.UNORM_INT8] },
  sRGBA: { components: [0, 1, 2, 3], types: [CL.UNORM_INT8] },
  sBGRA: { components: [2, 1, 0, 3], types: [CL.UNORM_INT8] },
});

/** OpenCL 3.0 only ties the packed types to an order. NVIDIA and Intel offer pairs that 1.2 forbade, such as BGRA floats. */
export function isImageFormat({
  channelOrder,
  channelType,
}: {
  channelOrder: number;
  channelType: number;
}): boolean {
  const types = channelOrders.get(channelOrder)?.types;
  return (
    types !== undefined &&
    (types.includes(channelType) || (types !== packedRgb && unpacked.includes(channelType)))
  );
}
