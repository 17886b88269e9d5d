import type { BackendProgram } from '../backends/backend';
import { counted } from '../common/counted';
import { CLError } from '../common/error';
import type { Device } from '../objects/device';
import type { Program } from '../objects/program';
import { CL } from '../spec/constants';

export function validateBuild(program: Program, devices: readonly Device[]): void {
  const { kind } = program.origin;
  if (kind === 'builtIn' || kind === 'link') {
    throw new CLError('CL_INVALID_OPERATION', 'program was not created from source, IL or binaries');
  }
  requireIdle(program, 'program', devices);
  requireNoKernels(program);
  if (kind !== 'binary') requireCompiler(devices);
}

export function validateCompile(program: Program, devices: readonly Device[]): void {
  const { kind } = program.origin;
  if (kind !== 'source' && kind !== 'il') {
    throw new CLError('CL_INVALID_OPERATION', 'program has no source or IL to compile');
  }
  validateBuild(program, devices);
}

/** @returns The source text of each header by its name. If a name repeats, the first header wins. */
export function validateHeaders(headers: readonly Program[], names: readonly string[]): Map<string, string> {
  if (headers.length !== names.length) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `there are ${headers.length} headers, but ${names.length} names for them`,
    );
  }
  const texts = new Map<string, string>();
  for (const [at, { origin }] of headers.entries()) {
    if (origin.kind !== 'source') throw new CLError('CL_INVALID_OPERATION', `headers[${at}] has no source`);
    if (!texts.has(names[at]!)) texts.set(names[at]!, origin.text);
  }
  return texts;
}

/** @returns What to link on each device. A device for which no input was compiled is left out. */
export function validateLink(
  devices: readonly Device[],
  inputs: readonly Program[],
): Map<Device, BackendProgram[]> {
  const linked = new Map<Device, BackendProgram[]>();
  for (const device of devices) {
    if (!device.info.DEVICE_LINKER_AVAILABLE) {
      throw new CLError('CL_LINKER_NOT_AVAILABLE', `${device.info.DEVICE_NAME} has no linker`);
    }
    const parts = inputs.map((input, at) => linkablePart(input, `programs[${at}]`, device));
    const present = parts.filter((part) => part !== null);
    if (present.length === parts.length) linked.set(device, present);
    else if (present.length > 0) throw notLinkable(parts.indexOf(null));
  }
  if (linked.size === 0) throw notLinkable(0);
  return linked;
}

function notLinkable(at: number): CLError {
  return new CLError(
    'CL_INVALID_OPERATION',
    `programs[${at}] is not a compiled object or a library for the device`,
  );
}

function linkablePart(input: Program, name: string, device: Device): BackendProgram | null {
  if (!input.devices.includes(device)) return null;
  requireIdle(input, name, [device]);
  const { backend, binaryType } = input.on(device);
  return binaryType & (CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL.PROGRAM_BINARY_TYPE_LIBRARY)
    ? backend
    : null;
}

export function requireCompiler(devices: readonly Device[]): void {
  const lacking = devices.find((device) => !device.info.DEVICE_COMPILER_AVAILABLE);
  if (lacking) throw new CLError('CL_COMPILER_NOT_AVAILABLE', `${lacking.info.DEVICE_NAME} has no compiler`);
}

function requireIdle(program: Program, name: string, devices: readonly Device[]): void {
  if (devices.some((device) => program.on(device).status === CL.BUILD_IN_PROGRESS)) {
    throw new CLError('CL_INVALID_OPERATION', `an earlier build of ${name} has not completed`);
  }
}

function requireNoKernels(program: Program): void {
  const { count } = program.kernels;
  if (count > 0)
    throw new CLError(
      'CL_INVALID_OPERATION',
      `program still has ${counted(count, 'kernel')}, which must be released first`,
    );
}

/** @returns The names that each device has. A device with none of them is left out. */
export function validateBuiltInKernels(
  devices: readonly Device[],
  names: readonly string[],
): Map<Device, string[]> {
  const offers = (device: Device, name: string) =>
    name !== '' && device.info.DEVICE_BUILT_IN_KERNELS.split(';').some((known) => known.trim() === name);
  const unknown = names.find((name) => !devices.some((device) => offers(device, name)));
  if (unknown !== undefined)
    throw new CLError('CL_INVALID_VALUE', `no device has a built-in kernel "${unknown}"`);
  const shares = devices.map((device) => [device, names.filter((name) => offers(device, name))] as const);
  return new Map(shares.filter(([, share]) => share.length > 0));
}
