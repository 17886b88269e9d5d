import type { WgslKernel } from '../../../compiler/back/wgsl/interface';
import { ProofCheck } from '../../../compiler/proof';
import { holdsFor, type SizeBound } from '../../../compiler/size-bound';
import type { Launch } from '../../command';
import { type Guesses, numbersOf, sizesOf } from '../../translating/launch-sizes';
import type { Order } from '../../translating/recipe';
import type { Pipeline } from '../pipelines';
import type { PipelineDescription } from '../protocol';
import type { RangePlan } from './range';

/** How a variant came to be. */
export interface Origin {
  readonly order: Omit<Order<'wgsl'>, 'launch' | 'localSize'>;
  readonly guesses: Guesses;
}

/** A kernel compiled for one shape of launch. */
export interface Variant extends Origin {
  readonly pipeline: Pipeline;
  readonly codeLength: number;
  readonly parameters: WgslKernel['parameters'];
  readonly usesAddresses: boolean;
  readonly usesPrintf: boolean;
  /** The bytes of a scratch buffer that each work-item needs for its private variables. */
  readonly spillSize: number;
  readonly sizeBound: SizeBound;
  /** Under STRICTCL_CHECK=bounds: what stands for the checks that were removed. */
  readonly proof: ProofCheck | null;
  readonly faults: WgslKernel['faults'];
}

export function variantOf(wgsl: WgslKernel, pipeline: Pipeline, { order, guesses }: Origin): Variant {
  return {
    order,
    guesses,
    pipeline,
    codeLength: wgsl.code.length,
    parameters: wgsl.parameters,
    usesAddresses: wgsl.parameters.fields.some(({ source }) => source.kind === 'address'),
    usesPrintf: wgsl.printf !== null,
    spillSize: wgsl.spills?.itemSize ?? 0,
    sizeBound: wgsl.sizeBound,
    proof: wgsl.proof && new ProofCheck(wgsl.proof),
    faults: wgsl.faults,
  };
}

export const fitsSizes = ({ sizeBound }: Variant, launch: Launch, range: RangePlan): boolean =>
  holdsFor(sizeBound, sizesOf(launch, range.enqueuedLocalSize));

export const isProved = ({ proof }: Variant, launch: Launch, range: RangePlan): boolean =>
  proof?.workUnder(numbersOf(launch, range.enqueuedLocalSize)) !== null;

/** Whether what the variant assumes holds for the launch. */
export const suits = (variant: Variant, launch: Launch, range: RangePlan): boolean =>
  fitsSizes(variant, launch, range) && isProved(variant, launch, range);

export function describePipeline(wgsl: WgslKernel): PipelineDescription {
  const { code, storage, parameters, constants, printf, spills, faults } = wgsl;
  const scratch = [printf, spills?.binding ?? null, faults?.binding ?? null].filter(
    (binding) => binding !== null,
  );
  return {
    code,
    storage: [
      ...storage.map(({ writable }, binding) => ({ binding, writable })),
      ...scratch.map((binding) => ({ binding, writable: true })),
    ],
    parameters: { binding: parameters.binding, size: parameters.size },
    constants,
  };
}
