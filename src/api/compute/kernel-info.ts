import type { BackendKernel } from '../../backends/backend';
import type { KernelParameter, ValueLayout } from '../../compiler/signature';
import { builtinLayouts } from '../../frontend/kernel-arguments/pack';
import type { Device } from '../../objects/device';
import type { Kernel } from '../../objects/kernel';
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
  /** For a pointer, where known: the layout of what it points to, or of its elements if that is an array. */
  readonly pointee: ValueLayout | undefined;
}

export class KernelInfo {
  readonly name: string;
  readonly maxGroupSize: number;
  readonly backend: BackendKernel | undefined;
  private knownParameters: readonly ParameterInfo[] | undefined;

  constructor(
    readonly object: Kernel,
    device: Device,
  ) {
    this.name = object.signature.name;
    this.backend = object.backends.get(device);
    this.maxGroupSize = this.backend?.limits.maxGroupSize ?? 0;
  }

  get parameters(): readonly ParameterInfo[] {
    this.knownParameters ??= this.object.signature.parameters.map((parameter, index) => ({
      kind: parameter.kind,
      name: nameOfArgument(this.object, index),
      usage: usageOf(parameter),
      scalar: scalarOf(parameter),
      get pointee() {
        let { layout } = parameter;
        while (layout?.kind === 'array') layout = layout.element;
        return layout;
      },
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
  if (!['buffer', 'local', 'value'].includes(parameter.kind) || parameter.typeName === 'void*') return null;
  // The layout behind a typedef may have to be compiled first, so the name is tried before it.
  const layout = builtinLayouts.get(parameter.typeName.replace(/\*$/, '')) ?? parameter.layout;
  return layout?.kind === 'scalar' && builtinLayouts.has(layout.name) ? layout.name : null;
}
