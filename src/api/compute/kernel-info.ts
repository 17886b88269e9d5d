import type { KernelParameter } from '../../compiler/signature';
import { builtinLayouts } from '../../frontend/kernel-arguments/pack';
import type { Device } from '../../objects/device';
import type { Kernel } from '../../objects/kernel';
import type { Program } from '../../objects/program';
import { CL } from '../../spec/constants';
import { nameOfArgument } from '../../validation/kernel-arguments';
import type { Usage } from './access';

/** What a launch needs to know of a parameter. */
export interface ParameterInfo {
  readonly kind: KernelParameter['kind'];
  /** As messages say it. */
  readonly name: string;
  /** What the kernel can do with memory that it is given here. */
  readonly usage: Usage;
  /** The scalar type of a value, or of what a pointer points to. Null for a struct or `void`. */
  readonly scalar: string | null;
}

/** Whatever could let a kernel tell how its range is grouped or split, and whatever could hide that from a search. */
const RANGE_QUERY =
  /get_(global_(size|offset|linear)|local|group|num_|enqueued)|(work|sub)_group|barrier|local\b|include|asm|##|%:|\?\?/;

export class KernelInfo {
  readonly name: string;
  readonly maxGroupSize: number;
  private knownParameters: readonly ParameterInfo[] | undefined;

  /** @param isSplittable Whether it is sure to know no more of its range than its global ids. */
  private constructor(
    readonly object: Kernel,
    device: Device,
    readonly isSplittable: boolean,
  ) {
    this.name = object.signature.name;
    this.maxGroupSize = object.backends.get(device)?.limits.maxGroupSize ?? 0;
  }

  static allOf(program: Program, kernels: readonly Kernel[], device: Device): KernelInfo[] {
    const { origin } = program;
    const text = origin.kind === 'source' && `${origin.text} ${program.on(device).options}`;
    const isSplittable = text !== false && !RANGE_QUERY.test(text.replace(/\\\s+/g, ''));
    return kernels.map((kernel) => new KernelInfo(kernel, device, isSplittable));
  }

  get parameters(): readonly ParameterInfo[] {
    this.knownParameters ??= this.object.signature.parameters.map((parameter, index) => ({
      kind: parameter.kind,
      name: nameOfArgument(this.object, index),
      usage: usageOf(parameter),
      scalar: scalarOf(parameter),
    }));
    return this.knownParameters;
  }
}

function usageOf({ addressSpace, access, typeQualifiers }: KernelParameter): Usage {
  if (access === 'write_only') return 'write';
  const isConst =
    addressSpace === 'constant' || access === 'read_only' || typeQualifiers & CL.KERNEL_ARG_TYPE_CONST;
  return isConst ? 'read' : 'readWrite';
}

function scalarOf(parameter: KernelParameter): string | null {
  if (!['buffer', 'local', 'value'].includes(parameter.kind)) return null;
  // The layout behind a typedef may have to be compiled first, so the name is tried before it.
  const layout = builtinLayouts.get(parameter.typeName.replace(/\*$/, '')) ?? parameter.layout;
  return layout?.kind === 'scalar' && builtinLayouts.has(layout.name) ? layout.name : null;
}
