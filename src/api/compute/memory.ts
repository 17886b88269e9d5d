/** Buffers and images with a type, and regions of them. */
import { boxFootprint, endOf } from '../../backends/formats/footprint';
import type { Size3 } from '../../common/size3';
import type { MemoryHandle } from '../../objects/handle';
import type { ImageObject } from '../../objects/image';
import type { MemObject } from '../../objects/memory';
import { type Access, accessOf, allocationOf, rangesOf, type Usage } from './access';
import { mismatch, requireCount, requireCounts, requireNoMore, requireOptions } from './checks';
import { cl } from './core';
import type { ArrayType, HostArray, TypedArray } from './elements';
import { refusal } from './errors';
import { Resource } from './resource';

abstract class Memory<
  T extends HostArray,
  Backing extends MemObject = MemObject,
> extends Resource<MemoryHandle> {
  /** The kind of array that it is read into and written from. */
  readonly type: ArrayType<T>;
  readonly #object: Backing;

  /** @internal Takes over a reference. */
  constructor(object: Backing, type: ArrayType<T>) {
    super(object.noun, object.handle, cl.releaseMemObject);
    this.type = type;
    this.#object = object;
  }

  /** @internal */
  get object(): Backing {
    return this.#object;
  }
}

export class DeviceBuffer<T extends HostArray = TypedArray> extends Memory<T> {
  /** In elements. */
  readonly length: number = this.object.size / this.type.BYTES_PER_ELEMENT;
  readonly #whole: Region<T> = new Region(this, [0, 0, 0], [this.length, 1, 1], null);

  /** @internal */
  get whole(): Region<T> {
    return this.#whole;
  }

  /** The elements from `start` up to, and without, `end`. */
  range(start: number, end: number = this.length, ...surplus: []): Region<T> {
    requireNoMore(surplus, 'range(start, end)');
    if (requireCount(start, 'start') > requireCount(end, 'end') || end > this.length) {
      throw refusal(`the range from ${start} to ${end} is not within the buffer's ${this.length} elements`);
    }
    return new Region(this, [start, 0, 0], [end - start, 1, 1], null);
  }

  /** A rectangle of the matrix whose rows have `rowLength` elements. */
  rect(shape: { rowLength: number; origin?: readonly number[]; size: readonly number[] }): Region<T> {
    const { rowLength, origin, size } = requireOptions(shape, 'the rectangle', [
      'rowLength',
      'origin',
      'size',
    ]);
    if (requireCount(rowLength, 'rowLength') === 0) throw mismatch('rowLength', 'at least 1', rowLength);
    return new Region(
      this,
      ...boxIn([rowLength, Math.floor(this.length / rowLength)], origin, size),
      rowLength,
    );
  }
}

export class DeviceImage<T extends HostArray = TypedArray> extends Memory<T, ImageObject> {
  /** In pixels: one number for each dimension. */
  readonly size: readonly number[];
  readonly #whole: Region<T>;

  /** @internal */
  constructor(object: ImageObject, type: ArrayType<T>) {
    super(object, type);
    this.size = Object.freeze(object.extent.slice(0, object.shape.axes.length));
    this.#whole = new Region(this, [0, 0, 0], object.extent, null);
  }

  /** @internal */
  get whole(): Region<T> {
    return this.#whole;
  }

  /** A box of pixels. */
  rect(shape: { origin?: readonly number[]; size: readonly number[] }): Region<T> {
    const { origin, size } = requireOptions(shape, 'the rectangle', ['origin', 'size']);
    return new Region(this, ...boxIn(this.size, origin, size), null);
  }
}

function boxIn(extent: readonly number[], origin: unknown, size: unknown): [origin: Size3, size: Size3] {
  const from = requireCounts(origin ?? extent.map(() => 0), 'origin', extent.length);
  const sizes = requireCounts(size, 'size', extent.length);
  if (sizes.includes(0)) throw refusal(`size is [${sizes}], but a rectangle cannot be empty`);
  if (extent.some((most, at) => from[at]! + sizes[at]! > most)) {
    throw refusal(`a rectangle of [${sizes}] at [${from}] is not within [${extent}]`);
  }
  return [
    [from[0]!, from[1] ?? 0, from[2] ?? 0],
    [sizes[0]!, sizes[1] ?? 1, sizes[2] ?? 1],
  ];
}

/** A part of a buffer or image. Commands on parts that do not overlap need not wait for each other. */
export class Region<T extends HostArray = TypedArray> {
  readonly memory: DeviceBuffer<T> | DeviceImage<T>;
  /** The elements of an array that holds it. */
  readonly length: number;
  /** @internal In elements of a buffer, or pixels. */
  readonly origin: Size3;
  /** @internal */
  readonly size: Size3;
  /** @internal */
  readonly shape: 'range' | 'rect' | 'image';
  /** @internal For a rectangle of a buffer. */
  readonly rowLength: number | null;
  readonly #accesses: { [Kind in Usage]?: Access } = {};

  /** @internal */
  constructor(
    memory: DeviceBuffer<T> | DeviceImage<T>,
    origin: Size3,
    size: Size3,
    rowLength: number | null,
  ) {
    const unit = memory.type.BYTES_PER_ELEMENT;
    const isImage = memory instanceof DeviceImage;
    this.memory = memory;
    this.length = size[0] * size[1] * size[2] * (isImage ? memory.object.pixelSize / unit : 1);
    this.origin = origin;
    this.size = size;
    this.shape = isImage ? 'image' : rowLength ? 'rect' : 'range';
    this.rowLength = rowLength;
  }

  /** @internal */
  access(usage: Usage): Access {
    this.#accesses[usage] ??= this.#accessFor(usage);
    return this.#accesses[usage];
  }

  /** For the order, a rectangle counts as all the bytes between its corners. */
  #accessFor(usage: Usage): Access {
    const { memory, origin, size } = this;
    const unit = memory.type.BYTES_PER_ELEMENT;
    const pitch = (this.rowLength ?? 0) * unit;
    const footprint = memory.object.inRoot(
      memory instanceof DeviceImage
        ? memory.object.footprint(origin, size)
        : boxFootprint([origin[0] * unit, origin[1], 0], [size[0] * unit, size[1], 1], pitch, 0),
    );
    // A driver may store an image in tiles, so a part of one is ordered as the whole.
    const { rootOffset, size: whole } = memory.object;
    const [start, end] =
      this.shape === 'image' ? [rootOffset, rootOffset + whole] : [footprint.offset, endOf(footprint)];
    return accessOf(allocationOf(memory.object), start, end, rangesOf(footprint), usage);
  }
}

/** All or a part of a buffer or image. */
export type Place<T extends HostArray = TypedArray> = DeviceBuffer<T> | DeviceImage<T> | Region<T>;

/** @internal */
export function isMemory(value: unknown): value is DeviceBuffer | DeviceImage {
  return value instanceof Memory;
}
