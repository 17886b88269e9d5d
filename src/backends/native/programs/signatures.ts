/**
 * Kernel signatures from the driver's argument info. That names a type without describing it, so the layouts of structs
 * and typedefs come from our compiler, which is loaded only for them and believed only where it agrees with the driver.
 */
import { CLError } from '../../../common/error';
import type {
  AddressSpace,
  KernelParameter,
  KernelSignature,
  ValueLayout,
} from '../../../compiler/signature';
import { CL } from '../../../spec/constants';
import { type Query, queryValue } from '../driver/calls';
import type { Pointer } from '../driver/functions';
import { allowsPartialGroups } from './build-options';
import type { NativeProgram } from './program';
import { unprefixed } from './source-names';

const addressSpaces = new Map<number, AddressSpace>([
  [CL.KERNEL_ARG_ADDRESS_GLOBAL, 'global'],
  [CL.KERNEL_ARG_ADDRESS_CONSTANT, 'constant'],
  [CL.KERNEL_ARG_ADDRESS_LOCAL, 'local'],
  [CL.KERNEL_ARG_ADDRESS_PRIVATE, 'private'],
]);

const accesses = new Map<number, KernelParameter['access']>([
  [CL.KERNEL_ARG_ACCESS_READ_ONLY, 'read_only'],
  [CL.KERNEL_ARG_ACCESS_WRITE_ONLY, 'write_only'],
  [CL.KERNEL_ARG_ACCESS_READ_WRITE, 'read_write'],
]);

const imageTypes = new Map<string, number>([
  ['image1d_t', CL.MEM_OBJECT_IMAGE1D],
  ['image1d_array_t', CL.MEM_OBJECT_IMAGE1D_ARRAY],
  ['image1d_buffer_t', CL.MEM_OBJECT_IMAGE1D_BUFFER],
  ['image2d_t', CL.MEM_OBJECT_IMAGE2D],
  ['image2d_depth_t', CL.MEM_OBJECT_IMAGE2D],
  ['image2d_array_t', CL.MEM_OBJECT_IMAGE2D_ARRAY],
  ['image2d_array_depth_t', CL.MEM_OBJECT_IMAGE2D_ARRAY],
  ['image3d_t', CL.MEM_OBJECT_IMAGE3D],
]);

const scalarSizes: Record<string, number> = {
  char: 1,
  short: 2,
  int: 4,
  long: 8,
  half: 2,
  float: 4,
  double: 8,
};
const BUILT_IN_TYPE = /^(u?(char|short|int|long)|(half|float|double))(2|3|4|8|16)?$/;

const UNKNOWN: KernelParameter = {
  kind: 'unknown',
  name: '',
  typeName: '',
  addressSpace: 'private',
  access: 'none',
  typeQualifiers: 0,
};

const UNDESCRIBED = { parameters: [], attributes: '', requiredGroupSize: null, uniformWorkGroups: true };

export function readKernelSignatures(program: NativeProgram): KernelSignature[] {
  let ours: readonly KernelSignature[] | undefined;
  const ourSignatures = () => {
    ours ??= readWithOurCompiler(program);
    return ours;
  };
  return [...program.driverNames.keys()].map((name) => {
    const ourSignature = () => ourSignatures().find((other) => other.name === name);
    let kernel: Pointer;
    try {
      kernel = program.createKernelHandle(name);
    } catch (error) {
      if (!(error instanceof CLError)) throw error;
      // The other kernels stay usable, and whoever creates this one gets the driver's error.
      return ourSignature() ?? { ...UNDESCRIBED, name };
    }
    try {
      return describeKernel(program, kernel, name, ourSignature);
    } finally {
      program.context.api.clReleaseKernel(kernel);
    }
  });
}

function describeKernel(
  program: NativeProgram,
  kernel: Pointer,
  name: string,
  ourSignature: () => KernelSignature | undefined,
): KernelSignature {
  const { context, device, units } = program;
  const { api } = context;
  const query: Query = (...args) => api.clGetKernelInfo(kernel, ...args);
  const groupQuery: Query = (...args) => api.clGetKernelWorkGroupInfo(kernel, device.programHandle, ...args);
  const reported = Array.from({ length: queryValue(query, CL.KERNEL_NUM_ARGS, 'uint') }, (_, index) =>
    describeParameter(program, (...args) => api.clGetKernelArgInfo(kernel, index, ...args)),
  );
  const ourParameter = (index: number) => {
    const parameters = ourSignature()?.parameters;
    return parameters && agree(reported, parameters) ? parameters[index] : undefined;
  };
  const takesSize = (index: number, size: number) =>
    api.clSetKernelArg(kernel, index, size, new Uint8Array(size)) === CL.SUCCESS;
  const [x = 0, y = 1, z = 1] = queryValue(groupQuery, CL.KERNEL_COMPILE_WORK_GROUP_SIZE, 'size[]');
  // Without the source, the driver judges partial groups at the launch.
  const mayBePartial = units.length === 0 || units.some(({ options }) => allowsPartialGroups(options));
  return {
    name,
    parameters: reported.map((parameter, index) =>
      complete(
        parameter,
        () => ourParameter(index),
        (size) => takesSize(index, size),
      ),
    ),
    attributes: queryValue(query, CL.KERNEL_ATTRIBUTES, 'string'),
    requiredGroupSize: x > 0 ? [x, y, z] : null,
    uniformWorkGroups: !(device.info.DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT && mayBePartial),
  };
}

