/** The plain data that passes between a back end and the compiler, whichever thread that runs on. */
import type { Size3 } from '../../common/size3';
import type { WasmKernel, WasmVariant } from '../../compiler/back/wasm/interface';
import type { WgslKernel, WgslVariant } from '../../compiler/back/wgsl/interface';
import type { IrModule } from '../../compiler/ir/ir';
import type { KernelSignature } from '../../compiler/signature';
import type { KernelFacts } from '../../compiler/specialisation';
import type { Target } from '../../compiler/target';
import type { MeasuredLaunch } from './launch-sizes';

/** All that it takes to build an executable again, and get the same. */
export type Recipe = { readonly target: Target } & (
  | {
      readonly kind: 'source';
      readonly text: string;
      readonly options: string;
      /** The working folder at the call, from which relative paths start. */
      readonly folder: string;
      /** By path, what its first build read, or found missing. Null until then. */
      readonly files: ReadonlyMap<string, string | undefined> | null;
    }
  | { readonly kind: 'binary'; readonly bytes: Uint8Array }
);

export interface KernelSummary {
  /** With the implicit parameter, if there is one. */
  readonly signature: KernelSignature;
  /** In statements and operations, with every call inlined. */
  readonly size: number;
  readonly facts?: KernelFacts;
}

export type Printing = Pick<IrModule, 'printfSites' | 'printfStrings'>;

/** What a back end needs of an executable before it translates a kernel. */
export interface ProgramSummary extends Printing {
  /** The initialiser of the globals, if there is one, comes last. */
  readonly kernels: readonly KernelSummary[];
  readonly globals: { readonly bytes: Uint8Array; readonly hasInitialiser: boolean } | null;
}

export interface Built {
  readonly recipe: Recipe;
  /** Null if there were errors. */
  readonly summary: ProgramSummary | null;
  readonly log: string;
}

type Plain<Variant> = Omit<Variant, 'sizes' | 'numbers' | 'spills'>;

export interface Emitters {
  readonly wgsl: { readonly variant: Plain<WgslVariant>; readonly output: WgslKernel };
  readonly wasm: { readonly variant: Plain<WasmVariant>; readonly output: WasmKernel };
}

export interface Order<Emitter extends keyof Emitters = keyof Emitters> {
  readonly emitter: Emitter;
  readonly variant: Emitters[Emitter]['variant'];
  /** What of this launch the code may assume of later ones. */
  readonly assumes: { readonly sizes: boolean; readonly numbers: boolean };
  readonly launch: MeasuredLaunch;
  readonly localSize: Size3;
}

export type Translation = Emitters[keyof Emitters]['output'];
