import type { BackendKernel } from '../backends/backend';
import { counted } from '../common/counted';
import { CLError } from '../common/error';
import type { KernelParameter, KernelSignature } from '../compiler/signature';
import type { Device } from '../objects/device';
import type { Kernel } from '../objects/kernel';
import type { Program } from '../objects/program';
import { CL } from '../spec/constants';

const NAMES_SHOWN = 12;

export function requireKernelNamed(program: Program, name: string): KernelSignature {
  program.requireExecutable();
  const signature = program.devices.map((device) => program.on(device).kernelNamed(name)).findLast(Boolean);
  if (!signature) {
    const names = program
      .signatures()
      .map((kernel) => kernel.name)
      .sort();
    const shown = names.length > NAMES_SHOWN ? [...names.slice(0, NAMES_SHOWN), '...'] : names;
    throw new CLError(
      'CL_INVALID_KERNEL_NAME',
      `program has no kernel "${name}"; it has [${shown.join(', ')}]`,
    );
  }
  if (isDefinedAlike(program, signature)) return signature;
  throw new CLError('CL_INVALID_KERNEL_DEFINITION', `kernel "${name}" is not defined alike on all devices`);
}

/** Whether every executable of the program has this kernel, with the same parameters. */
export function isDefinedAlike(program: Program, signature: KernelSignature): boolean {
  if (program.devices.length === 1 || program.origin.kind === 'builtIn') return true;
  return program.devices.every((device) => {
    const build = program.on(device);
    const twin = build.kernelNamed(signature.name);
    return !build.executable || (twin !== undefined && shapeOf(twin) === shapeOf(signature));
  });
}

function shapeOf({ parameters }: KernelSignature): string {
  return JSON.stringify(parameters.map(({ kind, typeName }) => [kind, typeName]));
}

export function requireParameter(kernel: Kernel, index: number): KernelParameter {
  const { name, parameters } = kernel.signature;
  const parameter = parameters[index];
  if (parameter) return parameter;
  throw new CLError(
    'CL_INVALID_ARG_INDEX',
    `index is ${index}, but kernel ${name} has ${counted(parameters.length, 'parameter')}`,
  );
}

export function requireKnownParameter(parameter: KernelParameter): void {
  if (parameter.kind !== 'unknown') return;
  throw new CLError(
    'CL_KERNEL_ARG_INFO_NOT_AVAILABLE',
    'the driver tells nothing of the parameters of this kernel',
  );
}

/** The device that a query about a kernel refers to. NULL is allowed if the kernel has only one. */
export function requireKernelDevice(kernel: Kernel, device: Device | null): [Device, BackendKernel] {
  const { devices, backends } = kernel;
  if (!device && devices.length > 1) {
    throw new CLError('CL_INVALID_DEVICE', `device is null, but the kernel has ${devices.length} devices`);
  }
  const chosen = device ?? devices[0]!;
  const backend = backends.get(chosen);
  if (backend) return [chosen, backend];
  throw new CLError('CL_INVALID_DEVICE', 'the kernel has not been built for this device');
}

export function validateSubGroupQuery(
  device: Device,
  param: number,
  input: readonly number[],
  length: number,
): void {
  if (device.info.DEVICE_MAX_NUM_SUB_GROUPS === 0) {
    throw new CLError('CL_INVALID_OPERATION', 'the device does not support sub-groups');
  }
  if (param === CL.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) {
    requireLength('input', input.length, 1);
    requireLength('the result', length, 3);
  } else if (
    param === CL.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
    param === CL.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE
  ) {
    requireLength('input', input.length, 3);
  }
}

function requireLength(name: string, length: number, most: number): void {
  if (length >= 1 && length <= most) return;
  throw new CLError('CL_INVALID_VALUE', `${name} must hold from 1 to ${most} sizes, but holds ${length}`);
}
