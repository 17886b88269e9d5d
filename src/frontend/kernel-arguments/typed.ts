/** Sets an argument from a JavaScript value and the name of an OpenCL C type. */

import type { KernelArgument } from '../../backends/command';
import { CLError } from '../../common/error';
import type { KernelParameter, ValueLayout } from '../../compiler/signature';
import type { Kernel } from '../../objects/kernel';
import { requireKnownParameter } from '../../validation/kernel';
import { argumentError, nameOfArgument, requireNumberClass } from '../../validation/kernel-arguments';
import { describe } from '../decode/argument-error';
import { decodeHostData, decodeSize, decodeString, isHostData, isNull } from '../decode/values';
import { bindArgument, bindHandle, bindMemory, bindQueue, bindSampler } from './bind';
import { builtinLayouts, encodeScalar, packValue } from './pack';
import { scalarTypes } from './scalars';

/** An object is a handle, host data, an array for a vector, or a struct by its fields. */
export type KernelArgumentValue = number | bigint | boolean | object | null;

export class UnsupportedTypeError extends CLError {
  constructor(readonly type: string) {
    super(
      'CL_INVALID_ARG_VALUE',
      `type "${type}" is not a built-in type such as "uint", a pointer or the type of the parameter. ` +
        "With null, the parameter's own is taken",
    );
  }
}

type Setter = (kernel: Kernel, index: number, value: unknown) => void;

const imageTypes = ['1d', '1d_array', '1d_buffer', '2d', '2d_array', '2d_depth', '2d_array_depth', '3d'];
const setInt = packedSetter('int', builtinLayouts.get('int')!);

const setters = new Map<string, Setter>([
  ...[...builtinLayouts].map(([name, layout]): [string, Setter] => [name, packedSetter(name, layout)]),
  ...imageTypes.map((type): [string, Setter] => [`image${type}_t`, bindMemory]),
  ['bool', (kernel, index, value) => setInt(kernel, index, value ? 1 : 0)],
  ['cl_mem', bindMemory],
  ['pipe', bindMemory],
  ['sampler_t', bindSampler],
  ['queue_t', bindQueue],
  ['local', setLocal],
  ['__local', setLocal],
  ['struct', setBytes],
]);

export function setTypedArgument(kernel: Kernel, index: number, type: unknown, value: unknown): void {
  const accepted = kernel.acceptedTypes[index];
  if (accepted && accepted.name === type) {
    if (!accepted.scalar) {
      bindMemory(kernel, index, value);
      return;
    }
    const scalar = accepted.scalar.encode(value);
    if (scalar) {
      kernel.setScalar(index, scalar);
      return;
    }
  }
  checkAndSet(kernel, index, type, value);
}

function checkAndSet(kernel: Kernel, index: number, type: unknown, value: unknown): void {
  const parameter = kernel.signature.parameters[index]!;
  if (isNull(type)) {
    setAsDeclared(kernel, index, parameter, value);
    return;
  }
  const name = decodeString(type, 'type');
  const pointerSetter =
    parameter.kind === 'local' && typeof value === 'number' ? refusePointerType : bindMemory;
  const setter = name[name.length - 1] === '*' ? pointerSetter : setters.get(name);
  if (setter === bindMemory && parameter.kind !== 'local')
    kernel.acceptedTypes[index] = { name, scalar: null };
  if (setter) setter(kernel, index, value);
  else if (name === parameter.typeName) setAsDeclared(kernel, index, parameter, value);
  else throw new UnsupportedTypeError(name);
}

function setAsDeclared(kernel: Kernel, index: number, parameter: KernelParameter, value: unknown): void {
  requireKnownParameter(parameter);
  // A pointer's layout may have to be compiled first, so only that of a value is read.
  const layout = parameter.kind === 'value' && (parameter.layout ?? builtinLayouts.get(parameter.typeName));
  if (parameter.kind === 'local') setLocal(kernel, index, value);
  else if (parameter.kind !== 'value') bindHandle(kernel, index, value);
  else if (layout && !isHostData(value)) setPacked(kernel, index, null, layout, value);
  else setBytes(kernel, index, value);
}

function refusePointerType(kernel: Kernel, index: number): never {
  throw argumentError(
    kernel,
    index,
    'CL_INVALID_ARG_VALUE',
    "is local memory, whose size takes the type 'local'",
  );
}

function setLocal(kernel: Kernel, index: number, value: unknown): void {
  if (typeof value !== 'number' && typeof value !== 'bigint') {
    const complaint = `takes a size in bytes for local memory, but is given ${describe(value)}`;
    throw argumentError(kernel, index, 'CL_INVALID_ARG_VALUE', complaint);
  }
  const size = decodeSize(value, 'a size of local memory', 'CL_INVALID_ARG_SIZE');
  bindArgument(kernel, index, { kind: 'local', size }, null);
}

function setBytes(kernel: Kernel, index: number, value: unknown): void {
  // A graph's parameter comes as bytes. Naming the argument and making a view would double its cost.
  const isBytes = ArrayBuffer.isView(value) && value instanceof Uint8Array && value.length > 0;
  const given = isBytes
    ? value
    : decodeHostData(value, nameOfArgument(kernel, index), 'CL_INVALID_ARG_VALUE');
  bindArgument(kernel, index, { kind: 'value', bytes: new Uint8Array(given) }, null);
}

function packedSetter(name: string, layout: ValueLayout): Setter {
  return (kernel, index, value) => {
    requireNumberClass(kernel, index, layout);
    setPacked(kernel, index, name, layout, value);
  };
}

/** @param name The type as a call gives it. */
function setPacked(
  kernel: Kernel,
  index: number,
  name: string | null,
  layout: ValueLayout,
  value: unknown,
): void {
  const scalar = layout.kind === 'scalar' && layout.lanes === 1 && scalarTypes.get(layout.name);
  let argument: KernelArgument;
  try {
    argument = scalar ? encodeScalar(scalar, value) : { kind: 'value', bytes: packValue(layout, value) };
  } catch (error) {
    throw error instanceof CLError
      ? new CLError(error.code, `${nameOfArgument(kernel, index)} ${error.reason}`)
      : error;
  }
  bindArgument(kernel, index, argument, null);
  // Without a layout, the driver judges each value.
  const parameter = kernel.signature.parameters[index]!;
  if (scalar && parameter.kind === 'value' && parameter.layout)
    kernel.acceptedTypes[index] = { name, scalar };
}
