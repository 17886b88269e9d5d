import { CLError } from '../../common/error';
import {
  decodeHostData,
  decodeSize,
  decodeString,
  type HostData,
  isNull,
  type Nullable,
  type Size,
} from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import { BinaryFailure, LinkFailure } from '../../frontend/program-failures';
import type { ContextHandle, DeviceHandle, ProgramHandle } from '../../objects/handle';
import { CL } from '../../spec/constants';
import { errorCodes } from '../../spec/errors';
import { creating, querying, status } from './conventions';
import { counted, type NumberOut, type Numbers, requireNumberOut, sized, storeNumber } from './pointers';

type Devices = Nullable<readonly DeviceHandle[]>;
type Programs = Nullable<readonly ProgramHandle[]>;
type Options = Nullable<string>;
type Callback<Data> = Nullable<(program: ProgramHandle, userData: Data) => void>;

/** Lengths count UTF-8 bytes, and pieces join before they are decoded, so a character may span two. */
function joinSource(
  count: Size,
  strings: readonly (string | HostData)[],
  lengths: Nullable<Numbers>,
): string {
  const pieces = counted(count, strings, 'strings');
  if (pieces.length === 0) throw new CLError('CL_INVALID_VALUE', 'count is 0 and strings is NULL');
  const sizes = isNull(lengths) ? [] : counted<Size>(count, lengths, 'lengths');
  const bytes = pieces.map((piece, at) => {
    const name = `strings[${at}]`;
    const whole = typeof piece === 'string' ? Buffer.from(piece) : decodeHostData(piece, name);
    const size = decodeSize(sizes[at] ?? 0, `lengths[${at}]`);
    if (size === 0) return whole.includes(0) ? whole.subarray(0, whole.indexOf(0)) : whole;
    // A C string has its closing NUL, and programs often count it.
    return typeof piece === 'string' && size === whole.length + 1 ? whole : sized(size, whole, name);
  });
  return Buffer.concat(bytes).toString();
}

function createProgramWithBinary(
  context: ContextHandle,
  numDevices: Size,
  devices: Devices,
  lengths: Numbers,
  binaries: readonly HostData[],
  binaryStatus: NumberOut,
): ProgramHandle {
  const members = counted(numDevices, devices, 'device_list');
  const sizes = counted<Size>(numDevices, lengths, 'lengths').map((size) => decodeSize(size, 'a length'));
  const data = counted(numDevices, binaries, 'binaries');
  requireNumberOut(binaryStatus, 'binary_status', members.length);
  const report = (statuses: readonly number[]) => {
    for (const [at, code] of statuses.entries()) storeNumber(binaryStatus, code, at);
  };
  try {
    const program = core.createProgramWithBinary(context, members, sizes, data);
    report(members.map(() => CL.SUCCESS));
    return program;
  } catch (error) {
    const absent = sizes.map((size, at) => size === 0 || isNull(data[at]));
    if (error instanceof BinaryFailure) report(error.statuses);
    else if (absent.includes(true))
      report(absent.map((is) => (is ? errorCodes.CL_INVALID_VALUE : CL.SUCCESS)));
    throw error;
  }
}

function buildProgram<Data>(
  program: ProgramHandle,
  numDevices: Size,
  devices: Devices,
  options: Options,
  callback?: Callback<Data>,
  userData?: Data,
): void {
  core.buildProgram(program, counted(numDevices, devices, 'device_list'), options, callback, userData);
}

function compileProgram<Data>(
  program: ProgramHandle,
  numDevices: Size,
  devices: Devices,
  options: Options,
  numHeaders: Size,
  headers: Programs,
  headerNames: Nullable<readonly string[]>,
  callback?: Callback<Data>,
  userData?: Data,
): void {
  core.compileProgram(
    program,
    counted(numDevices, devices, 'device_list'),
    options,
    counted(numHeaders, headers, 'input_headers'),
    counted(numHeaders, headerNames, 'header_include_names'),
    callback,
    userData,
  );
}

function linkProgram<Data>(
  context: ContextHandle,
  numDevices: Size,
  devices: Devices,
  options: Options,
  numPrograms: Size,
  programs: Programs,
  callback: Callback<Data>,
  userData: Data,
): ProgramHandle {
  const members = counted(numDevices, devices, 'device_list');
  return core.linkProgram(
    context,
    members,
    options,
    counted(numPrograms, programs, 'input_programs'),
    callback,
    userData,
  );
}

export const programFunctions = {
  clCreateProgramWithSource: creating(
    (
      context: ContextHandle,
      count: Size,
      strings: readonly (string | HostData)[],
      lengths: Nullable<Numbers>,
    ) => core.createProgramWithSource(context, joinSource(count, strings, lengths)),
  ),
  clCreateProgramWithIL: creating((context: ContextHandle, il: HostData, length: Size) =>
    core.createProgramWithIL(context, sized(length, il, 'il')),
  ),
  clCreateProgramWithBinary: creating(createProgramWithBinary),
  clCreateProgramWithBuiltInKernels: creating(
    (context: ContextHandle, numDevices: Size, devices: Devices, kernelNames: string) => {
      const names = decodeString(kernelNames, 'kernel_names')
        .split(';')
        .map((name) => name.trim());
      return core.createProgramWithBuiltInKernels(
        context,
        counted(numDevices, devices, 'device_list'),
        names.filter(Boolean),
      );
    },
  ),
  clRetainProgram: status(core.retainProgram),
  clReleaseProgram: status(core.releaseProgram),
  clSetProgramReleaseCallback: status(core.setProgramReleaseCallback),
  clSetProgramSpecializationConstant: status(
    (program: ProgramHandle, id: number, size: Size, value: HostData) =>
      core.setProgramSpecializationConstant(program, id, sized(size, value, 'spec_value')),
  ),
  clBuildProgram: status(buildProgram),
  clCompileProgram: status(compileProgram),
  // A link that began and failed still gives a program, to ask for the log.
  clLinkProgram: creating(linkProgram, (error) =>
    error instanceof LinkFailure ? error.takeProgram() : null,
  ),
  clGetProgramInfo: querying(core.getProgramInfo),
  clGetProgramBuildInfo: querying(core.getProgramBuildInfo),
};
