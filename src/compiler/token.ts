import type { Location } from './diagnostics';

export interface Token {
  /** Keywords are identifiers here. A `pragma` holds the words after `#pragma`, joined by single spaces. */
  readonly kind: 'identifier' | 'number' | 'character' | 'string' | 'punctuator' | 'pragma' | 'end';
  /** As spelled: a literal keeps its quotes, escapes and suffix. */
  readonly text: string;
  readonly location: Location;
}

/** The build options that still matter after preprocessing. */
export interface LanguageOptions {
  /** The value of `__OPENCL_C_VERSION__`, such as 120. */
  readonly version: number;
  /** Also set once a unit is compiled for a device without `double`, so that it means the same on every other. */
  readonly singlePrecisionConstants: boolean;
  /** Set by `-cl-finite-math-only` and `-cl-fast-relaxed-math`. */
  readonly finiteMath: boolean;
  /** Set by `-cl-unsafe-math-optimizations` and `-cl-fast-relaxed-math`. */
  readonly unsafeMath: boolean;
  readonly correctlyRoundedDivide: boolean;
  /** Always set below OpenCL C 2.0. */
  readonly uniformWorkGroups: boolean;
  /** Set for a unit from a binary of format 1. On a device that runs it, a pointer that names no space is private. */
  readonly privatePointers?: boolean;
  /** Set by `-cl-opt-disable`. It changes no result, so a binary does not keep it. */
  readonly unoptimised?: boolean;
}

/** One preprocessed source. Its last token is of kind `end`. */
export interface PreprocessedUnit {
  readonly tokens: readonly Token[];
  readonly options: LanguageOptions;
}
