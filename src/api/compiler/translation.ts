/** What `translate` returns. All of it survives JSON. */
import type { Size3 } from '../../common/size3';
import type { ParameterSource } from '../../compiler/back/wgsl/interface';
import type { KernelParameter, KernelSignature } from '../../compiler/signature';
import type { KernelFacts } from '../../compiler/specialisation';
import type { Assumption } from './specialisation';
import type { TranslateOptions } from './translate';

export interface Translation {
  /** False if any diagnostic is an error. */
  readonly ok: boolean;
  /** The diagnostics as a compiler prints them. */
  readonly log: string;
  readonly diagnostics: readonly Diagnostic[];
  /** Of every kernel in the source, if that builds. */
  readonly signatures: readonly Signature[];
  /** Those that were asked for and not refused. */
  readonly kernels: readonly TranslatedKernel[];
  /** The one buffer of the program-scope variables. The initialiser must run first, as one work-item. */
  readonly globals: {
    readonly words: readonly number[];
    readonly initialiser: TranslatedKernel | null;
  } | null;
  /** For launches that need another shader. Every later release reads this, and nothing else of an older translation. */
  readonly origin: { readonly compiler: string; readonly text: string; readonly options: TranslateOptions };
}

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'remark' | 'note';
  readonly message: string;
  /** Lines and columns count from 1. */
  readonly location: { readonly file: string; readonly line: number; readonly column: number } | null;
}

export type Parameter = KernelParameter;

export interface Signature extends KernelSignature {
  /** As OpenCL C. */
  readonly declaration: string;
}

/** All are buffers of group 0. */
export type Binding = {
  readonly binding: number;
  readonly type: 'storage' | 'read-only-storage' | 'uniform';
} & (
  | {
      readonly holds: 'argument';
      /** Its place among the kernel's parameters. */
      readonly index: number;
      /** The binding's size must be a multiple of this. */
      readonly elementSize: number;
    }
  | { readonly holds: 'globals' | 'parameters' }
  | { readonly holds: 'constants'; readonly words: readonly number[] }
  | { readonly holds: 'printf'; readonly size: number }
  /** Large private arrays, for each work-item of the dispatch. */
  | { readonly holds: 'scratch'; readonly bytesPerItem: number }
);

export interface Shader {
  /** Its entry point is `main`. */
  readonly wgsl: string;
  readonly localSize: Size3;
  readonly bindings: readonly Binding[];
  /** The layout of the binding that holds `parameters`. */
  readonly parameterBlock: {
    readonly size: number;
    readonly fields: readonly { readonly offset: number; readonly source: ParameterSource }[];
  };
  /** Those above WebGPU's defaults, as `requestDevice` takes them. */
  readonly requiredLimits: Readonly<Record<string, number>>;
}

export interface TranslatedKernel extends Shader {
  readonly name: string;
  /** By parameter: the bytes of `local` memory, the image format or the sampler that the shader is for. */
  readonly assumes: Readonly<Record<string, Assumption>>;
  /** @internal What planning a launch needs, without the compiler. */
  readonly planning: Pick<KernelFacts, 'access' | 'observesGroups' | 'usesPrintf'> & {
    readonly spillSize: number;
    /** See `keyOf`. */
    readonly shape: string;
  };
}
