import type { ArrayType, HostArray, TypedArray } from './elements';
import type { Place, Region } from './memory';

export type AccessMode = 'read' | 'write' | 'readWrite';

/** A command group's declared use of memory. It serves in that group alone. */
export class Accessor<T extends HostArray = TypedArray, Mode extends AccessMode = AccessMode> {
  readonly #group: object;
  readonly region: Region<T>;
  readonly mode: Mode;

  /** @internal */
  constructor(group: object, region: Region<T>, mode: Mode) {
    this.#group = group;
    this.region = region;
    this.mode = mode;
  }

  /** @internal */
  isOf(group: object): boolean {
    return this.#group === group;
  }
}

/** An array in each work-group's local memory. */
export class LocalAccessor<T extends HostArray = TypedArray> {
  readonly type: ArrayType<T>;
  // Private, or TypeScript would take a buffer for one of these.
  readonly #length: number;

  /** @internal */
  constructor(type: ArrayType<T>, length: number) {
    this.type = type;
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }
}

/** What an action may read. */
export type Source<T extends HostArray = TypedArray> = Place<T> | Accessor<T, 'read' | 'readWrite'>;
/** What an action may write. */
export type Target<T extends HostArray = TypedArray> = Place<T> | Accessor<T, 'write' | 'readWrite'>;
