/** Building, compiling and linking. With a callback they still block; the promise forms do not. */

import type { BuildJob } from '../../backends/backend';
import { untilAborted } from '../../common/abort';
import { CLError } from '../../common/error';
import { Context } from '../../objects/context';
import type { Device } from '../../objects/device';
import type { ContextHandle, DeviceHandle, ProgramHandle } from '../../objects/handle';
import { type BuildJobs, Program } from '../../objects/program';
import type { ErrorName } from '../../spec/errors';
import { requireNotEmpty, requireSameContext } from '../../validation/common';
import { validateBuild, validateCompile, validateHeaders, validateLink } from '../../validation/program';
import { decodeDevicesOf, decodeHandle, decodeHandles } from '../decode/handles';
import { decodeSignal, type WaitOptions } from '../decode/signal';
import {
  decodeArray,
  decodeList,
  decodeOptionalCallback,
  decodeString,
  type Nullable,
} from '../decode/values';
import { LinkFailure } from '../program-failures';

/** NULL or empty means all. */
type Devices = Nullable<readonly DeviceHandle[]>;
type BuildCallback<Data> = Nullable<(program: ProgramHandle, userData: Data) => void>;

export function buildProgram<Data>(
  program: ProgramHandle,
  devices?: Devices,
  options?: Nullable<string>,
  callback?: BuildCallback<Data>,
  userData?: Data,
): void {
  const target = decodeHandle(program, Program, 'program');
  const jobs = buildJobs(target, devices, options);
  decodeOptionalCallback(callback, userData);
  const failure = target.run(jobs);
  notify(target, callback, userData);
  if (failure) throw failure;
}

export async function buildProgramAsync(
  program: ProgramHandle,
  devices?: Devices,
  options?: Nullable<string>,
  waitOptions?: WaitOptions,
): Promise<void> {
  const target = decodeHandle(program, Program, 'program');
  const signal = decodeSignal(waitOptions);
  const failure = await untilAborted(target.runAsync(buildJobs(target, devices, options)), signal);
  if (failure) throw failure;
}

function buildJobs(program: Program, devices: unknown, options: unknown): BuildJobs {
  const members = decodeTargets(program, 'the program', devices);
  const text = decodeOptions(options, 'CL_INVALID_BUILD_OPTIONS');
  validateBuild(program, members);
  return jobsFor(members, (device) => ({ step: 'build', options: text, input: program.inputFor(device) }));
}

export function compileProgram<Data>(
  program: ProgramHandle,
  devices?: Devices,
  options?: Nullable<string>,
  headers?: Nullable<readonly ProgramHandle[]>,
  headerNames?: Nullable<readonly string[]>,
  callback?: BuildCallback<Data>,
  userData?: Data,
): void {
  const target = decodeHandle(program, Program, 'program');
  const members = decodeTargets(target, 'the program', devices);
  const text = decodeOptions(options, 'CL_INVALID_COMPILER_OPTIONS');
  const sources = validateHeaders(
    decodePrograms(target.context, headers, 'headers'),
    decodeList(headerNames, 'headerNames', decodeString),
  );
  decodeOptionalCallback(callback, userData);
  validateCompile(target, members);
  const failure = target.run(
    jobsFor(members, (device) => ({
      step: 'compile',
      options: text,
      input: target.inputFor(device),
      headers: sources,
    })),
  );
  notify(target, callback, userData);
  if (failure) throw failure;
}

/** With a callback, a link that fails still gives a program, whose build status and log tell of it. */
export function linkProgram<Data>(
  context: ContextHandle,
  devices: Devices,
  options: Nullable<string>,
  programs: readonly ProgramHandle[],
  callback?: BuildCallback<Data>,
  userData?: Data,
): ProgramHandle {
  const owner = decodeHandle(context, Context, 'context');
  const members = decodeTargets(owner, 'the context', devices);
  const text = decodeOptions(options, 'CL_INVALID_LINKER_OPTIONS');
  const inputs = decodePrograms(owner, decodeArray(programs, 'programs'), 'programs');
  requireNotEmpty(inputs, 'programs');
  decodeOptionalCallback(callback, userData);
  const parts = validateLink(members, inputs);
  const jobs = jobsFor([...parts.keys()], (device) => ({
    step: 'link',
    options: text,
    inputs: parts.get(device)!,
  }));
  const linked = new Program(owner, members, { kind: 'link' });
  linked.initialise(() => {
    const failure = linked.run(jobs);
    if (failure && !callback) throw new LinkFailure(failure, () => failedTwin(linked, jobs));
  });
  notify(linked, callback, userData);
  return linked.handle;
}

function failedTwin(linked: Program, jobs: BuildJobs): ProgramHandle {
  const twin = new Program(linked.context, linked.devices, linked.origin);
  for (const [device, { options }] of jobs) {
    twin.ownBuild(device).accept(options, { program: null, log: linked.on(device).log });
  }
  return twin.handle;
}

function decodeTargets(owner: Program | Context, ownerName: string, devices: unknown): readonly Device[] {
  const named = decodeDevicesOf(owner, ownerName, devices);
  return named.length > 0 ? [...new Set(named)] : owner.devices;
}

function decodeOptions(options: unknown, status: ErrorName): string {
  const text = decodeString(options ?? '', 'options', status);
  if (text.includes('\0')) throw new CLError(status, 'options holds a NUL character');
  return text;
}

function decodePrograms(context: Context, value: unknown, name: string): Program[] {
  const programs = decodeHandles(value, Program, name);
  for (const [at, program] of programs.entries()) requireSameContext(context, program, `${name}[${at}]`);
  return programs;
}

function jobsFor(devices: readonly Device[], job: (device: Device) => BuildJob): BuildJobs {
  return new Map(devices.map((device) => [device, job(device)]));
}

function notify<Data>(program: Program, callback: BuildCallback<Data>, userData: Data | undefined): void {
  if (callback) program.callBack((handle) => callback(handle, userData as Data));
}
