/** The calls whose callbacks get their arguments in node-opencl's order, with `userData` first. */

import type { WaitList } from '../../frontend/decode/handles';
import type { Bool, HostData, Nullable } from '../../frontend/decode/values';
import * as core from '../../frontend/entry-points';
import type {
  ContextHandle,
  DeviceHandle,
  EventHandle,
  MemoryHandle,
  ProgramHandle,
  QueueHandle,
} from '../../objects/handle';

type Devices = Nullable<readonly DeviceHandle[]>;
type Callback<Args extends unknown[]> = Nullable<(...args: Args) => void>;

/** Anything but a function goes through as it is, for the entry point to judge. */
function adapt<Theirs, Ours>(callback: Theirs, adapter: (callback: NonNullable<Theirs>) => Ours): Ours {
  return typeof callback === 'function' ? adapter(callback) : (callback as never);
}

const swapped = <Data, Subject>(callback: Callback<[Data, Subject]>) =>
  adapt(callback, (call) => (subject: Subject, userData: Data) => call(userData, subject));

export function buildProgram<Data = undefined>(
  program: ProgramHandle,
  devices?: Devices,
  options?: Nullable<string>,
  callback?: Callback<[userData: Data, program: ProgramHandle]>,
  userData?: Data,
): 0 {
  core.buildProgram(program, devices, options, swapped(callback), userData);
  return 0;
}

export function compileProgram<Data = undefined>(
  program: ProgramHandle,
  devices?: Devices,
  options?: Nullable<string>,
  headers?: Nullable<readonly ProgramHandle[]>,
  headerNames?: Nullable<readonly string[]>,
  callback?: Callback<[userData: Data, program: ProgramHandle]>,
  userData?: Data,
): 0 {
  core.compileProgram(program, devices, options, headers, headerNames, swapped(callback), userData);
  return 0;
}

export function linkProgram<Data = undefined>(
  context: ContextHandle,
  devices: Devices,
  options: Nullable<string>,
  programs: readonly ProgramHandle[],
  callback?: Callback<[userData: Data, context: ContextHandle]>,
  userData?: Data,
): ProgramHandle {
  const notify = adapt(callback, (call) => (_: ProgramHandle, data: Data) => call(data, context));
  return core.linkProgram(context, devices, options, programs, notify, userData);
}

export function setEventCallback<Data = undefined>(
  event: EventHandle,
  status: number,
  callback: (userData: Data, status: number, event: EventHandle) => void,
  userData?: Data,
): 0 {
  const notify = adapt(
    callback,
    (call) => (handle: EventHandle, reached: number, data: Data) => call(data, reached, handle),
  );
  core.setEventCallback(event, status, notify, userData);
  return 0;
}

export function setContextDestructorCallback<Data = undefined>(
  context: ContextHandle,
  callback: (userData: Data, context: ContextHandle) => void,
  userData?: Data,
): 0 {
  core.setContextDestructorCallback(context, swapped(callback), userData);
  return 0;
}

export function setMemObjectDestructorCallback<Data = undefined>(
  memory: MemoryHandle,
  callback: (userData: Data, memory: MemoryHandle) => void,
  userData?: Data,
): 0 {
  core.setMemObjectDestructorCallback(memory, swapped(callback), userData);
  return 0;
}

export function enqueueSVMFree<Data = undefined>(
  queue: QueueHandle,
  pointers: Nullable<readonly HostData[]>,
  callback?: Callback<[userData: Data, queue: QueueHandle, pointers: HostData[]]>,
  userData?: Data,
  waitList?: WaitList,
  wantEvent?: Bool,
): EventHandle | 0 {
  const notify = adapt(
    callback,
    (call) => (handle: QueueHandle, freed: HostData[], data: Data) => call(data, handle, freed),
  );
  return core.enqueueSVMFree(queue, pointers, notify, userData, waitList, wantEvent) ?? 0;
}