function describeParameter(program: NativeProgram, query: Query): KernelParameter {
  const addressSpace = addressSpaces.get(queryValue(query, CL.KERNEL_ARG_ADDRESS_QUALIFIER, 'uint'));
  if (!addressSpace) return UNKNOWN;
  const spelling = (param: number) => unprefixed(program, queryValue(query, param, 'string'));
  const typeName = spelling(CL.KERNEL_ARG_TYPE_NAME).trim().replace(/\s+\*/g, '*');
  const facts = {
    name: spelling(CL.KERNEL_ARG_NAME),
    typeName,
    addressSpace,
    access: accesses.get(queryValue(query, CL.KERNEL_ARG_ACCESS_QUALIFIER, 'uint')) ?? 'none',
    typeQualifiers: queryValue(query, CL.KERNEL_ARG_TYPE_QUALIFIER, 'bitfield'),
  } as const;
  const kind = kindOf(facts);
  if (kind === 'image') return { ...facts, kind, imageType: imageTypes.get(typeName) };
  return { ...facts, kind, layout: builtInLayout(typeName.replace(/\*$/, '')) };
}

function kindOf(facts: Omit<KernelParameter, 'kind'>): KernelParameter['kind'] {
  const { typeName, addressSpace, access, typeQualifiers } = facts;
  if (typeQualifiers & CL.KERNEL_ARG_TYPE_PIPE) return 'pipe';
  if (typeName === 'sampler_t') return 'sampler';
  if (typeName === 'queue_t') return 'queue';
  if (addressSpace === 'local') return 'local';
  if (typeName.endsWith('*')) return 'buffer';
  if (imageTypes.has(typeName) || (addressSpace === 'global' && access !== 'none')) return 'image';
  return addressSpace === 'private' ? 'value' : 'buffer';
}

function builtInLayout(typeName: string): ValueLayout | undefined {
  const [, name, integer, float, count] = BUILT_IN_TYPE.exec(typeName) ?? [];
  if (!name) return undefined;
  const lanes = Number(count ?? 1);
  return { kind: 'scalar', name, lanes, size: scalarSizes[integer ?? float!]! * (lanes === 3 ? 4 : lanes) };
}

/** Fills in what the driver left open. */
function complete(
  reported: KernelParameter,
  ourParameter: () => KernelParameter | undefined,
  driverTakesSize: (size: number) => boolean,
): KernelParameter {
  if (reported.layout || reported.imageType) return reported;
  switch (reported.kind) {
    case 'buffer':
    case 'local':
      // Few callers ask what a pointer points to, so it must not cost every build a parse.
      return {
        ...reported,
        get layout() {
          return ourParameter()?.layout;
        },
      };
    case 'image':
      return { ...reported, imageType: ourParameter()?.imageType };
    case 'value':
    case 'unknown': {
      const ours = ourParameter();
      if (!ours || (ours.kind === 'value' && !(ours.layout && driverTakesSize(ours.layout.size))))
        return reported;
      return reported === UNKNOWN ? ours : { ...reported, kind: ours.kind, layout: ours.layout };
    }
    default:
      return reported;
  }
}

/** The driver's own macros may have chosen other declarations than ours did. */
function agree(reported: readonly KernelParameter[], ours: readonly KernelParameter[]): boolean {
  const spelling = ({ name, typeName, addressSpace }: KernelParameter) =>
    `${addressSpace} ${typeName.replace(/^(struct|union|enum) /, '')} ${name}`;
  return (
    reported.length === ours.length &&
    reported.every(
      (parameter, index) => parameter === UNKNOWN || spelling(parameter) === spelling(ours[index]!),
    )
  );
}

function readWithOurCompiler({ units, device }: NativeProgram): KernelSignature[] {
  if (units.length === 0) return [];
  const { readSignatures } = require('../../../compiler') as typeof import('../../../compiler');
  const { sourceFiles } =
    require('../../translating/source-file') as typeof import('../../translating/source-file');
  const { target } = device;
  return units.flatMap(
    ({ text, options, headers }) =>
      readSignatures({ text, headers, files: sourceFiles }, options, target) ?? [],
  );
}
