/** The types that users of a drop-in API may want to name. */

export type { ChannelFormat as ImageFormat, ImageDescriptor } from '../../frontend/decode/memory';
export type { HostData } from '../../frontend/decode/values';
export type { MutableDispatchConfig, MutableLaunch } from '../../frontend/entry-points';
export type { KernelArgumentValue } from '../../frontend/kernel-arguments/typed';
export type {
  CommandBufferHandle,
  ContextHandle,
  DeviceHandle,
  EventHandle,
  KernelHandle,
  MemoryHandle,
  MutableCommandHandle,
  PlatformHandle,
  ProgramHandle,
  QueueHandle,
  SamplerHandle,
} from '../../objects/handle';
export type { RecordedCall, RecordedLaunch, Sandbox, SandboxOptions } from '../sandbox/types';
export type { OpenCLError } from './errors';
