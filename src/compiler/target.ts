import type { LanguageOptions } from './token';

/** What the compiler must know of the device that it compiles for. */
export interface Target {
  /** The size of pointers and `size_t`. */
  readonly addressBits: 32 | 64;
  /** Whether no code is generated, so that the language may have what no emitter has. */
  readonly checksOnly: boolean;
  /** Each is defined as a macro. `cl_khr_fp64` makes `double` usable. */
  readonly extensions: readonly string[];
  /** OpenCL C 3.0 feature macros, such as `__opencl_c_images`. */
  readonly features: readonly string[];
  /** The value of `__OPENCL_VERSION__`, such as 300. */
  readonly deviceVersion: number;
  /** The versions that the device has in full, such as [100, 110, 120, 300]. */
  readonly languageVersions: readonly number[];
  readonly embeddedProfile: boolean;
  readonly imageSupport: boolean;
  /** Whether the `fma` operation rounds once. If not, the library brings its own. */
  readonly fusedFma: boolean;
  /** Whether the `native` operations but division are missing, and `fma` is slow. The library then brings its own. */
  readonly softMath?: boolean;
  /** Whether doubles will be built from integers, and are therefore worth avoiding. */
  readonly softDoubles?: boolean;
  /** Whether the operations `widenHalf` and `narrowHalf` exist. If not, the library works on the bits. */
  readonly convertsHalves?: boolean;
  readonly floatDenormals: boolean;
  /** Whether `-cl-fp32-correctly-rounded-divide-sqrt` may be asked for. */
  readonly correctlyRoundedDivide?: boolean;
  /** What `intel_reqd_sub_group_size` may ask for, if that is known. */
  readonly subGroupSizes?: readonly number[];
  /** Keeps each variable that has no initialiser in memory, where a read before any write can be seen. */
  readonly trackUninitialised?: boolean;
  /** Verifies the intermediate form after each pass. */
  readonly verify?: boolean;
}

/** What OpenCL C 2.0 always has, and 3.0 made optional. */
const FEATURES_OF_VERSION_2 =
  `atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices
  generic_address_space program_scope_global_variables read_write_images work_group_collective_functions`
    .split(/\s+/)
    .map((name) => `__opencl_c_${name}`);

/** The optional features that a unit can use. On a device without all of 2.0, that version has those of the device. */
export function featuresOf(target: Target, { version }: LanguageOptions): readonly string[] {
  if (version < 200)
    return target.features.filter((name) => /^__opencl_c_(int64$|integer_dot_product_)/.test(name));
  const isWholeVersion2 = version === 200 && target.languageVersions.includes(200);
  return isWholeVersion2 ? [...new Set([...target.features, ...FEATURES_OF_VERSION_2])] : target.features;
}

/** Whether there are sub-group functions. They are the same under all three names, and in every version. */
export function hasSubGroups({ features, extensions }: Target): boolean {
  return (
    features.includes('__opencl_c_subgroups') ||
    extensions.some((name) => /^cl_(khr|intel)_subgroups$/.test(name))
  );
}

/** What `-cl-std` may ask for. Programs, and the C++ bindings by default, ask for 2.0 and then use little of it. */
export function acceptedVersions({ languageVersions, features }: Target): number[] {
  const takesVersion2 =
    languageVersions.includes(300) && features.includes('__opencl_c_generic_address_space');
  return [...new Set([...languageVersions, ...(takesVersion2 ? [200] : [])])].sort();
}
