import type { Size3 } from '../common/size3';

export type AddressSpace = 'global' | 'constant' | 'local' | 'private';

/** The layout of a by-value parameter, for packing JavaScript values. */
export type ValueLayout =
  | { readonly kind: 'scalar'; readonly name: string; readonly lanes: number; readonly size: number }
  | { readonly kind: 'array'; readonly element: ValueLayout; readonly length: number; readonly size: number }
  | { readonly kind: 'record'; readonly fields: readonly FieldLayout[]; readonly size: number };

export interface FieldLayout {
  readonly name: string;
  readonly offset: number;
  readonly layout: ValueLayout;
}

export interface KernelParameter {
  /** `unknown` only arises when a native driver tells nothing of a program that we could not read. */
  readonly kind: 'buffer' | 'image' | 'pipe' | 'local' | 'sampler' | 'queue' | 'value' | 'unknown';
  readonly name: string;
  /** As CL_KERNEL_ARG_TYPE_NAME spells it: `float4*`, `uint`, `image2d_t`, or a typedef's own name. */
  readonly typeName: string;
  readonly addressSpace: AddressSpace;
  readonly access: 'read_only' | 'write_only' | 'read_write' | 'none';
  /** CL_KERNEL_ARG_TYPE_* bits. */
  readonly typeQualifiers: number;
  /** For a value, where known: its layout with typedefs resolved. For a pointer: that of what it points to. */
  readonly layout?: ValueLayout;
  /** For an image: its CL_MEM_OBJECT_* type. */
  readonly imageType?: number;
  /** For the buffer of program-scope variables, which the back end passes after the user's arguments. */
  readonly isImplicit?: true;
}

export interface KernelSignature {
  readonly name: string;
  readonly parameters: readonly KernelParameter[];
  /** As CL_KERNEL_ATTRIBUTES spells them. */
  readonly attributes: string;
  readonly requiredGroupSize: Size3 | null;
  /** From `intel_reqd_sub_group_size`. */
  readonly requiredSubGroupSize?: number;
  /** Whether the global size must be a multiple of the local size. */
  readonly uniformWorkGroups: boolean;
}

/** As the source declares it. */
export function declaredSignature(signature: KernelSignature): KernelSignature {
  const { parameters } = signature;
  return parameters.at(-1)?.isImplicit ? { ...signature, parameters: parameters.slice(0, -1) } : signature;
}
