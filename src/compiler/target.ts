/** What the compiler must know of the device that it compiles for. */
export interface Target {
  /** The size of pointers and `size_t`. Code can only be generated for 32. */
  readonly addressBits: 32 | 64;
  /** Whether no code is generated, so that the language may have what no emitter has: halves and 64-bit atomics. */
  readonly checksOnly: boolean;
  /** Each is defined as a macro. `cl_khr_fp64` makes `double` usable. */
  readonly extensions: readonly string[];
  /** OpenCL C 3.0 feature macros, such as `__opencl_c_images`. */
  readonly features: readonly string[];
  /** The value of `__OPENCL_VERSION__`, such as 300. */
  readonly deviceVersion: number;
  /** What `-cl-std` may ask for, such as [100, 110, 120, 300]. */
  readonly languageVersions: readonly number[];
  readonly embeddedProfile: boolean;
  readonly imageSupport: boolean;
  /** Whether the `fma` operation rounds once. If not, the library brings its own. */
  readonly fusedFma: boolean;
  /** Whether the `native` operations, for doubles too, are accurate enough to serve as `exp`, `log`, `sin` and `cos`. */
  readonly accurateNativeMath: boolean;
  readonly floatDenormals: boolean;
  /** Whether `-cl-fp32-correctly-rounded-divide-sqrt` may be asked for. */
  readonly correctlyRoundedDivide?: boolean;
  /** Keeps each variable that has no initialiser in memory, where a read before any write can be seen. */
  readonly trackUninitialised?: boolean;
  /** Verifies the intermediate form after each pass. */
  readonly verify?: boolean;
}
