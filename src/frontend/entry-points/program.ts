import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import { Device } from '../../objects/device';
import type { ContextHandle, DeviceHandle, ProgramHandle } from '../../objects/handle';
import { buildInfo, programInfo } from '../../objects/info/program';
import { type Info, queryInfo } from '../../objects/info/table';
import { type BuildJobs, Program } from '../../objects/program';
import { CL } from '../../spec/constants';
import { requireDeviceOf, requireNotEmpty, requireSupport } from '../../validation/common';
import { requireCompiler, validateBuiltInKernels } from '../../validation/program';
import { validateSpecialisation, validateSpirv } from '../../validation/spirv';
import { decodeDevicesOf, decodeHandle, releaseHandle } from '../decode/handles';
import {
  decodeArray,
  decodeHostData,
  decodeList,
  decodeSize,
  decodeString,
  decodeUint,
  type HostData,
  isNull,
  type Nullable,
} from '../decode/values';
import { BinaryFailure } from '../program-failures';

const supportsIl = (device: Device) => device.info.DEVICE_IL_VERSION !== '';

export function createProgramWithSource(context: ContextHandle, source: string): ProgramHandle {
  const owner = decodeHandle(context, Context, 'context');
  return new Program(owner, owner.devices, { kind: 'source', text: decodeString(source, 'source') }).handle;
}

export function createProgramWithIL(context: ContextHandle, il: HostData): ProgramHandle {
  const owner = decodeHandle(context, Context, 'context');
  requireSupport(owner, 'programs in an intermediate language', supportsIl);
  const bytes = decodeHostData(il, 'il').slice();
  validateSpirv(bytes);
  return new Program(owner, owner.devices.filter(supportsIl), { kind: 'il', bytes, constants: new Map() })
    .handle;
}

export function setProgramSpecializationConstant(program: ProgramHandle, id: number, value: HostData): void {
  const { context, devices, origin } = decodeHandle(program, Program, 'program');
  requireSupport(context, 'programs in an intermediate language', supportsIl);
  if (origin.kind !== 'il') throw new CLError('CL_INVALID_PROGRAM', 'program was not created from IL');
  requireCompiler(devices);
  const specId = decodeUint(id, 'id', 'CL_INVALID_SPEC_ID');
  const bytes = decodeHostData(value, 'value').slice();
  validateSpecialisation(origin.bytes, specId, bytes.length);
  origin.constants.set(specId, bytes);
}

/** The sizes may be left out, and the binaries given in their place. */
export function createProgramWithBinary(
  context: ContextHandle,
  devices: readonly DeviceHandle[],
  sizesOrBinaries: readonly number[] | readonly HostData[],
  binaries?: Nullable<readonly HostData[]>,
): ProgramHandle {
  const owner = decodeHandle(context, Context, 'context');
  const members = decodeDevicesOf(owner, 'the context', decodeArray(devices, 'devices'));
  requireNotEmpty(members, 'devices');
  const copies = isNull(binaries)
    ? decodeBinaries(sizesOrBinaries, null)
    : decodeBinaries(binaries, sizesOrBinaries);
  if (copies.length !== members.length) {
    throw new CLError(
      'CL_INVALID_VALUE',
      `there are ${members.length} devices, but ${copies.length} binaries`,
    );
  }
  if (new Set(members).size < members.length)
    throw new CLError('CL_INVALID_DEVICE', 'devices names a device twice');
  const byDevice = new Map(members.map((device, at) => [device, copies[at]!]));
  const program = new Program(owner, members, { kind: 'binary', binaries: byDevice });
  return program.initialise(() => loadBinaries(program, byDevice)).handle;
}

function decodeBinaries(binaries: unknown, sizes: unknown): Uint8Array[] {
  const whole = decodeList(decodeArray(binaries, 'binaries'), 'binaries', decodeHostData);
  const lengths = isNull(sizes) ? whole.map((bytes) => bytes.length) : decodeList(sizes, 'sizes', decodeSize);
  if (lengths.length !== whole.length) {
    throw new CLError('CL_INVALID_VALUE', `there are ${lengths.length} sizes, but ${whole.length} binaries`);
  }
  return whole.map((bytes, at) => {
    const size = lengths[at]!;
    if (size > 0 && size <= bytes.length) return bytes.slice(0, size);
    throw new CLError(
      'CL_INVALID_VALUE',
      `binaries[${at}] has ${bytes.length} bytes, and its size is ${size}`,
    );
  });
}

function loadBinaries(program: Program, binaries: ReadonlyMap<Device, Uint8Array>): void {
  const failures = [...binaries].map(([device, bytes]) => {
    try {
      program.ownBuild(device).backend = program.context.backend.loadBinary(device.backend, bytes);
      return null;
    } catch (error) {
      if (error instanceof CLError) return error;
      throw error;
    }
  });
  const statuses = failures.map((failure) => failure?.code ?? CL.SUCCESS);
  const first = failures.find(Boolean);
  if (first) throw new BinaryFailure(first, statuses);
}

export function createProgramWithBuiltInKernels(
  context: ContextHandle,
  devices: readonly DeviceHandle[],
  names: readonly string[],
): ProgramHandle {
  const owner = decodeHandle(context, Context, 'context');
  const members = [...new Set(decodeDevicesOf(owner, 'the context', decodeArray(devices, 'devices')))];
  requireNotEmpty(members, 'devices');
  const wanted = decodeList(decodeArray(names, 'names'), 'names', decodeString);
  requireNotEmpty(wanted, 'names');
  const jobs: BuildJobs = new Map(
    [...validateBuiltInKernels(members, wanted)].map(([device, share]) => [
      device,
      { step: 'build', options: '', input: { kind: 'builtIn', names: share } },
    ]),
  );
  const program = new Program(owner, members, { kind: 'builtIn' });
  return program.initialise(() => {
    const failure = program.run(jobs);
    if (failure) throw failure;
  }).handle;
}

export function retainProgram(program: ProgramHandle): void {
  decodeHandle(program, Program, 'program').retain();
}

export function releaseProgram(program: ProgramHandle): void {
  releaseHandle(program, Program, 'program');
}

/** OpenCL 3.0 has no program-scope destructors for such a callback to follow, so this always fails. */
export function setProgramReleaseCallback<Data>(
  program: ProgramHandle,
  _callback: (program: ProgramHandle, userData: Data) => void,
  _userData?: Data,
): void {
  decodeHandle(program, Program, 'program');
  throw new CLError('CL_INVALID_OPERATION', 'no device supports destructors of program-scope variables');
}

export function getProgramInfo(program: ProgramHandle, param: number): Info<typeof programInfo> {
  const subject = decodeHandle(program, Program, 'program');
  return queryInfo(programInfo, subject, decodeUint(param, 'param'), subject.context.platform.version);
}

export function getProgramBuildInfo(
  program: ProgramHandle,
  device: DeviceHandle,
  param: number,
): Info<typeof buildInfo> {
  const subject = decodeHandle(program, Program, 'program');
  const member = decodeHandle(device, Device, 'device');
  requireDeviceOf(subject, 'the program', member);
  return queryInfo(
    buildInfo,
    subject.on(member),
    decodeUint(param, 'param'),
    subject.context.platform.version,
  );
}
