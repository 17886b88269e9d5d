/** Checks the arguments of a launch, and reduces each to what planning needs. */
import type { ImageDescription } from '../../../backends/backend';
import { pixelSize } from '../../../backends/formats/pixel';
import { imageByteSize } from '../../../backends/translating/images';
import type { KernelParameter } from '../../../compiler/signature';
import type { ArgumentFacts } from '../../../compiler/specialisation';
import { isRecord } from '../../../frontend/decode/is-record';
import { imageTypes } from '../../../spec/image-types';
import { mismatch, requireCount, requireOptions } from '../../compute/checks';
import { refusal } from '../../compute/errors';
import { packNamed } from '../../compute/structs';
import { factsOf, type ImageFormat, type Sampler } from '../specialisation';
import { type DeviceBuffer, hasMethod, Usage } from './webgpu';

/** In bytes, as in a bind group. */
export interface BufferRange {
  readonly buffer: DeviceBuffer;
  readonly offset?: number;
  readonly size?: number;
}

/** Pixels in a buffer, as `copyTextureToBuffer` leaves them. It has the extents that the parameter's type has. */
export interface Image {
  readonly buffer: DeviceBuffer;
  readonly offset?: number;
  readonly format: ImageFormat;
  readonly width: number;
  readonly height?: number;
  readonly depth?: number;
  readonly arraySize?: number;
  /** By default, rows have no gaps. */
  readonly bytesPerRow?: number;
}

type Value = number | bigint | boolean | ArrayBufferView | readonly unknown[] | object;

/** A `local` pointer takes its number of bytes. */
export type Argument = DeviceBuffer | BufferRange | Image | Sampler | Value | null;

/** @internal */
export interface Memory extends Required<BufferRange> {
  readonly image: Omit<ImageDescription, 'parent'> | null;
}

/** @internal */
export interface Decoded {
  readonly facts: ArgumentFacts;
  readonly memory?: Memory;
  readonly bytes?: Uint8Array;
}

/** @internal */
export function decodeArgument(
  parameter: KernelParameter,
  value: unknown,
  name: string,
  alignment: number,
): Decoded {
  const { kind, layout } = parameter;
  if (kind === 'buffer') {
    const memory = value === null ? null : rangeOf(value, name, alignment);
    return memory?.size ? { facts: { kind }, memory } : { facts: { kind: 'null' } };
  }
  if (kind === 'image') return imageOf(parameter, value, name, alignment);
  const facts = factsOf(kind, value, name);
  if (kind !== 'value') return { facts };
  const isVector = layout!.kind === 'scalar' && layout!.lanes > 1 && ArrayBuffer.isView(value);
  const plain = isVector
    ? Array.from(value as Float32Array)
    : typeof value === 'boolean'
      ? Number(value)
      : value;
  return { facts, bytes: packNamed(layout!, plain, name) };
}

const isBuffer = (value: unknown): value is DeviceBuffer => hasMethod(value, 'mapAsync');

function rangeOf(value: unknown, name: string, alignment: number): Memory {
  if (!isBuffer(value) && !isRecord(value))
    throw mismatch(name, 'a GPUBuffer, { buffer, offset, size } or null', value);
  const given = isBuffer(value) ? { buffer: value } : (value as BufferRange);
  const { buffer, offset = 0, size } = requireOptions<BufferRange>(given, name, ['buffer', 'offset', 'size']);
  if (!isBuffer(buffer)) throw mismatch(`the buffer of ${name}`, 'a GPUBuffer', buffer);
  if (!(buffer.usage & Usage.STORAGE)) throw refusal(`the buffer of ${name} lacks GPUBufferUsage.STORAGE`);
  if (buffer.size % 4 !== 0)
    throw refusal(`the buffer of ${name} has ${buffer.size} bytes, but WebGPU binds only multiples of 4`);
  if (requireCount(offset, `the offset of ${name}`) % alignment !== 0) {
    const reason = `the offset of ${name} is ${offset}, but on this device it must be a multiple of ${alignment}`;
    throw refusal(reason, 'CL_MISALIGNED_SUB_BUFFER_OFFSET');
  }
  const end =
    size === undefined ? Math.max(offset, buffer.size) : offset + requireCount(size, `the size of ${name}`);
  if (end > buffer.size) throw refusal(`${name} ends at byte ${end}, but its buffer has ${buffer.size}`);
  return { buffer, offset, size: end - offset, image: null };
}

function imageOf({ imageType }: KernelParameter, value: unknown, name: string, alignment: number): Decoded {
  const axes = imageTypes.get(imageType!)!.axes.map(([axis]) => axis);
  if (!isRecord(value))
    throw mismatch(
      name,
      `{ buffer, format, ${axes.join(', ')} }, since kernels keep images in buffers`,
      value,
    );
  const given = requireOptions(value as Image, name, ['buffer', 'offset', 'format', ...axes, 'bytesPerRow']);
  const facts = factsOf('image', given.format, `the format of ${name}`) as ArgumentFacts & { kind: 'image' };
  const extents = { width: 1, height: 1, depth: 1, arraySize: 1 };
  for (const axis of axes) {
    extents[axis] = requireCount(given[axis], `the ${axis} of ${name}`);
    if (extents[axis] === 0) throw refusal(`the ${axis} of ${name} is 0`, 'CL_INVALID_IMAGE_SIZE');
  }
  const pixel = pixelSize(facts);
  const rowPitch = requireCount(given.bytesPerRow ?? pixel * extents.width, `bytesPerRow of ${name}`);
  if (rowPitch < pixel * extents.width || rowPitch % pixel !== 0)
    throw refusal(
      `bytesPerRow of ${name} is ${rowPitch}, but must be ${extents.width} or more pixels of ${pixel} bytes`,
    );
  const image = {
    type: imageType!,
    format: facts,
    ...extents,
    rowPitch,
    slicePitch: rowPitch * extents.height,
  };
  const range = {
    buffer: given.buffer,
    offset: given.offset,
    size: imageByteSize({ ...image, parent: null }),
  };
  return { facts, memory: { ...rangeOf(range, name, alignment), image } };
}
