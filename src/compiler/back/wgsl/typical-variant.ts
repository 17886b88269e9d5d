import type { Size3 } from '../../../common/size3';
import { CL } from '../../../spec/constants';
import type { IrKernel } from '../../ir/ir';
import { describeKernel } from '../../pipeline';
import type { KernelParameter } from '../../signature';
import type { ArgumentFacts } from '../../specialisation';
import type { WgslVariant } from './interface';
import { chooseSpills } from './spills';

const LOCAL_ARGUMENT_SIZE = 1024;
/** CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST */
const SAMPLER_BITS = 0x12;

/** The plainest launch, for translating without a device: whole groups, no offsets and no arguments that alias. */
export function typicalVariant(
  kernel: IrKernel,
  localSize?: Size3,
  facts = describeKernel(kernel),
): WgslVariant {
  const { parameters, requiredGroupSize } = kernel.signature;
  const { access, privateVariables } = facts;
  let bindings = 0;
  return {
    localSize: requiredGroupSize ?? localSize ?? [64, 1, 1],
    arguments: parameters.map(typicalFacts),
    placements: parameters.map(({ kind }, index) =>
      (kind === 'buffer' || kind === 'image') && access[index] !== 'none'
        ? { binding: bindings++, offset: false, bounded: false }
        : null,
    ),
    padded: false,
    partial: false,
    folded: false,
    software: false,
    dropsStrayWrites: false,
    subgroups: false,
    subGroupLanes: 0,
    immediateBytes: 0,
    localMemorySize: Number.POSITIVE_INFINITY,
    spills: chooseSpills(privateVariables, false),
  };
}

function typicalFacts({ kind }: KernelParameter): ArgumentFacts {
  if (kind === 'local') return { kind, size: LOCAL_ARGUMENT_SIZE };
  if (kind === 'sampler') return { kind, bits: SAMPLER_BITS };
  if (kind === 'image') return { kind, channelOrder: CL.RGBA, channelType: CL.FLOAT };
  return { kind: kind === 'buffer' ? kind : 'value' };
}
