/** The facts of arguments that a shader is compiled for, in WebGPU's words, and the shape of a launch. */
import type { ImageFormat as ChannelFormat } from '../../backends/backend';
import { samplerBits } from '../../backends/translating/images';
import type { WgslVariant } from '../../compiler/back/wgsl/interface';
import type { KernelParameter } from '../../compiler/signature';
import type { ArgumentFacts } from '../../compiler/specialisation';
import { CL } from '../../spec/constants';
import { choose, mismatch, requireOptions } from '../compute/checks';

type Channel = `${8 | 16}${'unorm' | 'snorm'}` | `${8 | 16 | 32}${'uint' | 'sint'}` | `${16 | 32}float`;
export type ImageFormat = `${'r' | 'rg' | 'rgba'}${Channel}` | 'bgra8unorm';

export interface Sampler {
  /** False by default. */
  readonly normalized?: boolean;
  /** The default is `clamp-to-edge`. `clamp` gives the border's colour. */
  readonly addressing?: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirror-repeat';
  /** The default is `nearest`. */
  readonly filter?: 'nearest' | 'linear';
}

/** The bytes of a `local` argument, the format of an image, or a sampler. */
export type Assumption = number | ImageFormat | Sampler;

/** @internal What makes one launch need another shader than the next. */
export type Shape = Pick<WgslVariant, 'localSize' | 'arguments' | 'placements' | 'partial'>;

/** @internal */
export function keyOf({ localSize, arguments: facts, placements, partial }: Shape): string {
  const places = placements.map(
    (each) => each && [each.binding, each.offset, each.bounded, each.split, each.inWords],
  );
  return [localSize, partial, ...facts.map(Object.values), ...places].join(' ');
}

const channels: Readonly<Record<Channel, number>> = {
  '8unorm': CL.UNORM_INT8,
  '8snorm': CL.SNORM_INT8,
  '8uint': CL.UNSIGNED_INT8,
  '8sint': CL.SIGNED_INT8,
  '16unorm': CL.UNORM_INT16,
  '16snorm': CL.SNORM_INT16,
  '16uint': CL.UNSIGNED_INT16,
  '16sint': CL.SIGNED_INT16,
  '16float': CL.HALF_FLOAT,
  '32uint': CL.UNSIGNED_INT32,
  '32sint': CL.SIGNED_INT32,
  '32float': CL.FLOAT,
};

const formats: Readonly<Record<string, ChannelFormat>> = Object.fromEntries([
  ...Object.entries({ r: CL.R, rg: CL.RG, rgba: CL.RGBA }).flatMap(([order, channelOrder]) =>
    Object.entries(channels).map(
      ([name, channelType]) => [order + name, { channelOrder, channelType }] as const,
    ),
  ),
  ['bgra8unorm', { channelOrder: CL.BGRA, channelType: CL.UNORM_INT8 }] as const,
]);

const addressingModes: Readonly<Record<NonNullable<Sampler['addressing']>, number>> = {
  none: CL.ADDRESS_NONE,
  'clamp-to-edge': CL.ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.ADDRESS_CLAMP,
  repeat: CL.ADDRESS_REPEAT,
  'mirror-repeat': CL.ADDRESS_MIRRORED_REPEAT,
};
const filterModes = { nearest: CL.FILTER_NEAREST, linear: CL.FILTER_LINEAR };

const DEFAULT_SAMPLER = Object.freeze({ normalized: false, addressing: 'clamp-to-edge', filter: 'nearest' });

/** @internal For the kinds of parameter that have one. */
export const DEFAULT_ASSUMPTIONS: Partial<Record<KernelParameter['kind'], Assumption>> = {
  local: 1024,
  image: 'rgba32float',
  sampler: DEFAULT_SAMPLER,
};

/** @internal */
export function factsOf(kind: KernelParameter['kind'], assumption: unknown, name: string): ArgumentFacts {
  if (kind === 'image') return { kind, ...choose(formats, assumption, name) };
  if (kind === 'sampler') return { kind, bits: bitsOf(assumption as Sampler, name) };
  if (kind !== 'local') return { kind: kind === 'buffer' ? kind : 'value' };
  if (Number.isSafeInteger(assumption) && (assumption as number) > 0)
    return { kind, size: assumption as number };
  throw mismatch(name, 'a number of bytes from 1 up', assumption);
}

function bitsOf(sampler: Sampler, name: string): number {
  requireOptions(sampler, name, ['normalized', 'addressing', 'filter']);
  const {
    normalized = false,
    addressing = DEFAULT_SAMPLER.addressing,
    filter = DEFAULT_SAMPLER.filter,
  } = sampler;
  if (typeof normalized !== 'boolean') throw mismatch(`${name}.normalized`, 'a boolean', normalized);
  return samplerBits({
    normalizedCoords: normalized,
    addressingMode: choose(addressingModes, addressing, `${name}.addressing`),
    filterMode: choose(filterModes, filter, `${name}.filter`),
  });
}
