/** Reads the kernels and their parameters from a SPIR-V module. The code in it is not looked at. */

import type { AddressSpace, KernelParameter, KernelSignature } from '../../compiler/signature';
import { CL } from '../../spec/constants';
import { instructionsOf, Op } from '../formats/spirv';

const KERNEL_MODEL = 6;
const LOCAL_SIZE_MODE = 17;
const spaces: Record<number, AddressSpace> = { 0: 'constant', 4: 'local', 5: 'global' };
const accessOf = (qualifier = 0) =>
  (['read_only', 'write_only', 'read_write'] as const)[qualifier] ?? 'read_only';
/** By size in bytes. */
const integerNames: Record<number, string> = { 1: 'char', 2: 'short', 4: 'int', 8: 'long' };
const floatNames: Record<number, string> = { 2: 'half', 4: 'float', 8: 'double' };
/** By dimensionality, then by whether it is an array. */
const imageTypes: Record<number, readonly number[]> = {
  0: [CL.MEM_OBJECT_IMAGE1D, CL.MEM_OBJECT_IMAGE1D_ARRAY],
  1: [CL.MEM_OBJECT_IMAGE2D, CL.MEM_OBJECT_IMAGE2D_ARRAY],
  2: [CL.MEM_OBJECT_IMAGE3D],
  5: [CL.MEM_OBJECT_IMAGE1D_BUFFER],
};

type ParameterType = Partial<KernelParameter>;

export function readSpirvKernels(bytes: Uint8Array): KernelSignature[] {
  const names = new Map<number, string>();
  const types = new Map<number, ParameterType>();
  const groupSizes = new Map<number, [number, number, number]>();
  const parameters = new Map<number, KernelParameter[]>();
  const entries: { id: number; name: string }[] = [];
  let current: KernelParameter[] = [];

  for (const { op, operands } of instructionsOf(bytes)) {
    switch (op) {
      case Op.Name: {
        const [id = 0, ...text] = operands;
        names.set(id, textOf(text));
        break;
      }
      case Op.EntryPoint: {
        const [model, id = 0, ...text] = operands;
        if (model === KERNEL_MODEL) entries.push({ id, name: textOf(text) });
        break;
      }
      case Op.ExecutionMode: {
        const [id = 0, mode, x = 1, y = 1, z = 1] = operands;
        if (mode === LOCAL_SIZE_MODE) groupSizes.set(id, [x, y, z]);
        break;
      }
      case Op.Function: {
        const [, id = 0] = operands;
        current = [];
        parameters.set(id, current);
        break;
      }
      case Op.FunctionParameter: {
        const [type = 0, id = 0] = operands;
        current.push(parameterOf(names.get(id) ?? '', types.get(type)));
        break;
      }
      default: {
        const [id = 0, ...definition] = operands;
        if (op >= Op.TypeInt && op <= Op.TypePipe) types.set(id, typeOf(op, definition, types));
      }
    }
  }
  return entries.map(({ id, name }) => ({
    name,
    parameters: parameters.get(id) ?? [],
    attributes: '',
    requiredGroupSize: groupSizes.get(id) ?? null,
    uniformWorkGroups: false,
  }));
}

function textOf(words: readonly number[]): string {
  return Buffer.from(Uint32Array.from(words).buffer).toString().split('\0')[0]!;
}

function parameterOf(name: string, type: ParameterType = {}): KernelParameter {
  return {
    kind: 'value',
    name,
    typeName: '',
    addressSpace: 'private',
    access: 'none',
    typeQualifiers: 0,
    ...type,
  };
}

function typeOf(
  op: number,
  operands: readonly number[],
  types: ReadonlyMap<number, ParameterType>,
): ParameterType {
  switch (op) {
    case Op.TypeInt:
    case Op.TypeFloat: {
      const [bits = 0] = operands;
      const size = bits / 8;
      const name = (op === Op.TypeInt ? integerNames : floatNames)[size];
      return name ? { typeName: name, layout: { kind: 'scalar', name, lanes: 1, size } } : {};
    }
    case Op.TypeVector: {
      const [laneType = 0, lanes = 0] = operands;
      const lane = types.get(laneType)?.layout;
      if (lane?.kind !== 'scalar') return {};
      const size = lane.size * (lanes === 3 ? 4 : lanes);
      return { typeName: lane.name + lanes, layout: { ...lane, lanes, size } };
    }
    case Op.TypePointer: {
      const [storageClass = 0, pointee = 0] = operands;
      const addressSpace = spaces[storageClass];
      // A struct is passed by value as a pointer into the function's own memory.
      if (!addressSpace) return {};
      const typeName = `${types.get(pointee)?.typeName ?? 'void'}*`;
      return { kind: addressSpace === 'local' ? 'local' : 'buffer', addressSpace, typeName };
    }
    case Op.TypeImage: {
      const [, dimensionality = 0, , isArray = 0, , , , qualifier = 0] = operands;
      const imageType = imageTypes[dimensionality]?.[isArray];
      return { kind: 'image', addressSpace: 'global', access: accessOf(qualifier), imageType };
    }
    case Op.TypeSampler:
      return { kind: 'sampler', typeName: 'sampler_t' };
    case Op.TypeQueue:
      return { kind: 'queue', typeName: 'queue_t' };
    case Op.TypePipe:
      return { kind: 'pipe', addressSpace: 'global', access: accessOf(operands[0]) };
    default:
      return {};
  }
}
