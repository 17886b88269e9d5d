/** The types in which a module of `strictcl types` states its kernels. */
import type { SamplerHandle } from '../../objects/handle';
import type { Accessor } from './accessor';
import type { HostArray, TypedArray } from './elements';
import type { DeviceBuffer, DeviceImage, Region } from './memory';
import type { Parameter } from './parameter';

declare const kernelTypes: unique symbol;

/** Source whose kernels TypeScript knows. `buildProgram` takes it. */
export interface TypedSource<Kernels extends object = object> {
  readonly text: string;
  /** They come before the options of the build. */
  readonly options: string;
  readonly [kernelTypes]?: Kernels;
}

/** A scalar, vector or struct. */
export type Value<T> = T | Parameter<T>;
export type Integer = Value<number | bigint | boolean>;
export type Sampler = Value<SamplerHandle>;

type Memory<T extends HostArray> = Value<DeviceBuffer<T> | null> | Region<T>;
export type Pointer<T extends HostArray = HostArray> = Memory<T> | Accessor<T, 'write' | 'readWrite'>;
/** A `const` or `constant` pointer. */
export type ConstPointer<T extends HostArray = HostArray> = Memory<T> | Accessor<T, 'read' | 'readWrite'>;

export type ReadImage = Value<DeviceImage> | Accessor<TypedArray, 'read' | 'readWrite'>;
/** A `write_only` or `read_write` image. */
export type WriteImage = Value<DeviceImage> | Accessor<TypedArray, 'write' | 'readWrite'>;
