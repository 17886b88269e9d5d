/** The names that @node-3d/opencl gives its types. */
import type { EventHandle, Handle, ProgramHandle } from '../../objects/handle';

export type {
  ChannelFormat as TClImageFormat,
  ImageDescriptor as TClImageDesc,
} from '../../frontend/decode/memory';
export type { HostData as TClHostData } from '../../frontend/decode/values';
export type {
  ContextHandle as TClContext,
  DeviceHandle as TClDevice,
  EventHandle as TClEvent,
  KernelHandle as TClKernel,
  MemoryHandle as TClMem,
  PlatformHandle as TClPlatform,
  ProgramHandle as TClProgram,
  QueueHandle as TClQueue,
  SamplerHandle as TClSampler,
} from '../../objects/handle';
export type { OpenCLError } from '../node-opencl/errors';
export type { QuickStart as TQuickStartResult } from './quick-start';

export type TClObject = Handle;
export type TWrapper = Handle;
export type TWrapperConstructor = abstract new (...args: never[]) => Handle;
export type TClEventOrVoid = EventHandle | undefined;
export type TClSubBufferInfo = { origin: number; size: number };
export type TBuildProgramCb = (program: ProgramHandle, userData: unknown) => void;

export type { RecordedCall, RecordedLaunch, Sandbox, SandboxOptions } from '../sandbox/types';
