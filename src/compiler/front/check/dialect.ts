/** What a target and its build options predeclare. */
import { constant } from '../../ir/build';
import type { Constant } from '../../ir/ir';
import { featuresOf, type Target } from '../../target';
import type { LanguageOptions } from '../../token';
import {
  type Element,
  elements,
  isHalf,
  type NumberType,
  numberType,
  type PointerType,
  qualify,
  type Space,
  type Type,
  uintType,
} from './types';

export const vectorSizes = [2, 3, 4, 8, 16];

const imageShapes = '1d 1d_array 1d_buffer 2d 2d_array 3d 2d_depth 2d_array_depth'.split(' ');
const LONG_ATOMICS = 'cl_khr_int64_base_atomics';
const atomicSizes = { int: 4, uint: 4, float: 4, flag: 4, long: 8, ulong: 8, double: 8 };

/** With clang's values. */
const enumerations = {
  memory_order: { relaxed: 0, acquire: 2, release: 3, acq_rel: 4, seq_cst: 5 },
  memory_scope: { work_item: 0, work_group: 1, device: 2, all_svm_devices: 3, all_devices: 3, sub_group: 4 },
};

export class Dialect {
  readonly hasDouble: boolean;
  readonly hasHalf: boolean;
  readonly sizeType: NumberType;
  readonly differenceType: NumberType;
  readonly types = new Map<string, Type>();
  readonly enumerators = new Map<string, Constant>();
  /** Types that the language has but this compiler refuses, with the reason. */
  readonly refusedTypes = new Map<string, string>();

  constructor(
    readonly target: Target,
    readonly options: LanguageOptions,
  ) {
    this.hasDouble = target.extensions.includes('cl_khr_fp64');
    this.hasHalf = target.extensions.includes('cl_khr_fp16');
    const isWide = target.addressBits === 64;
    this.sizeType = { ...numberType(isWide ? 'ulong' : 'uint'), alias: 'size_t', isAddressSized: true };
    this.differenceType = {
      ...numberType(isWide ? 'long' : 'int'),
      alias: 'ptrdiff_t',
      isAddressSized: true,
    };
    this.declareNumbers();
    this.declareHandles();
    if (options.version >= 200) this.declareVersion2();
  }

  /** Whether an optional feature of OpenCL C 3.0 is on. */
  has(feature: string): boolean {
    const { target, options } = this;
    if (feature === '__opencl_c_generic_address_space' && options.privatePointers && !target.checksOnly)
      return false;
    return featuresOf(target, options).includes(feature);
  }

  /** Such a unit must go on building, so calls in it resolve as they did when it was stored. */
  get isFromFormat1(): boolean {
    return Boolean(this.options.privatePointers);
  }

  /** Without cl_khr_fp16, `half` can only be pointed to. */
  isStorageOnly(type: Type): boolean {
    return isHalf(type) && !this.hasHalf;
  }

  pointerTo(target: Type, defaultSpace: Space = 'private'): PointerType {
    const size = this.target.addressBits / 8;
    return {
      kind: 'pointer',
      target: target.space ? target : qualify(target, { space: defaultSpace }),
      size,
    };
  }

  private declareNumbers(): void {
    for (const element of Object.keys(elements) as Element[]) {
      this.types.set(element, numberType(element));
      if (element === 'bool') continue;
      for (const lanes of vectorSizes) this.types.set(`${element}${lanes}`, numberType(element, lanes));
    }
    const aliases = {
      size_t: this.sizeType,
      uintptr_t: this.sizeType,
      ptrdiff_t: this.differenceType,
      intptr_t: this.differenceType,
      cl_mem_fence_flags: uintType,
    };
    for (const [alias, type] of Object.entries(aliases)) this.types.set(alias, { ...type, alias });
  }

  private declareHandles(): void {
    for (const name of imageShapes.map((shape) => `image${shape}_t`))
      this.types.set(name, { kind: 'image', name });
    this.types.set('sampler_t', { kind: 'sampler', name: 'sampler_t', size: 4 });
    this.types.set('event_t', { kind: 'event', name: 'event_t', size: 4 });
  }

  private declareVersion2(): void {
    for (const [suffix, size] of Object.entries(atomicSizes)) {
      this.types.set(`atomic_${suffix}`, { kind: 'atomic', name: `atomic_${suffix}`, size });
    }
    for (const name of ['size_t', 'uintptr_t', 'ptrdiff_t', 'intptr_t']) {
      const { element } = this.types.get(name) as NumberType;
      this.types.set(`atomic_${name}`, { ...this.types.get(`atomic_${element}`)!, alias: `atomic_${name}` });
    }
    for (const [name, type] of this.types) {
      if (type.kind !== 'atomic' || type.size < 8 || this.target.extensions.includes(LONG_ATOMICS)) continue;
      this.types.delete(name);
      this.refusedTypes.set(name, `it requires ${LONG_ATOMICS}, which this device lacks`);
    }
    for (const [alias, members] of Object.entries(enumerations)) {
      this.types.set(alias, { ...uintType, alias });
      for (const [name, value] of Object.entries(members)) {
        this.enumerators.set(`${alias}_${name}`, constant('i32', value));
      }
    }
    for (const name of ['queue_t', 'clk_event_t', 'ndrange_t']) {
      this.refusedTypes.set(name, 'it belongs to __opencl_c_device_enqueue, which this compiler lacks');
    }
    this.refusedTypes.set('reserve_id_t', 'it belongs to __opencl_c_pipes, which this compiler lacks');
  }
}
