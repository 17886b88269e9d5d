/** Fills in the values that a kernel's shader takes with each dispatch. */

import type { NDRange } from '../../../common/size3';
import type { ParameterSource, WgslKernel } from '../../../compiler/back/wgsl/interface';
import type { ImageProperty } from '../../../compiler/ir/ir';
import type { ImageDescription } from '../../backend';
import type { KernelArgument, Launch } from '../../command';
import type { GpuMemory } from '../memory';
import type { RingWriter } from '../ring';
import type { BindingPlan } from './bindings';
import type { Dispatch, RangePlan } from './range';

type Image = Omit<ImageDescription, 'parent'>;
type Argument =
  | Extract<KernelArgument, { kind: 'value' | 'local' }>
  | { readonly kind: Exclude<KernelArgument['kind'], 'value' | 'local'> };

/** Plain data, since `strictcl/compiler` passes its own. */
export interface ParameterValues {
  readonly launch: NDRange & { readonly arguments: readonly Argument[] };
  readonly range: RangePlan;
  readonly memories: readonly ({ readonly size: number; readonly image: Image | null } | null)[];
  readonly bindings: BindingPlan;
  /** Empty unless some field needs them. */
  readonly addresses: readonly number[];
}

export interface BackendValues extends ParameterValues {
  readonly launch: Launch;
  readonly memories: readonly (GpuMemory | null)[];
}

export function writeParameters(
  ring: Pick<RingWriter, 'words' | 'bytes'>,
  at: number,
  { fields, size }: WgslKernel['parameters'],
  values: ParameterValues,
  dispatch: Dispatch,
): void {
  const { words, bytes } = ring;
  for (let word = 0; word < size / 4; word++) words[at + word] = 0;
  for (const { offset, source } of fields) {
    if (source.kind === 'argument') {
      writeArgument(bytes, at * 4 + offset, source, values.launch.arguments);
    } else {
      words[at + offset / 4] = wordOf(source, values, dispatch);
    }
  }
}

export function writeArgument(
  bytes: Uint8Array,
  start: number,
  { index, size }: Extract<ParameterSource, { kind: 'argument' }>,
  args: readonly Argument[],
): void {
  const value = (args[index] as { bytes: Uint8Array }).bytes;
  const length = Math.min(size, value.length);
  for (let i = 0; i < length; i++) bytes[start + i] = value[i]!;
}

function wordOf(
  source: Exclude<ParameterSource, { kind: 'argument' }>,
  values: ParameterValues,
  dispatch: Dispatch,
): number {
  switch (source.kind) {
    case 'constant':
      return source.bits;
    case 'bindingOffset':
      return values.bindings.places[source.index]?.offset ?? 0;
    case 'address':
      return values.addresses[source.index]!;
    case 'size':
      return argumentSize(values, source.index);
    case 'image':
      return imageProperty(values.memories[source.index]!.image!, source.property);
    case 'launch':
      return launchValue(source, values, dispatch);
  }
}

/** The bytes behind a buffer, a `local` argument or a struct. */
export function argumentSize({ launch, memories }: ParameterValues, index: number): number {
  const argument = launch.arguments[index]!;
  if (argument.kind === 'local') return argument.size;
  return argument.kind === 'value' ? argument.bytes.length : memories[index]!.size;
}

function imageProperty(image: Image, property: ImageProperty): number {
  return property === 'channelOrder' || property === 'channelType' ? image.format[property] : image[property];
}

function launchValue(
  { value, dimension }: Extract<ParameterSource, { kind: 'launch' }>,
  { launch, range }: ParameterValues,
  dispatch: Dispatch,
): number {
  switch (value) {
    case 'globalSize':
      return launch.global[dimension];
    case 'globalOffset':
      return launch.offset[dimension];
    case 'workDim':
      return launch.dimensions;
    case 'enqueuedLocalSize':
      return range.enqueuedLocalSize[dimension];
    case 'numGroups':
      return range.numGroups[dimension];
    case 'firstGroup':
      return dispatch.firstGroup[dimension];
  }
}
