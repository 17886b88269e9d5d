/** Hands source, binaries, IL and the names of built-in kernels to the driver. */

import { CLError } from '../../../common/error';
import type { ProgramInput } from '../../backend';
import { check, create, words } from '../driver/calls';
import { NULL, type Pointer } from '../driver/functions';
import { koffi } from '../driver/koffi';
import { vetBinary } from './binary-trial';
import type { ProgramContext, ProgramDevice } from './program-context';

/** Drivers read a binary's header without looking at its length, and text binaries up to a NUL. */
const BINARY_PADDING = 256;

const undefining = (macros: readonly string[]): string =>
  macros.length > 0 ? `${macros.map((name) => `#undef ${name}\n`).join('')}#line 1\n` : '';

export function createProgram(context: ProgramContext, device: ProgramDevice, input: ProgramInput): Pointer {
  const { api, handle } = context;
  switch (input.kind) {
    case 'source': {
      const text = cString(undefining(device.hiddenMacros) + withoutNuls(input.text.replace(/^\uFEFF/, '')));
      const length = text.length - 1;
      return create('clCreateProgramWithSource', (status) =>
        api.clCreateProgramWithSource(handle, 1, addressesOf([text]), words([length]), status),
      );
    }
    case 'binary':
      return createWithBinary(context, device, input.bytes);
    case 'il':
      return createWithIl(context, input.bytes, input.constants);
    case 'builtIn':
      return create('clCreateProgramWithBuiltInKernels', (status) =>
        api.clCreateProgramWithBuiltInKernels(
          handle,
          1,
          words([device.programHandle]),
          input.names.join(';'),
          status,
        ),
      );
  }
}

export function cString(text: string): Uint8Array {
  return new TextEncoder().encode(`${text}\0`);
}

const pointees = new WeakMap<BigUint64Array, readonly Uint8Array[]>();

/** A C array of pointers, which keeps what it points to from the collector. */
export function addressesOf(arrays: readonly Uint8Array[]): BigUint64Array {
  const addresses = words(arrays.map((array) => koffi.address(array)));
  pointees.set(addresses, arrays);
  return addresses;
}

/** Compilers take a NUL as white space, or as itself in a string, but PoCL drops the rest of the source in silence. */
function withoutNuls(text: string): string {
  if (!text.includes('\0')) return text;
  return text.replace(/"(?:[^"\\\n]|\\.)*"|\0/g, (found) =>
    found === '\0' ? ' ' : found.replaceAll('\0', '\\000'),
  );
}

function createWithBinary(context: ProgramContext, device: ProgramDevice, bytes: Uint8Array): Pointer {
  const padded = new Uint8Array(bytes.length + BINARY_PADDING);
  padded.set(bytes);
  vetBinary(padded.subarray(0, bytes.length), context, device);
  const binary = [words([device.programHandle]), words([bytes.length]), addressesOf([padded])] as const;
  try {
    return create('clCreateProgramWithBinary', (status) =>
      context.api.clCreateProgramWithBinary(context.handle, 1, ...binary, NULL, status),
    );
  } catch (error) {
    if ((error as CLError).codeName !== 'CL_INVALID_BINARY') throw error;
    throw new CLError(
      'CL_INVALID_BINARY',
      `The driver of ${device.info.DEVICE_NAME} does not accept the binary.`,
    );
  }
}

function createWithIl(
  context: ProgramContext,
  bytes: Uint8Array,
  constants: ReadonlyMap<number, Uint8Array>,
): Pointer {
  const { api } = context;
  const program = create('clCreateProgramWithIL', (status) =>
    api.clCreateProgramWithIL(context.handle, bytes, bytes.length, status),
  );
  try {
    for (const [id, value] of constants)
      check(
        api.clSetProgramSpecializationConstant(program, id, value.length, value),
        'clSetProgramSpecializationConstant',
      );
  } catch (error) {
    api.clReleaseProgram(program);
    throw error;
  }
  return program;
}
