/** Reads the kernels and their parameters from a SPIR-V module. The code in it is not looked at. */
import { instructionsOf, Op } from '../../../common/spirv';
import type { AddressSpace, KernelParameter, KernelSignature } from '../../../compiler/signature';
import { CL } from '../../../spec/constants';

const KERNEL_MODEL = 6;
const LOCAL_SIZE_MODE = 17;
const spaces: Record<number, AddressSpace> = { 0: 'constant', 4: 'local', 5: 'global' };
const accesses = ['read_only', 'write_only', 'read_write'] as const;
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
    const [a = 0, b = 0, x = 1, y = 1, z = 1] = operands;
    if (op === Op.Name) names.set(a, textOf(operands.slice(1)));
    else if (op === Op.EntryPoint && a === KERNEL_MODEL)
      entries.push({ id: b, name: textOf(operands.slice(2)) });
    else if (op === Op.ExecutionMode && b === LOCAL_SIZE_MODE) groupSizes.set(a, [x, y, z]);
    else if (op === Op.Function) current = parameters.set(b, []).get(b)!;
    else if (op === Op.FunctionParameter) current.push(parameterOf(names.get(b) ?? '', types.get(a)));
    else if (op >= Op.TypeInt && op <= Op.TypePipe) types.set(a, typeOf(op, operands.slice(1), types));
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
  const [a = 0, b = 0] = operands;
  switch (op) {
    case Op.TypeInt:
    case Op.TypeFloat: {
      const names = op === Op.TypeInt ? ['char', 'short', 'int', 'long'] : ['', 'half', 'float', 'double'];
      const name = names[Math.log2(a / 8)];
      return name ? { typeName: name, layout: { kind: 'scalar', name, lanes: 1, size: a / 8 } } : {};
    }
    case Op.TypeVector: {
      const lane = types.get(a)?.layout;
      if (lane?.kind !== 'scalar') return {};
      return { typeName: lane.name + b, layout: { ...lane, lanes: b, size: lane.size * (b === 3 ? 4 : b) } };
    }
    case Op.TypePointer: {
      const addressSpace = spaces[a];
      // A struct is passed by value as a pointer into the function's own memory.
      if (!addressSpace) return {};
      const typeName = `${types.get(b)?.typeName ?? 'void'}*`;
      return { kind: addressSpace === 'local' ? 'local' : 'buffer', addressSpace, typeName };
    }
    case Op.TypeImage: {
      const [imageType, access = 'read_only'] = [imageTypes[b]?.[operands[3]!], accesses[operands[7]!]];
      return { kind: 'image', addressSpace: 'global', access, imageType };
    }
    case Op.TypeSampler:
      return { kind: 'sampler', typeName: 'sampler_t' };
    case Op.TypeQueue:
      return { kind: 'queue', typeName: 'queue_t' };
    case Op.TypePipe:
      return { kind: 'pipe', addressSpace: 'global', access: accesses[a] ?? 'read_only' };
    default:
      return {};
  }
}
