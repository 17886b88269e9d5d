/** Describes kernels for the API's argument queries and checks. */
import { CL } from '../../../spec/constants';
import type { AddressSpace, KernelParameter, KernelSignature, ValueLayout } from '../../signature';
import type { LanguageOptions } from '../../token';
import { baseName, spell } from './spelling';
import type { UserFunction, Variable } from './tree';
import {
  accessOf,
  type Field,
  heldBy,
  isComplete,
  type PointerType,
  type RecordDeclaration,
  type RecordType,
  sizeOfType,
  type Type,
} from './types';

const imageTypes: Readonly<Record<string, number>> = {
  image1d_t: CL.MEM_OBJECT_IMAGE1D,
  image1d_array_t: CL.MEM_OBJECT_IMAGE1D_ARRAY,
  image1d_buffer_t: CL.MEM_OBJECT_IMAGE1D_BUFFER,
  image2d_t: CL.MEM_OBJECT_IMAGE2D,
  image2d_depth_t: CL.MEM_OBJECT_IMAGE2D,
  image2d_array_t: CL.MEM_OBJECT_IMAGE2D_ARRAY,
  image2d_array_depth_t: CL.MEM_OBJECT_IMAGE2D_ARRAY,
  image3d_t: CL.MEM_OBJECT_IMAGE3D,
};

export function signatureOf({ name, kernel, body }: UserFunction, options: LanguageOptions): KernelSignature {
  return {
    name,
    parameters: body!.parameters.map(describeParameter),
    attributes: [...kernel!.texts.values()].join(' '),
    requiredGroupSize: kernel!.requiredGroupSize,
    requiredSubGroupSize: kernel!.requiredSubGroupSize,
    uniformWorkGroups: options.uniformWorkGroups,
  };
}

function describeParameter({ name, type }: Variable): KernelParameter {
  const plain = {
    name,
    typeName: typeNameOf(type),
    addressSpace: 'private',
    access: 'none',
    typeQualifiers: 0,
  } as const;
  switch (type.kind) {
    case 'image':
      return {
        ...plain,
        kind: 'image',
        addressSpace: 'global',
        access: accessOf(type),
        imageType: imageTypes[type.name],
      };
    case 'sampler':
      return { ...plain, kind: 'sampler' };
    case 'pointer': {
      const addressSpace = type.target.space as AddressSpace;
      const kind = addressSpace === 'local' ? 'local' : 'buffer';
      const layout = isComplete(type.target) ? { layout: layoutOf(type.target) } : {};
      return { ...plain, kind, addressSpace, typeQualifiers: qualifierBits(type), ...layout };
    }
    default:
      return { ...plain, kind: 'value', layout: layoutOf(type) };
  }
}

function typeNameOf(type: Type): string {
  if (type.alias) return type.alias;
  if (type.kind !== 'pointer') return baseName(type);
  if (type.target.kind !== 'array' || type.target.alias) return `${typeNameOf(type.target)}*`;
  return spell(type).replace(/\b(const|volatile|__global|__local|__constant|__private)\b| /g, '');
}

function qualifierBits({ target, isRestrict }: PointerType): number {
  return (
    (target.isConst || target.space === 'constant' ? CL.KERNEL_ARG_TYPE_CONST : 0) |
    (target.isVolatile ? CL.KERNEL_ARG_TYPE_VOLATILE : 0) |
    (isRestrict ? CL.KERNEL_ARG_TYPE_RESTRICT : 0)
  );
}

/** As C names them: the fields of an anonymous struct or union count as those of the record around it. */
export function namedFields({ layout }: RecordDeclaration): Field[] {
  return layout!.fields.flatMap((field) =>
    field.name
      ? field
      : namedFields((field.type as RecordType).record).map((inner) => ({
          ...inner,
          offset: field.offset + inner.offset,
        })),
  );
}

/** Shared, as a struct that holds another twice would otherwise double with each level. */
const recordLayouts = new WeakMap<RecordDeclaration, ValueLayout>();

function layoutOf(type: Type): ValueLayout {
  const size = sizeOfType(type);
  switch (type.kind) {
    case 'number':
      return { kind: 'scalar', name: type.element, lanes: type.lanes, size };
    case 'array':
      return { kind: 'array', element: layoutOf(type.element), length: type.length ?? 0, size };
    case 'record': {
      if (!recordLayouts.has(type.record)) {
        const fields = namedFields(type.record).map(({ name, offset, type: member }) => ({
          name,
          offset,
          layout: layoutOf(member),
        }));
        recordLayouts.set(type.record, { kind: 'record', fields, size });
      }
      return recordLayouts.get(type.record)!;
    }
    default: {
      const held = heldBy(type);
      const name = held.kind === 'number' ? held.element : size === 8 ? 'ulong' : 'uint';
      return { kind: 'scalar', name, lanes: 1, size };
    }
  }
}
