/**
 * What the checker and the built-in library agree on.
 *
 * The library is OpenCL C without preprocessor lines. It may call any other built-in, the library's own functions and
 * tables (whose names start with `__`), and the intrinsics below. A pointer without an address space accepts any
 * space there, and calls to the library's own functions resolve by overload like any other.
 *
 * Intrinsics, on scalars, are open to the library alone:
 *
 *   __op_NAME(a, ...)            the operation NAME of `ir.ts` on operands of one type, which is the result's too:
 *                                min max mulHi clz ctz popcount mad fma abs floor ceil trunc rint sqrt rsqrt
 *                                nativeDiv nativeSin nativeCos nativeExp2 nativeLog2
 *                                widenHalf narrowHalf
 *   __launch_NAME(dimension)     the LaunchValue NAME as a uint; the dimension is a literal
 *   __image_NAME(image)          the ImageProperty NAME as a uint
 *   __image_data(image)          the pixels, as `global uchar *`
 *   __sampler_bits(sampler)      the CLK_* bits as a uint
 *   __atomic_NAME(pointer, ...)  the AtomicOperation NAME on an int or uint
 *   __subGroup_NAME(...)         the SubGroupOperation NAME, on operands of just its types
 *   __barrier(flags)
 *   __fence(flags)
 *
 * The checker itself provides `as_TYPE`, `vec_step`, `printf` and `__builtin_*`. It also provides `vloadN` and
 * `vstoreN`, so that each stays one access.
 */

import type { Target } from '../target';
import type { LanguageOptions } from '../token';

export interface BuiltinOverload {
  /** A type as C spells it: `float4`, `size_t`, `const half*`, `volatile local int*`, `read_only image2d_t`. */
  readonly result: string;
  readonly parameters: readonly string[];
  /** The whole function, from its result type to its closing brace. Only asked for when it is called. */
  definition(): string;
}

export interface Library {
  /** Empty if the name is no built-in for this target and language version. */
  overloads(name: string): readonly BuiltinOverload[];
  /** The declaration of one of the library's `constant` tables. */
  table(name: string): string | undefined;
}

export type OpenLibrary = (target: Target, options: LanguageOptions) => Library;
